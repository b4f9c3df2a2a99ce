/* The capture layer lives inside the user's program, so it uses nothing but the C library, prints nothing,
 * and gives up recording rather than disturb a call. It never holds its lock while it calls the driver,
 * whose callbacks may call it in turn. */
#pragma once

#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS

#include "cls-layer-calls.h"
#include "cls-recording-format.h"

#include <CL/cl_icd.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* Where calls go on to: the next layer, or the loader. */
extern cl_icd_dispatch cls_next;

#define CLS_DECLARE_HOOK(result, name, ...) result cls_hook_##name (__VA_ARGS__);
CLS_RECORDED_CALLS (CLS_DECLARE_HOOK)

static inline void
cls_free_indirect (void *pointer)
{
  free (*(void **) pointer);
}
#define CLS_AUTOFREE __attribute__ ((cleanup (cls_free_indirect)))

/* The log */

/* A handle as the log's "%jx" takes it. */
#define CLS_ID(handle) ((uintmax_t) (uintptr_t) (handle))

typedef struct
{
  char text[CLS_HASH_LENGTH + 1];
} ClsHash;

/* Starts this process's log if need be. NULL where nothing is being recorded, or no longer. */
ClsRecordingState *cls_log_get_state (void);

/* Adds a record, which survives whatever happens to the process next. */
void cls_log (const char *format, ...) __attribute__ ((format (printf, 1, 2)));

/* Records @status if it is a failure, and returns it. */
cl_int cls_log_status (const char *function, cl_int status);

/* @text, which may be NULL, as a field. */
char *cls_log_escape (const char *text);

/* Keeps @data unless the recording has it already. The hash is "-" where it cannot. */
ClsHash cls_log_store (const void *data, size_t size);

void cls_log_name_device (const char *name);

uint64_t cls_hash_add (uint64_t hash, const void *data, size_t size);

/* What is known of the program's objects */

typedef enum
{
  CLS_OBJECT_BUFFER,
  CLS_OBJECT_PROGRAM,
  CLS_OBJECT_KERNEL,
  CLS_OBJECT_FAMILY,
} ClsObjectKind;

typedef struct ClsLayerBuffer ClsLayerBuffer;
struct ClsLayerBuffer
{
  size_t size;
  cl_mem_flags flags;
  ClsLayerBuffer *root; /* a sub-buffer's parent, else itself */
  size_t offset;        /* in @root */
  uint64_t serial;      /* tells it from an earlier buffer with the same handle */
  _Atomic int references;

  /* The rest is kept by cls-layer-changes.c. Of a root: the bytes that a replay would not know. */
  size_t changed_start, changed_end;
  bool is_shared;
  uint64_t n_unseen; /* the program's unseen commands, when those were last allowed for */

  cl_command_queue last_queue;
  uint64_t n_waits; /* the program's, at its last use */
};

typedef struct
{
  cl_mem buffer;     /* or NULL */
  uint64_t recorded; /* a hash of the value that the log has for it, or 0 */
} ClsLayerArgument;

typedef struct
{
  uint64_t identity; /* a hash of its name, source and options */
  bool is_wanted;
  cl_uint n_parameters;
  ClsLayerArgument arguments[];
} ClsLayerKernel;

/* Both lend a block that lasts until its key is made again, or give NULL. A new block is zeroed. */
void *cls_object_make (ClsObjectKind kind, uintmax_t key, size_t size);
void *cls_object_find (ClsObjectKind kind, uintmax_t key);

/* The same for a key that is never made again, and that several threads may ask for at once. */
void *cls_object_ensure (ClsObjectKind kind, uintmax_t key, size_t size);

/* NULL where @handle is no buffer that the program still holds. */
ClsLayerBuffer *cls_find_buffer (cl_mem handle);

/* For a memory object, or NULL, that is no recorded buffer and may have got the handle of one that is gone.
 */
void cls_note_foreign_memory (cl_mem handle);

/* What changes in the buffers. The check replays launches and plain copies, and needs the contents of all
 * else. */

/* Bytes of a buffer that were written in a way that no replay repeats. */
void cls_note_change (cl_mem handle, size_t offset, size_t size);
void cls_note_copy (cl_mem from, cl_mem to, size_t to_offset, size_t size);

/* From now on, anything may write it at any time. */
void cls_note_shared (cl_mem handle);
void cls_note_unseen_commands (const char *function);

/* Gives the changed bytes of @buffer, or with @wants_all all of them, and counts them as recorded. Returns
 * their number. */
size_t cls_take_changes (ClsLayerBuffer *buffer, bool wants_all, size_t *offset);

/* A command is about to use a buffer. A call waited, or made a queue wait. */
void cls_note_use (cl_command_queue queue, cl_mem handle, cl_uint n_events);
void cls_note_wait (void);

/* Snapshots */

/* A launch's wait list, with what its snapshots add to it. */
typedef struct
{
  cl_command_queue queue;
  uint64_t number;
  cl_uint n_events;
  const cl_event *events;
  struct ClsGate *gate; /* or NULL */
} ClsLayerLaunch;

/* Enqueues a read of part of a buffer, to be recorded as what the launch found there. */
void cls_snapshot_take (ClsLayerLaunch *launch, cl_mem handle, size_t offset, size_t size);

/* Returns an event that completes once the launch's snapshots are on disk, for the caller to release; or
 * NULL. */
cl_event cls_snapshots_close (ClsLayerLaunch *launch);

/* Records the files that @source includes, wherever a build with @options would find them. */
void cls_record_includes (cl_program program, const char *source, const char *options);
