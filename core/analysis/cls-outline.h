/* A light view of the user's own text, as it stands before the preprocessor: tokens, statements, variables
 * and macros. It is enough to propose an edit. It may misread odd code, which costs only a candidate,
 * since the compiler and a run judge every edit.
 *
 * Tokens are named by their place. Place 0, and any place out of range, is an END token. The code comes
 * first, without directives; after it stands each #define, closed by an END. */
#pragma once

#include "cls-type.h"

typedef enum
{
  CLS_TOKEN_END,
  CLS_TOKEN_NAME,
  CLS_TOKEN_NUMBER,
  CLS_TOKEN_MARK,
  CLS_TOKEN_STRING,
} ClsTokenKind;

/* Tokens from @first to @last, both included. Zeroed, it is empty. */
typedef struct
{
  int first, last;
} ClsSpan;

typedef struct
{
  int name, parameters, body; /* the name, the "(" and the "{" */
  int first;                  /* where its return type starts */
  gboolean is_kernel;
} ClsFunction;

typedef enum
{
  CLS_STATEMENT_SIMPLE,
  CLS_STATEMENT_BLOCK,
  CLS_STATEMENT_IF,
  CLS_STATEMENT_LOOP,
} ClsStatementKind;

typedef struct ClsStatement ClsStatement;
struct ClsStatement
{
  ClsStatementKind kind;
  ClsSpan span;
  ClsSpan start, condition, step; /* the clauses of its head */
  const ClsStatement *parent;     /* NULL for a function's body */
  const ClsStatement *body, *otherwise;
};

typedef struct
{
  const char *name;
  int token;
  ClsSpan specifiers; /* shared by `int a, b` */
  int type;           /* the specifier that names the type */
  int scope_end;
  const ClsFunction *function;
  int parameter; /* or -1 */
  gboolean is_pointer, is_array;
  ClsSpan value;       /* what it is first set to, or empty */
  gboolean is_changed; /* after that */
} ClsVariable;

typedef struct
{
  const char *name;
  ClsSpan parameters, body;
  gboolean takes_arguments;
  int first_use; /* in the code, also by way of another macro; or 0 */
} ClsMacro;

typedef struct
{
  ClsTokenKind kind;
  const char *text;
  gsize start, end;
  int line;
  int partner; /* a bracket's other half, else 0 */

  /* Each NULL where there is none. In a macro, names mean what they do at its first use. */
  const ClsFunction *function;
  const ClsStatement *statement; /* the innermost */
  const ClsVariable *variable;   /* that it names */
  const ClsMacro *macro;         /* whose body it is in */
} ClsToken;

typedef struct
{
  char *text;
  gsize own_length; /* the rest of @text is the appendix, which cannot be edited */
  GArray *tokens;
  int n_code; /* tokens before the macros */
  GPtrArray *functions, *statements, *variables, *macros;
  GStringChunk *strings;
} ClsOutline;

/* @appendix, or NULL, is further text whose definitions the source sees: its options and includes. */
ClsOutline *cls_outline_new (const char *text, const char *appendix);
void cls_outline_free (ClsOutline *self);

const ClsFunction *cls_outline_find_function (const ClsOutline *self, const char *name);
const ClsMacro *cls_outline_find_macro (const ClsOutline *self, const char *name);
const ClsVariable *cls_outline_find_variable (const ClsOutline *self, const char *name, int at);
const ClsVariable *cls_outline_find_parameter (const ClsOutline *self, const ClsFunction *function,
                                               int place);

/* The token that spells the type named at @token, behind any typedefs and macros. */
int cls_outline_resolve_type (const ClsOutline *self, int token);

/* Whether @token names a scalar or vector type. @lanes may be NULL. */
gboolean cls_outline_read_type (const ClsOutline *self, int token, ClsType *type, guint *lanes);

gboolean cls_statement_contains (const ClsStatement *self, int token);

