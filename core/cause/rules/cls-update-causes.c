/* unsynchronized-update: many work-items change one cell, and the change is made atomic. */
#include "cls-families.h"

/* OpenCL C has no atomics for floats. The arguments are the operation's name, the address space twice, and
 * the new value. */
#define FLOAT_ATOMIC                                                                                         \
  "void atomic_%s_float(volatile __%s float *cell, float value)\n"                                           \
  "{\n"                                                                                                      \
  "    volatile __%s uint *bits = (volatile __%s uint *) cell;\n"                                            \
  "    uint seen = atomic_or(bits, 0), old;\n"                                                               \
  "    do {\n"                                                                                               \
  "        old = seen;\n"                                                                                    \
  "        seen = atomic_cmpxchg(bits, old, as_uint(%s));\n"                                                 \
  "    } while (seen != old);\n"                                                                             \
  "}\n\n"

static const struct
{
  const char *name;
  const char *words;    /* that make this change */
  const char *on_float; /* or NULL */
} operations[] = {
  { "add", "+= + ++", "as_float(old) + value" },
  { "sub", "-= - --", "as_float(old) - value" },
  { "min", "min fmin <", "fmin(as_float(old), value)" },
  { "max", "max fmax >", "fmax(as_float(old), value)" },
  { "or", "|= |", NULL },
  { "and", "&= &", NULL },
  { "xor", "^= ^", NULL },
};

/* A statement read as "change @cell by @operand". */
typedef struct
{
  ClsSpan statement, cell, operand; /* an empty operand is 1 */
  int operation;                    /* a row of the table, or -1 */
} Update;

static gboolean
has_colliding_writes (const ClsSubject *subject, const ClsOffence *race, int site)
{
  for (guint i = 0; i < subject->result->offences->len; i++)
    {
      const ClsOffence *other = &g_array_index (subject->result->offences, ClsOffence, i);

      if (other->kind == CLS_OFFENCE_RACE && other->object == race->object && (int) other->site == site
          && other->other_site == site)
        return TRUE;
    }
  return FALSE;
}

/* `if (x > cell) cell = x;`, in which with some data only one work-item gets to store. */
static gboolean
tests_before_storing (const ClsSubject *subject, int read, int write)
{
  const ClsStatement *statement =
      cls_token (subject->outline, cls_subject_find_site (subject, write).first)->statement;
  const ClsStatement *choice = cls_statement_find_around (statement, CLS_STATEMENT_IF);

  return choice != NULL && cls_span_contains (choice->condition, cls_subject_find_site (subject, read).first);
}

gboolean
cls_race_involves_copy (const ClsSubject *subject, const ClsOffence *race)
{
  return cls_subject_get_site (subject, race->site)->is_copy
         || (race->other_site >= 0 && cls_subject_get_site (subject, race->other_site)->is_copy);
}

gboolean
cls_race_is_update (const ClsSubject *subject, const ClsOffence *race)
{
  const ClsSite *a = cls_subject_get_site (subject, race->site);
  const ClsSite *b = race->other_site >= 0 ? cls_subject_get_site (subject, race->other_site) : NULL;
  int write;

  if (b == NULL || a->kind == CLS_SITE_ATOMIC || b->kind == CLS_SITE_ATOMIC
      || cls_race_involves_copy (subject, race))
    return FALSE;
  if (a == b || (g_str_equal (a->text, b->text) && a->location.line == b->location.line))
    return TRUE;
  write = a->kind == CLS_SITE_WRITE ? (int) race->site : race->other_site;
  return g_str_equal (a->text, b->text)
         && (has_colliding_writes (subject, race, write)
             || tests_before_storing (
                 subject, write == race->other_site ? (int) race->site : race->other_site, write));
}

static int
find_operation (const ClsOutline *outline, int token)
{
  for (gsize i = 0; i < G_N_ELEMENTS (operations); i++)
    if (cls_token_is (outline, token, operations[i].words))
      return i;
  return -1;
}

