/* Why there is no OpenCL device. The loader drops a broken driver without a word, so this repeats its
 * search step by step. It loads drivers, and so belongs in the worker. */
#pragma once

#include <glib.h>

/* Several lines: the loader, each driver file and what became of it, and what to install. */
char *cls_loader_diagnosis (void);
