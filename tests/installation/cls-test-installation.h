#pragma once

#include "cls-test-shell.h"

/* Installs the build into a temporary folder, moves it within that, and points the environment at where
 * it now lies: PATH, PKG_CONFIG_PATH, LD_LIBRARY_PATH, and PREFIX for the tests' own commands. */
TestFolder *test_installation_new (void);
