/* address-space: qualifiers that are missing or misplaced, and pointers inside a struct. A wrong guess at a
 * qualifier does not compile, so it costs no build. */
#include "cls-families.h"

#include <string.h>

static const char *const spaces[] = { "__global", "__local", "__constant", "" };

/* Gives the declaration or cast whose type is written in @specifiers the address space @space. */
static void
set_space (ClsCandidate *candidate, ClsSpan specifiers, const char *space)
{
  int written = cls_span_find (candidate->subject->outline, specifiers, CLS_SPACES);

  if (written != 0 && *space == '\0')
    cls_candidate_remove (candidate, (ClsSpan){ written, written });
  else if (written != 0)
    cls_candidate_replace (candidate, (ClsSpan){ written, written }, "%s", space);
  else if (*space != '\0')
    cls_candidate_prepend (candidate, specifiers.first, "%s ", space);
}

static gboolean
has_space (const ClsOutline *outline, const ClsVariable *variable)
{
  return cls_span_reaches (outline, variable->specifiers, CLS_SPACES);
}

static ClsCandidate *
propose_certain (ClsInquiry *inquiry, const ClsSubject *subject, const ClsFinding *finding)
{
  ClsCandidate *candidate =
      cls_inquiry_suspect (inquiry, subject, CLS_CAUSE_ADDRESS_SPACE, CLS_RANK_STATED, finding);

  candidate->support = CLS_SUPPORT_CERTAIN;
  return candidate;
}

static void
describe_space (ClsCandidate *candidate, const ClsVariable *variable, const char *space)
{
  if (*space == '\0')
    {
      cls_candidate_set_reason (candidate, "%s is a work-item's own %s, and so takes no address space.",
                                variable->name, variable->is_pointer ? "pointer" : "value");
      cls_candidate_set_fix (candidate, "Take the qualifier off %s.", variable->name);
      return;
    }
  cls_candidate_set_reason (candidate, "%s has to point to %s memory, and its declaration does not say so.",
                            variable->name, space + 2);
  cls_candidate_set_fix (candidate, "Declare %s as %s.", variable->name, space);
}

/* Whether @line names @variable, or calls the function whose parameter it is. */
static gboolean
is_involved (const ClsOutline *outline, const ClsVariable *variable, int line)
{
  for (int i = 1; i < outline->n_code; i++)
    if (cls_token (outline, i)->line == line
        && (cls_token (outline, i)->variable == variable
            || (variable->parameter >= 0 && i != variable->function->name
                && cls_token_is (outline, i, cls_token (outline, variable->function->name)->text))))
      return TRUE;
  return FALSE;
}

static gboolean
is_bare_cast (const ClsOutline *outline, int opening)
{
  ClsSpan inside = cls_span_inside (outline, opening);

  return cls_token_is (outline, opening, "(") && cls_token_is (outline, inside.last, "*")
         && cls_span_find (outline, inside, CLS_SPACES) == 0;
}

/* The same slip is often made for every pointer of a function, so all that lack a space get this one. */
static void
propose_for_all (ClsInquiry *inquiry, const ClsSubject *subject, const ClsFinding *finding, const char *space)
{
  const ClsOutline *outline = subject->outline;
  ClsCandidate *candidate = propose_certain (inquiry, subject, finding);

  cls_candidate_set_reason (candidate,
                            "A pointer's address space is not the one that the memory behind it has.");
  cls_candidate_set_fix (candidate, "Write __global, __local or __constant on every pointer to such memory, "
                                    "in helpers and casts too, and on nothing else.");
  for (guint i = 0; i < outline->variables->len; i++)
    {
      const ClsVariable *variable = outline->variables->pdata[i];
      const ClsArgument *argument = variable->function == subject->function
                                        ? cls_subject_get_argument (subject, variable->parameter)
                                        : NULL;
      const char *wanted = argument != NULL && argument->kind == CLS_ARGUMENT_LOCAL ? "__local" : space;
      gboolean points = variable->is_pointer || (variable->is_array && variable->parameter >= 0);

      if (points ? has_space (outline, variable) : variable->parameter < 0 || !has_space (outline, variable))
        continue;
      if (candidate->edits->len == 0)
        describe_space (candidate, variable, points ? wanted : "");
      else
        cls_candidate_set_fix (candidate, "%.*s; likewise %s.", (int) strlen (candidate->fix) - 1,
                               candidate->fix, variable->name);
      set_space (candidate, variable->specifiers, points ? wanted : "");
    }
  for (int i = 1; i < outline->n_code; i++)
    if (cls_token (outline, i)->statement != NULL && is_bare_cast (outline, i))
      set_space (candidate, cls_span_inside (outline, i), space);
}

