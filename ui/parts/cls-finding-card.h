/* A finding in words: what was seen or why, where, and the change that mends it. */
#pragma once

#include "cls-finding.h"

#include <gtk/gtk.h>

/* A vertical GtkBox, to which more may be appended. */
GtkWidget *cls_finding_card_new (const ClsFinding *finding);

/* What was seen and its line of source, cut to fit a thumbnail. */
GtkWidget *cls_finding_card_new_brief (const ClsFinding *finding);
