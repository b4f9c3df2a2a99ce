/* Bytes that the host reads back as a result, though no kernel wrote them. */
#pragma once

#include "cls-review.h"

void cls_check_read_back (ClsReview *review, const ClsEvent *event);

/* At the end: a program that read back only its own data, and never what a kernel computed. */
void cls_check_results_were_read (ClsReview *review);