/* Compilers word these in many ways, but all name a space. */
static const char *
get_compiler_error (const ClsLaunchRun *launch)
{
  const GArray *errors = launch->program->errors;

  return errors->len > 0 ? g_array_index (errors, ClsDiagnostic, 0).message : launch->message;
}

static gboolean
speaks_of_spaces (const char *message)
{
  return message != NULL
         && g_regex_match_simple (
             "address[ -]space|(local|global|constant) (variable|memory)|\\b__(local|global|constant)"
             "\\b[^']*\\*.*\\*|kernel.*pointer.*pointer|struct kernel param",
             message, G_REGEX_CASELESS, 0);
}

/* A __local variable declared anywhere but at the top level of a kernel, on @line; or NULL. */
static const ClsVariable *
find_misplaced (const ClsOutline *outline, int line)
{
  for (guint i = 0; i < outline->variables->len; i++)
    {
      const ClsVariable *variable = outline->variables->pdata[i];
      const ClsToken *token = cls_token (outline, variable->token);

      if (token->line == line && variable->parameter < 0 && !variable->is_pointer
          && token->statement->parent != NULL
          && cls_span_reaches (outline, variable->specifiers, "local __local")
          && (!variable->function->is_kernel || token->statement->parent->parent != NULL))
        return variable;
    }
  return NULL;
}

static void
propose_move_to_top (ClsInquiry *inquiry, const ClsSubject *subject, const ClsFinding *finding,
                     const ClsVariable *variable)
{
  const ClsStatement *declaration = cls_token (subject->outline, variable->token)->statement;
  g_autofree char *code = cls_span_dup_text (subject->outline, declaration->span);
  ClsCandidate *candidate = propose_certain (inquiry, subject, finding);

  cls_candidate_set_reason (candidate, "%s is __local, and such memory is set aside once for a whole kernel.",
                            variable->name);
  cls_candidate_set_fix (candidate, "Declare %s at the top of the kernel%s.", variable->name,
                         variable->function->is_kernel ? ""
                                                       : ", and pass it to the helper as a __local pointer");
  if (!variable->function->is_kernel || declaration->kind != CLS_STATEMENT_SIMPLE)
    return;
  cls_candidate_remove (candidate, declaration->span);
  cls_candidate_add_before (candidate, cls_token (subject->outline, variable->function->body + 1)->statement,
                            code);
}

static void
propose_for_build_error (ClsInquiry *inquiry, const ClsSubject *subject, const ClsFinding *finding)
{
  const ClsOutline *outline = subject->outline;
  const ClsVariable *misplaced = find_misplaced (outline, finding->line);

  if (misplaced != NULL)
    propose_move_to_top (inquiry, subject, finding, misplaced);
  if (misplaced != NULL && cls_subject_uses (subject, CLS_BARRIERS))
    return;
  for (gsize s = 0; *spaces[s] != '\0'; s++)
    propose_for_all (inquiry, subject, finding, spaces[s]);

  for (guint i = 0; i < outline->variables->len; i++)
    {
      const ClsVariable *variable = outline->variables->pdata[i];

      if (!is_involved (outline, variable, finding->line)
          || (!variable->is_pointer && !has_space (outline, variable)))
        continue;
      for (gsize s = 0; s < G_N_ELEMENTS (spaces); s++)
        {
          ClsCandidate *candidate = propose_certain (inquiry, subject, finding);

          set_space (candidate, variable->specifiers, spaces[s]);
          describe_space (candidate, variable, spaces[s]);
        }
    }
}

static void
propose_for_parameter (ClsInquiry *inquiry, const ClsSubject *subject, guint place,
                       const ClsParameter *parameter)
{
  const ClsFinding *finding = cls_inquiry_find (inquiry, subject, CLS_KIND_ARGUMENT_MISMATCH, NULL);
  const ClsVariable *variable = cls_outline_find_parameter (subject->outline, subject->function, place);
  const ClsArgument *argument = cls_subject_get_argument (subject, place);
  gboolean passes_local = argument != NULL && argument->kind == CLS_ARGUMENT_LOCAL;
  ClsCandidate *candidate;

  if (parameter->type.holds_pointer)
    {
      candidate = propose_certain (inquiry, subject, finding);
      cls_candidate_set_reason (candidate,
                                "%s holds pointers, and a pointer that the host stores in a struct "
                                "means nothing on the device.",
                                parameter->name);
      cls_candidate_set_fix (candidate, "Pass each buffer as an argument of its own.");
    }
  else if (finding != NULL && variable != NULL && parameter->kind == CLS_PARAMETER_POINTER
           && (passes_local || cls_subject_get_buffer (subject, place) != NULL)
           && passes_local != (parameter->space == CLS_SPACE_LOCAL))
    {
      candidate = cls_inquiry_suspect (inquiry, subject, CLS_CAUSE_ADDRESS_SPACE, CLS_RANK_HOST, finding);
      set_space (candidate, variable->specifiers, passes_local ? "__local" : "__global");
      describe_space (candidate, variable, passes_local ? "__local" : "__global");
    }
}

