/* The expanded source as a tree of our own, since libclang's cursors answer too little: they have no
 * operators, no swizzles, and no way to tell a `for` loop's clauses apart. */
#pragma once

#include "cls-preprocess.h"

#include <clang-c/Index.h>

typedef struct ClsNode ClsNode;
typedef struct ClsSyntaxFunction ClsSyntaxFunction;

/* What names a pointer's object: an expression in the traced source, and a vertex of the flow graph. */
typedef struct
{
  const char *text;
  guint vertex;
} ClsOrigin;

typedef struct
{
  const char *name;
  CXCursor cursor;
  CXType type; /* canonical */
  ClsSpace space;
  gboolean is_parameter, has_initializer;
  gboolean escapes; /* its address is taken, or as an array it becomes a pointer */

  gboolean is_varying; /* may differ within a group */

  /* The emitter's, and valid within one function. */
  ClsOrigin companion;   /* of a pointer: where it points */
  ClsOrigin storage;     /* of the variable itself */
  guint argument_vertex; /* of a helper's pointer parameter: what callers pass */
  int object;
  const char *set_flags; /* where it is declared without a value: see kernels/trace/private.cl */
  guint part_shift, n_flag_words;
  guint shared_flag; /* their place in the context, or 0 */
} ClsSyntaxVariable;

struct ClsNode
{
  CXCursor cursor;
  enum CXCursorKind kind;
  CXType type; /* canonical */
  guint start, end;
  char operator_text[4];
  ClsNode *parent;
  ClsNode **children;
  guint n_children;
  ClsSyntaxVariable *variable; /* that it declares or names */
  const char *name;            /* a call's function */
  ClsSyntaxFunction *callee;   /* where the source defines that */

  gboolean has_barrier;
  gboolean is_divergent;  /* a loop or switch that work-items may leave at different times */
  const char *substitute; /* what stands for it, once it has been evaluated ahead of its statement */
};

struct ClsSyntaxFunction
{
  const char *name;
  ClsNode *node, *body;
  GPtrArray *parameters; /* of ClsSyntaxVariable */
  GPtrArray *callees;    /* of ClsSyntaxFunction */
  gboolean is_kernel, is_called;
  gboolean may_diverge; /* a group may not reach its barriers as one */
  gboolean is_masked, returns_varying;
  gboolean has_copies;    /* asynchronous ones, here or in a helper */
  gsize required_size[3]; /* reqd_work_group_size, or zeros */
  ClsGap obstacle;        /* with a reason, its traced text is of no use */

  /* The emitter's. */
  gboolean has_atomics, has_exchange, asks_launch_size;
  guint dimensions_used;
  GArray *gaps;
  guint return_vertex;
};

typedef struct
{
  const char *text;
  GPtrArray *declarations; /* of ClsNode: each function and prototype, in order; its callee is the function */
  GPtrArray *functions;    /* of ClsSyntaxFunction */
  gboolean is_too_deep;

  ClsProgram *program;
  CXIndex index;
  CXTranslationUnit unit;
  GArray *mistakes; /* in a lenient reading: errors that no function has claimed yet */
  GPtrArray *nodes;
  GHashTable *variables, *definitions; /* by the offset of their first declaration */
} ClsSyntax;

/* Parses @program's expanded text. With mistakes in it, adds them to its errors and has no functions. */
ClsSyntax *cls_syntax_new (ClsProgram *program, const GArray *lines, const ClsOptions *options,
                           const ClsDialect *dialect, GError **error);
void cls_syntax_free (ClsSyntax *self);

guint cls_cursor_get_offset (CXCursor cursor);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ClsSyntax, cls_syntax_free)
