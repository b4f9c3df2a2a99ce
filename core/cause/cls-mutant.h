/* A mutant is a candidate whose edits each put one whole expression in the place of another. Hundreds of them
 * share one build (search/cls-schema.h), so a rule may propose every one that is plausible. */
#pragma once

#include "cls-inquiry.h"

/* Whether @node is in the launch's own file, and is read as a value where the compiler needs no constant. */
gboolean cls_subject_may_mutate (const ClsSubject *subject, const ClsNode *node);

/* Whether @node may be mutated, and is a size, an index, or one of @calls for some @dimension. */
gboolean cls_subject_has_size_at (const ClsSubject *subject, const ClsNode *node);
gboolean cls_subject_has_index_at (const ClsSubject *subject, const ClsNode *node);
gboolean cls_subject_has_call_at (const ClsSubject *subject, const ClsNode *node, guint calls,
                                  guint *dimension);

/* Adds an edit that writes @text for @node. */
void cls_candidate_mutate (ClsCandidate *self, const ClsNode *node, const char *text);

/* The expression that one of @mutant's own edits replaces. */
const ClsNode *cls_mutant_find_node (const ClsCandidate *mutant, const ClsTextEdit *edit);

/* Proposes a mutant of that one edit, with its fix but no reason yet. */
ClsCandidate *cls_propose_mutant (ClsInquiry *inquiry, const ClsSubject *subject, const ClsRule *rule,
                                  const ClsNode *node, const char *text);

/* Proposes to exchange two operands, if each can be seen from the other's place. */
void cls_propose_exchange (ClsInquiry *inquiry, const ClsSubject *subject, const ClsRule *rule,
                           const ClsNode *first, const ClsNode *second);

/* A mistake in the code for one dimension is often copied to the next. This proposes each mutant from place
 * @first on together with those nearby that do the same operation to an expression of the same shape. */
void cls_propose_pairs (ClsInquiry *inquiry, guint first);
