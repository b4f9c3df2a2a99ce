/* Coincidental correctness: some data lets a wrong change come out right. A minimum or maximum rests on one
 * cell, and among ones or zeros any cell is as good as another. */
#pragma once

#include "cls-inquiry.h"

/* Whether @kase, which came out right, goes wrong on data that is more telling. */
gboolean cls_inquiry_is_coincidence (const ClsInquiry *self, const ClsCase *kase,
                                     const ClsRunOptions *options);
