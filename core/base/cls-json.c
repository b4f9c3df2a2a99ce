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