/* The closest statement of @kind around @self, or NULL. */
const ClsStatement *cls_statement_find_around (const ClsStatement *self, ClsStatementKind kind);

/* Tokens */

#define CLS_ASSIGNMENTS "= += -= *= /= %= &= |= ^= <<= >>="
#define CLS_BARRIERS "barrier work_group_barrier"
#define CLS_COMPARISONS "< <= > >="
#define CLS_ID_CALLS "get_global_id get_local_id get_group_id"
#define CLS_SIZE_CALLS "get_global_size get_local_size get_num_groups"
#define CLS_SPACES "global __global local __local constant __constant private __private"

/* Fills in the tokens and macros of a new outline. */
void cls_outline_read_tokens (ClsOutline *self);

const ClsToken *cls_token (const ClsOutline *outline, int token);

/* Whether the token is one of @words, which have spaces between them. */
gboolean cls_token_is (const ClsOutline *outline, int token, const char *words);

/* The next token, or the one after the brackets that @token opens. */
int cls_token_skip (const ClsOutline *outline, int token);

/* The innermost bracket that is open at @token, or 0. */
int cls_token_find_opening (const ClsOutline *outline, int token);

/* Whether the operand that ends at @token is assigned to or stepped. */
gboolean cls_token_is_target (const ClsOutline *outline, int token);

/* Whether the operator at @token has an operand on its left. */
gboolean cls_token_is_binary (const ClsOutline *outline, int token);

/* The blanks at the start of the token's line. */
char *cls_token_dup_indent (const ClsOutline *outline, int token);

/* Expressions */

/* How tightly an operator binds. */
typedef enum
{
  CLS_BINDS_NOT,
  CLS_BINDS_LIST,
  CLS_BINDS_ASSIGNMENT,
  CLS_BINDS_CHOICE,
  CLS_BINDS_LOGIC,
  CLS_BINDS_COMPARISON,
  CLS_BINDS_SHIFT,
  CLS_BINDS_SUM,
  CLS_BINDS_PRODUCT,
  CLS_BINDS_OPERAND,
} ClsBinding;

ClsBinding cls_token_get_binding (const ClsOutline *outline, int token);

static inline gboolean
cls_span_is_empty (ClsSpan span)
{
  return span.first <= 0 || span.last < span.first;
}

static inline gboolean
cls_span_contains (ClsSpan span, int token)
{
  return !cls_span_is_empty (span) && span.first <= token && token <= span.last;
}

char *cls_span_dup_text (const ClsOutline *outline, ClsSpan span);

/* The same, in parentheses unless it binds as tightly as @binding. */
char *cls_span_dup_operand (const ClsOutline *outline, ClsSpan span, ClsBinding binding);

/* What stands between the bracket @opening and its partner. */
ClsSpan cls_span_inside (const ClsOutline *outline, int opening);

/* The name at @token with the calls, subscripts and members that follow it. */
ClsSpan cls_span_of_operand (const ClsOutline *outline, int token);

/* The type's name at @token, with the "unsigned" or "signed" before it. */
ClsSpan cls_span_of_type (const ClsOutline *outline, int token);

/* The longest expression around @token whose operators bind as tightly as @binding. */
ClsSpan cls_span_around (const ClsOutline *outline, int token, ClsBinding binding);

/* Argument @place of the call whose "(" is @opening; empty past the last. */
ClsSpan cls_span_of_argument (const ClsOutline *outline, int opening, int place);

/* The first token that is one of @words, or 0. */
int cls_span_find (const ClsOutline *outline, ClsSpan span, const char *words);

/* The same question, also of the macros and functions that @span uses. */
gboolean cls_span_reaches (const ClsOutline *outline, ClsSpan span, const char *words);

gboolean cls_span_equal (const ClsOutline *outline, ClsSpan a, ClsSpan b);

/* The access on @line that expands to @expanded, or an empty span. */
ClsSpan cls_outline_find_access (const ClsOutline *self, int line, const char *expanded, gboolean is_write);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ClsOutline, cls_outline_free)
