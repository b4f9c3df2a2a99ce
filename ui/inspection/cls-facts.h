/* Facts about a run that take another pass on the device, and are fetched only when a view wants them.
 * The latest of each kind is kept.
 *
 * Signals:
 *   fetched (guint fact)       one has arrived, or has failed
 *   failed (const char *text) */
#pragma once

#include "cls-report.h"

typedef enum
{
  CLS_FACT_STEP,     /* a ClsRun that stops after the launch */
  CLS_FACT_FAULTS,   /* a GPtrArray of ClsMarks */
  CLS_FACT_FORMULAS, /* a GPtrArray of ClsFormula */
  CLS_FACT_COUNTS,   /* a ClsCounts */
  CLS_FACT_PROFILE,  /* a ClsProfile */
  CLS_N_FACTS,
} ClsFact;

#define CLS_TYPE_FACTS (cls_facts_get_type ())
G_DECLARE_FINAL_TYPE (ClsFacts, cls_facts, CLS, FACTS, GObject)

ClsFacts *cls_facts_new (void);

/* Lends the fact for @launch, which may be CLS_EVERY_LAUNCH, or fetches it and gives NULL meanwhile.
 * One that has failed is not tried again. */
gpointer cls_facts_want (ClsFacts *self, ClsFact fact, int launch, ClsEngine *engine,
                         const ClsReport *report);

/* Lends what is kept, or gives NULL. @launch, unless NULL, tells which launch it is for. */
gpointer cls_facts_get (ClsFacts *self, ClsFact fact, guint *launch);

/* Drops what is kept, and will not keep what is on its way. Returns whether anything was kept. */
gboolean cls_facts_forget (ClsFacts *self, ClsFact fact);

void cls_facts_cancel (ClsFacts *self);
gboolean cls_facts_is_on_its_way (ClsFacts *self, ClsFact fact);
