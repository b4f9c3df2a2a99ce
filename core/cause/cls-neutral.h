/* The value that leaves a kernel's running result unchanged: 0 for a sum, 1 for a product, the type's limit
 * for a minimum. These give it as OpenCL C, or NULL where the kernel does not show which it is. */
#pragma once

#include "cls-inquiry.h"

/* What @variable has to start from. */
const char *cls_inquiry_find_start (const ClsInquiry *self, const ClsSubject *subject,
                                    const ClsVariable *variable, ClsType type);

/* What may stand for a cell of @variable that lies beyond the data. */
const char *cls_inquiry_find_filler (const ClsInquiry *self, const ClsSubject *subject,
                                     const ClsVariable *variable, ClsType type);

/* What leaves the expected operation unchanged. Never NULL. */
const char *cls_inquiry_get_neutral (const ClsInquiry *self, ClsType type);

/* The greatest or least value of @type. */
const char *cls_spell_limit (ClsType type, gboolean is_greatest);

/* Whether keeping @chosen where @test holds takes a minimum or a maximum: CLS_BUILTIN_MIN, CLS_BUILTIN_MAX or
 * else CLS_BUILTIN_OTHER. */
ClsBuiltinKind cls_node_read_extreme (const ClsNode *test, const ClsNode *chosen);

/* Makes the host fill the buffer @index with @start before the launch, and says so in the fix. */
void cls_candidate_fill_buffer (ClsCandidate *candidate, guint index, const char *start);
