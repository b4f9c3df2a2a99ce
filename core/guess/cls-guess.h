/* A first case for a bare kernel, guessed from its parameters and the shape of its indexes. Guessing runs
 * nothing. Sides that the kernel keeps apart get different lengths, since square matrices hide stride bugs.
 */
#pragma once

#include "cls-case.h"
#include "cls-program.h"

/* A case with @base's title, folder and sources, and one launch of a kernel in @program, which was read
 * from source 0. That is @kernel_name, or where that is NULL or absent the last kernel. Where @program has
 * no kernel, the launch has no arguments, so that a run reports the reason. */
ClsCase *cls_guess_case (const ClsCase *base, const ClsProgram *program, const char *kernel_name);

/* Whether @launch names a kernel of @program and has an argument of the right kind for each parameter. */
gboolean cls_guess_still_fits (const ClsLaunch *launch, const ClsProgram *program);
