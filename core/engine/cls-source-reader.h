/* Reads a case's source the way the device's own compiler would, and remembers the result. */
#pragma once

#include "cls-context.h"

/* OpenCL C 1.2 comes first. The others are for a source that is not that, and yet builds. */
typedef enum
{
  CLS_READING_1_2,
  CLS_READING_3_0,
  CLS_READING_GENERIC,
  CLS_READING_LENIENT, /* 1.2, without the functions that clang cannot read */
  CLS_N_READINGS,
} ClsReading;

/* What has been read for one device. Its contexts share it, so a plain and a traced run parse once. */
ClsSourceCache *cls_source_cache_new (void);
void cls_source_cache_free (ClsSourceCache *self);

/* Forgets the programs, once many have piled up. */
void cls_source_cache_trim (ClsSourceCache *self);

/* For a build that stopped at CLS_MACRO_MISMATCH. Returns whether reading the source again may now help. */
gboolean cls_source_cache_distrust_macros (ClsSourceCache *self);

ClsProgram *cls_source_read (ClsContext *context, const ClsCase *kase, guint source, const char *options,
                             ClsReading reading, GError **error);