/* `cell = cell + x`, `cell = x + cell` or `cell = min (cell, x)`. */
static void
read_combination (const ClsOutline *outline, Update *update, ClsSpan value)
{
  int length = update->cell.last - update->cell.first;
  ClsSpan head = { value.first, value.first + length }, tail = { value.last - length, value.last };
  ClsSpan first = cls_span_of_argument (outline, value.first + 1, 0),
          second = cls_span_of_argument (outline, value.first + 1, 1);

  if (cls_span_equal (outline, head, update->cell))
    *update = (Update){
      update->statement, update->cell, { head.last + 2, value.last }, find_operation (outline, head.last + 1)
    };
  else if (cls_span_equal (outline, tail, update->cell) && !cls_token_is (outline, tail.first - 1, "-"))
    *update = (Update){ update->statement,
                        update->cell,
                        { value.first, tail.first - 2 },
                        find_operation (outline, tail.first - 1) };
  else if (cls_span_equal (outline, first, update->cell) || cls_span_equal (outline, second, update->cell))
    *update = (Update){ update->statement, update->cell,
                        cls_span_equal (outline, first, update->cell) ? second : first,
                        find_operation (outline, value.first) };
}

/* `if (x < cell) cell = x;` */
static void
read_choice (const ClsOutline *outline, Update *update, const ClsStatement *choice)
{
  int mark = cls_span_find (outline, choice->condition, CLS_COMPARISONS);
  gboolean is_less = cls_token_is (outline, mark, "< <=");
  ClsSpan left = { choice->condition.first, mark - 1 }, right = { mark + 1, choice->condition.last };

  if (mark == 0
      || (!cls_span_equal (outline, left, update->cell) && !cls_span_equal (outline, right, update->cell)))
    return;
  update->statement = choice->span;
  update->operation = is_less == cls_span_equal (outline, right, update->cell) ? 2 : 3;
}

static Update
read_update (const ClsSubject *subject, int site)
{
  const ClsOutline *outline = subject->outline;
  ClsSpan cell = cls_subject_find_site (subject, site);
  const ClsStatement *statement = cls_token (outline, cell.first)->statement;
  Update update = { .cell = cell, .operation = -1 };

  if (statement == NULL || statement->kind != CLS_STATEMENT_SIMPLE)
    return update;
  update.statement = statement->span;
  if (cls_token_is (outline, cell.first - 1, "(") && cls_token_is (outline, cell.last + 1, ")"))
    cell = (ClsSpan){ cell.first - 1, cell.last + 1 };
  if (cls_token_is (outline, statement->span.first, "++ --"))
    update.operation = find_operation (outline, statement->span.first);
  else if (statement->span.first == cell.first)
    {
      update.operand = (ClsSpan){ cell.last + 2, statement->span.last - 1 };
      update.operation = find_operation (outline, cell.last + 1);
      if (cls_token_is (outline, cell.last + 1, "="))
        read_combination (outline, &update, update.operand);
      if (update.operation < 0 && cls_statement_find_around (statement, CLS_STATEMENT_IF) != NULL)
        read_choice (outline, &update, cls_statement_find_around (statement, CLS_STATEMENT_IF));
    }
  return update;
}

