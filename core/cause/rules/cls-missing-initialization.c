/* Memory that nothing set, and results that start from the wrong value. */
#include "cls-neutral.h"
#include "cls-rules.h"

static ClsCandidate *
propose_unset (ClsInquiry *inquiry, const ClsSubject *subject, const ClsFinding *finding, gboolean is_update)
{
  ClsCandidate *candidate = cls_inquiry_suspect (inquiry, subject, &cls_rule_missing_initialization,
                                                 is_update ? CLS_RANK_TRACED : CLS_RANK_BROAD, finding);

  cls_candidate_set_reason (
      candidate,
      is_update ? N_ ("The kernel builds on what %s holds, but nothing has set it: new memory is not zero.")
                : N_ ("The kernel reads %s where nothing has set it: new memory is not zero."),
      finding->buffer_name);
  cls_candidate_set_fix (candidate, N_ ("Give %s a value before it is read."), finding->buffer_name);
  return candidate;
}

/* The statement of the function's own body that holds @node. */
static const ClsNode *
find_outermost (const ClsNode *node)
{
  while (node->parent != node->function->body)
    node = node->parent;
  return node;
}

/* Each work-item clears the cell that it is about to add to. */
static void
clear_own_cell (ClsCandidate *candidate, const ClsNode *access, const char *start)
{
  const ClsNode *statement = find_outermost (access);
  g_autofree char *cell = cls_node_dup_text (access);
  g_autofree char *code = g_strdup_printf ("%s = %s;", cell, start);

  cls_candidate_add_before (candidate, statement, code);
  cls_candidate_set_fix (candidate, N_ ("Write %s before line %d."), code, statement->location.line);
}

/* The first work-item clears all of a local variable, before anything else uses it. */
static void
clear_local_memory (ClsCandidate *candidate, int object, const char *start)
{
  const ClsSubject *subject = candidate->subject;
  const ClsVariable *variable = cls_subject_get_object (subject, object)->variable;
  g_autoptr (GString) code = g_string_new ("if (get_local_id(0) == 0");
  ClsLayout layout;
  ClsType type;

  cls_run_describe_object (subject->run, subject->index, object, &type, &layout);
  for (guint d = 1; d < subject->launch->global.dimensions; d++)
    g_string_append_printf (code, " && get_local_id(%u) == 0", d);
  if (cls_value_type_is_address (variable->type))
    g_string_append_printf (
        code, ")\n    for (int cell = 0; cell < %zu; cell++)\n        ((__local %s *) %s)[cell]",
        cls_layout_get_length (&layout), cls_type_get_name (type), variable->name);
  else
    g_string_append_printf (code, ")\n    %s", variable->name);
  g_string_append_printf (code, " = %s;\nbarrier(CLK_LOCAL_MEM_FENCE);", start);
  cls_candidate_set_fix (candidate, N_ ("Set %s to %s at the start, with a barrier after it."),
                         variable->name, start);

  CLS_FOR_EACH_NODE (use, variable->function->body)
    if (use->kind == CLS_NODE_REFERENCE && use->variable == variable)
      {
        cls_candidate_add_before (candidate, find_outermost (use), code->str);
        return;
      }
}

/* The `if` without an `else` under which @store alone copies from a buffer, or NULL. */
static const ClsNode *
find_guarded_load (ClsInquiry *inquiry, const ClsSubject *subject, const ClsSite *store)
{
  const ClsNode *statement = cls_node_get_statement (store->node), *guard = cls_node_find_if (statement);

  if (store->space != CLS_SPACE_LOCAL || store->kind != CLS_SITE_WRITE || store->is_update || guard == NULL
      || guard->otherwise != NULL || (guard->body != statement && guard->body != statement->parent))
    return NULL;
  CLS_FOR_EACH (ClsFormula, formula, cls_inquiry_get_formulas (inquiry, subject))
    if (formula->buffer >= 0 && !formula->is_write
        && cls_node_contains (guard, cls_subject_get_site (subject, formula->site)->node))
      return guard;
  return NULL;
}

