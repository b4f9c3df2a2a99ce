#include "cls-rules.h"

#define ROW(name) &cls_rule_##name,
const ClsRule *const cls_rules[] = { CLS_EACH_RULE (ROW) NULL };

const ClsCause *
cls_rule_get_cause (const ClsRule *self)
{
  return self->cause.name != NULL ? &self->cause : NULL;
}

const ClsCause *
cls_cause_find (const char *name)
{
  for (const ClsRule *const *rule = cls_rules; *rule != NULL; rule++)
    if (g_strcmp0 ((*rule)->cause.name, name) == 0)
      return cls_rule_get_cause (*rule);
  return NULL;
}
