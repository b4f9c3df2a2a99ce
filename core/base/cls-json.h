/* The conventions of clscope's JSON output. */
#pragma once

#include <json-glib/json-glib.h>

/* The object that a command prints, which starts with its "format". */
JsonObject *cls_json_new_root (void);

/* JSON has no NaN or infinity, so those become null. */
void cls_json_set_number (JsonObject *object, const char *name, double value);

/* These read the array @name of an object that json_gvariant_deserialize() has made a dictionary. The first
 * lists its elements of @type. The second reads up to three whole numbers, and returns how many there were.
 */
GPtrArray *cls_json_list_elements (GVariant *object, const char *name, const GVariantType *type);
guint cls_json_read_triple (GVariant *object, const char *name, gsize numbers[3]);

/* Indented, without a final newline. */
char *cls_json_to_text (JsonObject *object);
