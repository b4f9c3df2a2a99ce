/* The value that leaves a computation unchanged: 0 for a sum, 1 for a product, the greatest for a minimum.
 * Both functions give OpenCL C, or NULL where neither the kernel nor the expectation shows it. */
#pragma once

#include "cls-inquiry.h"

/* What @variable has to start from, by how the kernel builds on it. */
const char *cls_inquiry_find_start (const ClsInquiry *self, const ClsSubject *subject,
                                    const ClsVariable *variable, ClsType type);

/* What can stand in for a cell of @variable that is not there, by what its cells go into. */
const char *cls_inquiry_find_filler (const ClsInquiry *self, const ClsSubject *subject,
                                     const ClsVariable *variable, ClsType type);