static void
make_atomic (ClsCandidate *candidate, int site)
{
  const ClsOutline *outline = candidate->subject->outline;
  const ClsSite *found = cls_subject_get_site (candidate->subject, site);
  Update update = read_update (candidate->subject, site);
  g_autofree char *cell = cls_span_dup_text (outline, update.cell),
                  *operand = cls_span_dup_text (outline, update.operand);
  const char *space = found->space == CLS_SPACE_LOCAL ? "local" : "global", *name;
  gboolean is_float = found->type.element == CLS_TYPE_FLOAT, is_wide = found->type.size == 8;
  g_autofree char *call = NULL;

  if (update.operation < 0 || !found->type.is_numeric || found->type.lanes != 1 || found->type.size < 4
      || (is_float ? operations[update.operation].on_float == NULL : cls_type_is_float (found->type.element)))
    return;
  name = operations[update.operation].name;
  call = g_strdup_printf ("%s_%s%s(%s%s, %s)", is_wide ? "atom" : "atomic", name, is_float ? "_float" : "",
                          *cell == '*' ? "" : "&", cell + (*cell == '*'), *operand != '\0' ? operand : "1");
  cls_candidate_replace (candidate, update.statement, "%s;", call);
  cls_candidate_set_fix (candidate, "Write %s%s.", call,
                         is_float ? ", with a loop on atomic_cmpxchg as in the diff" : "");
  if (is_float)
    cls_candidate_prepend (candidate, cls_token (outline, update.cell.first)->function->first, FLOAT_ATOMIC,
                           name, space, space, space, operations[update.operation].on_float);
  else if (is_wide)
    cls_candidate_prepend (candidate, cls_token (outline, update.cell.first)->function->first,
                           "#pragma OPENCL EXTENSION cl_khr_int64_%s_atomics : enable\n",
                           update.operation < 2 ? "base" : "extended");
}

static gboolean
reads_before_writing (const ClsSubject *subject, const ClsSite *write)
{
  const GArray *sites = subject->result->program->sites;

  for (guint i = 0; i < sites->len; i++)
    {
      const ClsSite *read = &g_array_index (sites, ClsSite, i);

      if (read->kind == CLS_SITE_READ && g_strcmp0 (read->function, write->function) == 0
          && g_str_equal (read->text, write->text) && read->location.line <= write->location.line)
        return TRUE;
    }
  return FALSE;
}

void
cls_propose_atomics (ClsInquiry *inquiry, const ClsSubject *subject)
{
  ClsCandidate *candidate = NULL;
  gboolean has_stores = FALSE, has_updates = FALSE;

  for (const ClsFinding *race = NULL;
       (race = cls_inquiry_find (inquiry, subject, CLS_KIND_RACE, race)) != NULL;)
    {
      const ClsFormula *formula;
      gboolean is_one_cell, reads;
      int site;

      if (race->offence == NULL || race->severity != CLS_SEVERITY_ERROR
          || !cls_race_is_update (subject, race->offence))
        continue;
      site = cls_subject_get_site (subject, race->offence->site)->kind == CLS_SITE_WRITE
                 ? (int) race->offence->site
                 : race->offence->other_site;
      formula = cls_inquiry_find_formula (inquiry, subject, site);
      is_one_cell = formula != NULL && formula->max_index - formula->min_index < formula->width;
      reads = reads_before_writing (subject, cls_subject_get_site (subject, site));

      /* Plain stores that collide are more often a wrong index. */
      if (!reads && !is_one_cell
          && (formula == NULL || formula->disagrees || cls_inquiry_has (inquiry, CLS_KIND_UNWRITTEN_OUTPUT)
              || cls_inquiry_has (inquiry, CLS_KIND_OUT_OF_BOUNDS)))
        continue;
      if (candidate == NULL)
        {
          candidate = cls_inquiry_suspect (
              inquiry, subject, CLS_CAUSE_UNSYNCHRONIZED_UPDATE,
              is_one_cell || cls_inquiry_has_expectation (inquiry) ? CLS_RANK_TRACED : CLS_RANK_BROAD, race);
          cls_candidate_set_reason (candidate,
                                    reads
                                        ? "Several work-items read, change and store the same cell of %s at "
                                          "once, so some of the changes are lost."
                                        : "Several work-items store their own result in the same cell of %s, "
                                          "and only one of them is kept.",
                                    race->buffer_name);
          cls_candidate_set_fix (candidate, "Use an atomic operation, or give each work-item a cell of its "
                                            "own and combine them afterwards.");
        }
      make_atomic (candidate, site);
      has_stores |= !reads && !is_one_cell;
      has_updates |= reads;
    }

  /* Work-items that share cells to store in as well as to add to were meant to have their own. */
  if (has_stores && has_updates)
    candidate->support = CLS_SUPPORT_GUESS;
}