void
cls_propose_qualifiers (ClsInquiry *inquiry, const ClsSubject *subject)
{
  const ClsKernel *kernel = subject->result->kernel;
  const ClsFinding *finding = cls_inquiry_find (inquiry, subject, CLS_KIND_BUILD_ERROR, NULL);

  if (finding != NULL && speaks_of_spaces (get_compiler_error (subject->result)))
    propose_for_build_error (inquiry, subject, finding);
  for (guint i = 0; kernel != NULL && i < kernel->parameters->len; i++)
    propose_for_parameter (inquiry, subject, i, &g_array_index (kernel->parameters, ClsParameter, i));
}

static gboolean
is_indexed_by_id (const ClsSubject *subject, const ClsVariable *variable)
{
  for (int i = variable->token + 1; i < variable->scope_end; i++)
    if (cls_token (subject->outline, i)->variable == variable && cls_token_is (subject->outline, i + 1, "[")
        && cls_subject_differs_in_group (subject, cls_span_inside (subject->outline, i + 1)))
      return TRUE;
  return FALSE;
}

static gboolean
is_read_unset (const ClsInquiry *inquiry, const ClsSubject *subject, const ClsVariable *variable)
{
  for (const ClsFinding *finding = NULL;
       (finding = cls_inquiry_find (inquiry, subject, CLS_KIND_UNINITIALIZED_READ, finding)) != NULL;)
    if (cls_subject_find_object (subject, finding->object) == variable
        && !cls_subject_get_site (subject, finding->offence->site)->is_update)
      return TRUE;
  return FALSE;
}

/* A private array that the group fills together. */
static void
propose_shared (ClsInquiry *inquiry, const ClsSubject *subject)
{
  const ClsOutline *outline = subject->outline;
  ClsCandidate *candidate = NULL;

  for (guint i = 0; i < outline->variables->len && cls_subject_uses (subject, "barrier"); i++)
    {
      const ClsVariable *variable = outline->variables->pdata[i];

      if (variable->function != subject->function || !variable->is_array || variable->parameter >= 0
          || has_space (outline, variable)
          || !(is_indexed_by_id (subject, variable) || is_read_unset (inquiry, subject, variable)))
        continue;
      if (candidate == NULL)
        {
          candidate = cls_inquiry_propose (inquiry, subject, CLS_CAUSE_ADDRESS_SPACE, CLS_RANK_TRACED);
          cls_candidate_set_reason (candidate,
                                    "%s is private, so each work-item has a copy of its own and never "
                                    "sees what the others store.",
                                    variable->name);
          cls_candidate_set_fix (candidate, "Declare %s as __local.", variable->name);
        }
      set_space (candidate, variable->specifiers, "__local");
    }
}

void
cls_propose_shared_or_private (ClsInquiry *inquiry, const ClsSubject *subject)
{
  propose_shared (inquiry, subject);
  for (const ClsFinding *race = NULL;
       (race = cls_inquiry_find (inquiry, subject, CLS_KIND_RACE, race)) != NULL;)
    {
      const ClsVariable *variable = race->buffer < 0 ? cls_subject_find_object (subject, race->object) : NULL;
      ClsCandidate *candidate;

      /* With a barrier, the variable is meant to be shared. */
      if (variable == NULL || variable->parameter >= 0
          || (variable->is_array && is_indexed_by_id (subject, variable))
          || (cls_subject_uses (subject, "barrier") && !cls_inquiry_has_expectation (inquiry)))
        continue;
      candidate = cls_inquiry_propose (inquiry, subject, CLS_CAUSE_ADDRESS_SPACE, CLS_RANK_TRACED);
      set_space (candidate, variable->specifiers, "");
      cls_candidate_set_reason (candidate,
                                "%s is __local, so the whole group shares it, but each work-item uses it "
                                "as its own.",
                                variable->name);
      cls_candidate_set_fix (candidate, "Take __local off %s.", variable->name);
    }
}
