/* Declares each rule that meson.build lists: cls_rule_off_by_one for cls-off-by-one.c, and so on. */
#pragma once

#include "cls-inquiry.h"
#include "cls-rule-list.h"

#define CLS_DECLARE_RULE(name) extern const ClsRule cls_rule_##name;
CLS_EACH_RULE (CLS_DECLARE_RULE)
