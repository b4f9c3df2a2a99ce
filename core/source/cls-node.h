/* Questions about one node of the syntax tree. */
#pragma once

#include "cls-syntax.h"

/* A loop's clauses. Those that it lacks are NULL. */
typedef struct
{
  ClsNode *setup, *condition, *step, *body;
} ClsLoop;

/* Without its parentheses and implicit conversions. */
ClsNode *cls_node_strip (ClsNode *node);
ClsNode *cls_node_get_last (const ClsNode *node); /* or NULL */

gboolean cls_node_has_operator (const ClsNode *node, const char *text);
gboolean cls_node_is_implicit (const ClsNode *node);
gboolean cls_node_is_assignment (const ClsNode *node); /* a plain = */
gboolean cls_node_is_update (const ClsNode *node);     /* +=, ++ and their kin */
gboolean cls_node_is_swizzle (const ClsNode *node);
gboolean cls_node_is_loop (const ClsNode *node);
gboolean
cls_node_is_barrier (const ClsNode *node); /* or a wait for copies, which the whole group must reach too */
gboolean cls_node_is_copy (const ClsNode *node); /* an asynchronous one */
gboolean cls_node_is_wait (const ClsNode *node);

/* Whether its value is an address: a pointer, or an array about to become one. */
gboolean cls_node_is_address (const ClsNode *node);

/* Whether it is an array itself. To libclang a parameter declared as `int a[]` looks like one too. */
gboolean cls_node_is_array (const ClsNode *node);

/* Whether it holds an address, as a parameter declared as an array does. */
gboolean cls_variable_is_pointer (const ClsSyntaxVariable *variable);

/* Of `a[i]`, `*a` or `a->b`: the address that it goes through. Else NULL. */
ClsNode *cls_node_get_base (const ClsNode *node);

/* The variable of which @node is all or a part, reached through no pointer; or NULL. */
ClsSyntaxVariable *cls_node_get_root (ClsNode *node);

ClsNode *cls_node_get_initializer (const ClsNode *declaration); /* or NULL */
gboolean cls_node_evaluate (const ClsNode *node, gint64 *value);
ClsLoop cls_node_split_loop (const ClsNode *node, const char *text);

/* The first node at or below @node that @matches, or NULL. */
typedef gboolean ClsNodeTest (const ClsNode *node, gconstpointer data);
ClsNode *cls_node_find (ClsNode *node, ClsNodeTest *matches, gconstpointer data);

/* The offset of the bracket that closes the one at @open. @semicolons, unless NULL, gets the first two
 * that stand directly inside. */
guint cls_text_find_close (const char *text, guint open, guint semicolons[2]);
