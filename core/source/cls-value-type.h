/* libclang's types, as the tables and the traced source need them. */
#pragma once

#include "cls-program.h"

#include <clang-c/Index.h>

gboolean cls_clang_type_is_array (CXType type);
ClsSpace cls_clang_type_get_space (CXType type);

/* What an address of @type points to, and in which space. */
CXType cls_clang_type_get_target (CXType type, ClsSpace *space);

/* What an array, or an array of arrays, is made of; any other type itself. */
CXType cls_clang_type_get_innermost (CXType type);

/* OpenCL C for @type without its own qualifiers, fit to stand before a variable's name. NULL for a type
 * without a name. Clang's own spelling will not do: it prints vectors as attributes. */
const char *cls_clang_type_spell (ClsProgram *program, CXType type);

/* The size of the smallest number or pointer in @type. Sets @has_array where it is or holds an array. */
gsize cls_clang_type_get_grain (CXType type, gboolean *has_array);

ClsValueType cls_clang_type_describe (ClsProgram *program, CXType type);

/* "__global" and so on; nothing for the generic space. */
const char *cls_space_get_qualifier (ClsSpace space);

const char *cls_clang_string_keep (ClsProgram *program, CXString string);
