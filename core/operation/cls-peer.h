/* The libraries that the variants are timed against. Each runs in a process of its own, clscope-peer, where
 * it starts from a clean environment and can be stopped. */
#pragma once

#include "cls-workload.h"

typedef struct
{
  const char *name, *title;
  guint operations; /* a bit for each ClsOperationKind */
} ClsPeer;

enum
{
  CLS_PEER_OPENBLAS,
  CLS_PEER_CLBLAST,
  CLS_N_PEERS,
};

extern const ClsPeer cls_peers[CLS_N_PEERS];

/* Returns the result, and gives the best time and the library's description of itself. Fails with
 * CLS_ERROR_TIMEOUT after @timeout seconds. Where the library is missing, the error says so. */
ClsMatrix *cls_peer_run (const ClsPeer *self, const ClsWorkload *workload, const ClsDevice *device,
                         guint timeout, double *seconds, char **description, GCancellable *cancellable,
                         GError **error);
