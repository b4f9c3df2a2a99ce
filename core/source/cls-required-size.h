/* The numbers in reqd_work_group_size(). They may be expressions, and libclang shows nothing inside an
 * attribute. So each list is repeated after the source as an array's initialiser, which it can evaluate. */
#pragma once

#include "cls-syntax.h"

/* @text with those arrays after it. */
char *cls_required_sizes_append (const char *text);

/* Gives the functions of @syntax, parsed from such a text, their required sizes. */
void cls_required_sizes_read (ClsSyntax *syntax);
