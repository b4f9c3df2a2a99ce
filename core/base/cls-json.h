/* The conventions of clscope's JSON output. */
#pragma once

#include <json-glib/json-glib.h>

/* The object that a command prints, which starts with its "format". */
JsonObject *cls_json_new_root (void);

/* JSON has no NaN or infinity, so those become null. */
void cls_json_set_number (JsonObject *object, const char *name, double value);

/* Indented, without a final newline. */
char *cls_json_to_text (JsonObject *object);
