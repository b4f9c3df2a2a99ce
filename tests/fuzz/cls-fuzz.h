/* What the libFuzzer targets share. Besides not crashing, a parser must explain each refusal, and what it
 * accepts must survive being written and read again. */
#pragma once

#include "cls-matrix-file.h"

int LLVMFuzzerTestOneInput (const guint8 *data, size_t size);

void fuzz_check_error (const GError *error);

/* Reads @prefix and @data as a matrix file. The size of @data picks the options. */
void fuzz_matrix (const char *prefix, const guint8 *data, gsize size);
