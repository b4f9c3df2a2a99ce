#include "cls-steering.h"

struct ClsSteering
{
  const ClsSubject *subject;
  guint8 *steers; /* for each token */
};

static void mark_span (ClsSteering *self, ClsSpan span);

static void
mark_heads (ClsSteering *self, const ClsStatement *statement)
{
  for (; statement != NULL; statement = statement->parent)
    {
      mark_span (self, statement->start);
      mark_span (self, statement->condition);
      mark_span (self, statement->step);
    }
}

static void
mark_variable (ClsSteering *self, const ClsVariable *variable)
{
  const ClsOutline *outline = self->subject->outline;

  self->steers[variable->token] = TRUE;
  for (int i = variable->token; i < variable->scope_end; i++)
    if (cls_token (outline, i)->variable == variable && cls_token_is (outline, i + 1, CLS_ASSIGNMENTS))
      {
        mark_span (self, cls_span_around (outline, i + 2, CLS_BINDS_CHOICE));
        mark_heads (self, cls_token (outline, i)->statement);
      }
  for (int i = 1; variable->parameter >= 0 && i < outline->n_code; i++)
    if (cls_token (outline, i)->statement != NULL
        && cls_token_is (outline, i, cls_token (outline, variable->function->name)->text))
      mark_span (self, cls_span_of_argument (outline, i + 1, variable->parameter));
}

static void
mark_span (ClsSteering *self, ClsSpan span)
{
  const ClsOutline *outline = self->subject->outline;

  for (int i = span.first; !cls_span_is_empty (span) && i <= span.last && i < (int) outline->tokens->len; i++)
    {
      const ClsToken *token = cls_token (outline, i);
      const ClsMacro *macro = cls_outline_find_macro (outline, token->text);

      if (self->steers[i])
        continue;
      if (token->variable != NULL && !self->steers[token->variable->token])
        mark_variable (self, token->variable);
      self->steers[i] = TRUE;
      if (macro != NULL)
        mark_span (self, macro->body);
    }
}

ClsSteering *
cls_steering_new (const ClsSubject *subject)
{
  const ClsOutline *outline = subject->outline;
  ClsSteering *self = g_new (ClsSteering, 1);

  *self = (ClsSteering){ subject, g_new0 (guint8, outline->tokens->len) };
  for (guint i = 0; i < outline->statements->len; i++)
    {
      const ClsStatement *statement = outline->statements->pdata[i];

      if (statement->kind == CLS_STATEMENT_SIMPLE
          && cls_span_reaches (outline, statement->span, CLS_BARRIERS))
        mark_heads (self, statement);
    }
  return self;
}

void
cls_steering_free (ClsSteering *self)
{
  g_free (self->steers);
  g_free (self);
}

static gboolean
may_differ (const ClsSteering *self, const char *code, int at)
{
  g_autoptr (ClsOutline) words = cls_outline_new (code, NULL);

  for (int i = 1; i < words->n_code; i++)
    {
      const ClsVariable *variable =
          cls_outline_find_variable (self->subject->outline, cls_token (words, i)->text, at);

      if (cls_token_is (words, i, "get_global_id get_local_id")
          || (variable != NULL && !self->steers[variable->token]
              && (variable->is_changed
                  || cls_subject_differs_in_group (self->subject,
                                                   (ClsSpan){ variable->token, variable->token }))))
        return TRUE;
    }
  return FALSE;
}

gboolean
cls_steering_is_upset_by (const ClsSteering *self, const ClsCandidate *candidate)
{
  for (guint i = 0; i < candidate->edits->len; i++)
    {
      const ClsEdit *edit = &g_array_index (candidate->edits, ClsEdit, i);

      if (self->steers[edit->token]
          && !cls_subject_differs_in_group (self->subject, (ClsSpan){ edit->token, edit->token })
          && may_differ (self, edit->text, edit->token))
        return TRUE;
    }
  return FALSE;
}