/* A load into local memory that is held back at the data's edge leaves its cell as it was. */
static void
propose_fillers (ClsInquiry *inquiry, const ClsSubject *subject, const ClsFinding *finding)
{
  ClsCandidate *candidate = NULL;

  CLS_FOR_EACH (ClsFormula, formula, cls_inquiry_get_formulas (inquiry, subject))
    {
      const ClsSite *site = cls_subject_get_site (subject, formula->site);
      const ClsNode *guard = find_guarded_load (inquiry, subject, site);
      g_autofree char *cell = cls_node_dup_text (site->node), *code = NULL;
      const char *filler;

      if (guard == NULL)
        continue;
      if (candidate == NULL)
        candidate = propose_unset (inquiry, subject, finding, FALSE);
      filler = cls_inquiry_find_filler (
          inquiry, subject, cls_subject_get_object (subject, formula->object)->variable, site->type.element);
      code = g_strdup_printf ("%s = %s;", cell, cls_candidate_assume_value (candidate, filler));
      if (candidate->edits->len == 0)
        {
          cls_candidate_set_reason (candidate,
                                    N_ ("The work-items that are past the edge of the data store nothing in "
                                        "%s, yet their cells are read."),
                                    finding->buffer_name);
          cls_candidate_set_fix (candidate, N_ ("Write %s before the test on line %d."), code,
                                 guard->location.line);
        }
      cls_candidate_add_before (candidate, guard, code);
    }
}

static void
set_at_declaration (ClsCandidate *candidate, const ClsVariable *variable, const char *start)
{
  if (variable->type->kind == CLS_VALUE_POINTER)
    return;
  cls_candidate_append (candidate, &variable->declaration->range,
                        variable->type->is_numeric ? " = %s" : " = { %s }", start);
  cls_candidate_set_fix (candidate, N_ ("Start %s at %s."), variable->name, start);
}

static void
propose_for_read (ClsInquiry *inquiry, const ClsSubject *subject, const ClsFinding *finding,
                  const ClsSite *site, const ClsVariable *variable)
{
  const gboolean is_update =
      site->is_update || site->kind == CLS_SITE_ATOMIC || site->space == CLS_SPACE_PRIVATE;
  const ClsValueType *type =
      site->space == CLS_SPACE_PRIVATE ? cls_value_type_get_innermost (variable->type) : &site->type;
  const char *known = cls_inquiry_find_start (inquiry, subject, variable, type->element);
  const char *start = known != NULL ? known : "0";
  guint first;

  if (site->space == CLS_SPACE_LOCAL)
    propose_fillers (inquiry, subject, finding);

  /* This one changes nothing, and is the advice where no value is known. */
  if (known == NULL)
    propose_unset (inquiry, subject, finding, is_update);

  first = inquiry->candidates->len;
  if (finding->buffer >= 0)
    {
      cls_candidate_fill_buffer (propose_unset (inquiry, subject, finding, is_update), finding->buffer,
                                 start);
      if (is_update)
        clear_own_cell (propose_unset (inquiry, subject, finding, FALSE), site->node, start);
    }
  else if (site->space == CLS_SPACE_LOCAL)
    {
      const gboolean has_own_cell = site->is_update && cls_subject_depends_on_work_item (subject, site->node);

      if (has_own_cell)
        clear_own_cell (propose_unset (inquiry, subject, finding, TRUE), site->node, start);
      clear_local_memory (propose_unset (inquiry, subject, finding, is_update && !has_own_cell),
                          finding->object, start);
    }
  else
    set_at_declaration (propose_unset (inquiry, subject, finding, is_update), variable, start);

  for (guint i = first; i < inquiry->candidates->len; i++)
    cls_candidate_assume_value (inquiry->candidates->pdata[i], known);
}

static void
propose (ClsInquiry *inquiry, const ClsSubject *subject)
{
  CLS_FOR_EACH_FAULT (finding, inquiry, subject, CLS_KIND_UNINITIALIZED_READ)
    if (finding->offence != NULL)
      {
        const ClsSite *site = cls_subject_get_site (subject, finding->offence->site);
        const ClsVariable *variable =
            finding->object >= 0 ? cls_subject_get_object (subject, finding->object)->variable : NULL;

        propose_for_read (inquiry, subject, finding, site,
                          variable != NULL ? variable : cls_node_find_base (site->node));
      }
}

const ClsRule cls_rule_missing_initialization = {
  .cause = { "missing-initialization", N_ ("Missing Initialisation") },
  .symptoms = CLS_ON (UNINITIALIZED_READ),
  .propose = propose,
  .advice = N_ ("Give each cell a value before it is read."),
  .never_causes = CLS_ON (UNWRITTEN_OUTPUT) | CLS_ON (OUT_OF_BOUNDS),
  .is_follow_up = TRUE,
};
