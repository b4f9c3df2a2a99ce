/* Whole files in and out. Errors name the path. */
#pragma once

#include "cls-error.h"

#include <stdio.h>

/* Refuses a pipe or a device, which could keep a reader waiting, or reading, for ever. */
gboolean cls_file_check_regular (const char *path, GError **error);

/* The absolute path, with links resolved if it exists. */
char *cls_file_resolve (const char *path);

/* Lends what follows @folder in @path: "" for the folder itself, NULL for what lies outside. Both are
 * absolute and canonical. */
const char *cls_path_get_within (const char *path, const char *folder);

/* Reads a regular file of at most @limit bytes. A NUL follows the data. */
GBytes *cls_file_read (const char *path, gsize limit, GError **error);

/* The same, decoded as by cls_text_decode(). */
char *cls_file_read_text (const char *path, gsize limit, GError **error);

/* Prints a file's contents. It need not check its writes: the stream remembers a failure. */
typedef gboolean (*ClsFileWriter) (FILE *stream, gconstpointer user_data, GError **error);

/* These replace @path in one step, so that a full disk or a kill leaves the old file whole. They keep
 * its permissions and follow a symbolic link. A device or a pipe is written to directly. */
gboolean cls_file_write_with (const char *path, ClsFileWriter writer, gconstpointer user_data,
                              GError **error);
gboolean cls_file_write (const char *path, const void *data, gsize size, GError **error);
gboolean cls_file_write_text (const char *path, const char *text, GError **error);

/* "name.npy" for @number 1, then "name-2.npy". */
char *cls_file_number_name (const char *stem, guint number, const char *ending);

/* The first such name in @folder that is free, or whose file holds @bytes already. Writing there loses
 * nothing. */
char *cls_file_find_name (const char *folder, const char *stem, const char *ending, GBytes *bytes);

/* Whether both name one regular file, by whatever links. @a may be "-", for standard input. */
gboolean cls_file_is_same (const char *a, const char *b);

/* Puts a stand-in in the place of each standard stream that is closed, so that no file of ours gets its
 * number and is taken for it. Writing to a stand-in fails, as it did before. */
void cls_reserve_standard_streams (void);

/* Sets @error to "cannot @verb @path: " and what errno says. Returns FALSE. */
gboolean cls_file_fail (GError **error, const char *verb, const char *path);
