/* The protocol between the engine and its worker: a small remote OpenCL. A message is a ClsWireHeader and a
 * serialised GVariant, on a socket. Bulk data goes through shared memory. A request that has no reply may
 * still fail, and the next reply reports the first such failure. */
#pragma once

#include <glib.h>

#define CLS_WORKER_SOCKET_FD 3
#define CLS_WORKER_SHARED_FD 4
#define CLS_WORKER_SHARED_SIZE ((gsize) 8 << 20)

typedef enum
{
  CLS_WORKER_LIST_DEVICES,
  CLS_WORKER_DIAGNOSE_LOADER,
  CLS_WORKER_OPEN_DEVICE,
  CLS_WORKER_BUILD,
  CLS_WORKER_FORGET_PROGRAM,
  CLS_WORKER_ALLOCATE,
  CLS_WORKER_RELEASE_BUFFERS,
  CLS_WORKER_FILL,
  CLS_WORKER_WRITE_INLINE,
  CLS_WORKER_WRITE,
  CLS_WORKER_READ,
  CLS_WORKER_LAUNCH,
  CLS_WORKER_FINISH,
  CLS_N_WORKER_REQUESTS,
} ClsWorkerRequest;

typedef struct
{
  guint32 request;
  guint32 size;
} ClsWireHeader;

typedef enum
{
  CLS_WIRE_BUFFER, /* the numbers: offset and size of a sub-buffer, or zeros */
  CLS_WIRE_NULL,
  CLS_WIRE_VALUE,   /* in the bytes */
  CLS_WIRE_LOCAL,   /* the first number: its size */
  CLS_WIRE_IMAGE,   /* a copy of a buffer; the numbers: width, height, ClsType */
  CLS_WIRE_SAMPLER, /* the first number: CLK_ flags as OpenCL C spells them */
} ClsWireKind;

/* Kind, buffer, three numbers, bytes. */
#define CLS_WIRE_ARGUMENT "(uutttay)"

/* Kind; name, vendor, platform, version, language version, driver version, extensions; compute units,
 * address bits, vector width; group size and three item sizes; four memory sizes; the size of all arguments;
 * doubles, images, uneven groups; what confinement leaves open. */
#define CLS_WIRE_DEVICE "(usssssssuuutttttttttbbbs)"

/* Every reply: an OpenCL status, the call that gave it, the launches since the last FINISH before it,
 * and the request's own result. */
#define CLS_WIRE_REPLY "(isuv)"

static const struct
{
  const char *type;
  gboolean has_reply;
} cls_worker_requests[CLS_N_WORKER_REQUESTS] = {
  [CLS_WORKER_LIST_DEVICES] = { "()", TRUE },    /* gives an array of devices */
  [CLS_WORKER_DIAGNOSE_LOADER] = { "()", TRUE }, /* gives text: why there are none */
  /* Its platform and name; how many of that name come before it; whether to tune builds to sizes. */
  [CLS_WORKER_OPEN_DEVICE] = { "(ssub)", TRUE },
  [CLS_WORKER_BUILD] = { "(uayay)", TRUE }, /* program, source, options; gives success and the log */
  [CLS_WORKER_FORGET_PROGRAM] = { "(u)", FALSE },
  [CLS_WORKER_ALLOCATE] = { "(ut)", FALSE }, /* buffer, size */
  [CLS_WORKER_RELEASE_BUFFERS] = { "()", FALSE },
  [CLS_WORKER_FILL] = { "(uttt)", FALSE },         /* buffer, offset, size, a pattern of 8 bytes */
  [CLS_WORKER_WRITE_INLINE] = { "(utay)", FALSE }, /* buffer, offset, bytes */
  [CLS_WORKER_WRITE] = { "(utt)", TRUE },          /* buffer, offset, size; from shared memory */
  [CLS_WORKER_READ] = { "(utt)", TRUE },           /* the same; into shared memory */
  /* Program, kernel; global, local, offset; arguments. */
  [CLS_WORKER_LAUNCH] = { "(usatatata" CLS_WIRE_ARGUMENT ")", FALSE },
  [CLS_WORKER_FINISH] = { "()", TRUE }, /* gives the seconds of each launch since the last one */
};
