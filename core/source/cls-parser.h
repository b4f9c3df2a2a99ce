/* What the steps that build a tree share. Only this folder includes it; see cls-parse.h. */
#pragma once

#include "cls-source-map.h"

#include <clang-c/Index.h>

typedef struct
{
  guint offset;
  ClsDiagnostic diagnostic;
} ClsParseError;

typedef struct
{
  ClsProgram *program;
  ClsTree *tree;
  const ClsDialect *dialect;
  const ClsSourceMap *map;
  guint length; /* of the tree's text */
  CXTranslationUnit unit;
  GArray *errors; /* of ClsParseError; in a lenient reading, functions take theirs out */
  gboolean is_too_deep;

  GHashTable *types; /* clang's canonical type to ours, and our array to the pointer that it becomes */
  GHashTable *variables, *functions; /* by the offset of their name */
  GHashTable *typedefs;              /* a typedef's name to its first token */
} ClsParser;

/* cls-parse.c */
const char *cls_parser_keep (ClsParser *self, CXString string); /* takes @string */
guint cls_clang_get_offset (CXSourceLocation location);

/* cls-clang-type.c */
const ClsValueType *cls_parser_read_type (ClsParser *parser, CXType written);
const ClsValueType *cls_parser_decay (ClsParser *parser, const ClsValueType *type); /* of an array */

/* cls-required-size.c: the text to parse, and reading the answers from the parsed unit. */
char *cls_required_sizes_append (const ClsTree *tree);
void cls_required_sizes_read (ClsParser *parser);

/* The steps, in their order. */
void cls_parser_read_nodes (ClsParser *parser);
void cls_tree_link (ClsTree *tree);
void cls_parser_set_ranges (ClsParser *parser);
void cls_tree_analyze_uniformity (ClsTree *tree);
