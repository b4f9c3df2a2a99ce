/* Finds the OpenCL devices, gives the runner the one used last, and lets the user choose another.
 *
 * Signals:
 *   none-found (const char *advice)   plain text on how to get one */
#pragma once

#include "cls-runner.h"

#include <adwaita.h>

#define CLS_TYPE_DEVICE_CHOOSER (cls_device_chooser_get_type ())
G_DECLARE_FINAL_TYPE (ClsDeviceChooser, cls_device_chooser, CLS, DEVICE_CHOOSER, AdwBin)

/* @wanted, unless NULL, is an index or part of a name, and outranks what was remembered. */
void cls_device_chooser_attach (ClsDeviceChooser *self, ClsRunner *runner, const char *wanted);
