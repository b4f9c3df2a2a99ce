#include "cls-json.h"

#include <math.h>

JsonObject *
cls_json_new_root (void)
{
  JsonObject *root = json_object_new ();

  json_object_set_int_member (root, "format", 1);
  return root;
}

void
cls_json_set_number (JsonObject *object, const char *name, double value)
{
  if (isfinite (value))
    json_object_set_double_member (object, name, value);
  else
    json_object_set_null_member (object, name);
}

char *
cls_json_to_text (JsonObject *object)
{
  g_autoptr (JsonNode) node = json_node_init_object (json_node_alloc (), object);

  return json_to_string (node, TRUE);
}

GPtrArray *
cls_json_list_elements (GVariant *object, const char *name, const GVariantType *type)
{
  GPtrArray *elements = g_ptr_array_new_with_free_func ((GDestroyNotify) g_variant_unref);
  g_autoptr (GVariantIter) iterator = NULL;
  GVariant *element;

  g_variant_lookup (object, name, "av", &iterator);
  while (iterator != NULL && g_variant_iter_loop (iterator, "v", &element))
    if (g_variant_is_of_type (element, type))
      g_ptr_array_add (elements, g_variant_ref (element));
  return elements;
}

guint
cls_json_read_triple (GVariant *object, const char *name, gsize numbers[3])
{
  g_autoptr (GPtrArray) elements = cls_json_list_elements (object, name, G_VARIANT_TYPE_INT64);

  for (guint i = 0; i < MIN (elements->len, 3); i++)
    numbers[i] = g_variant_get_int64 (elements->pdata[i]);
  return MIN (elements->len, 3);
}
