/* Parses small sources for the tests, with no device. */
#pragma once

#include "cls-tree.h"

/* The source is named "k.cl". @options and @folder may be NULL. */
ClsProgram *test_parse (const char *text, const char *options, const char *folder);

/* The first node whose preprocessed tokens, written without blanks between them, are @tokens. */
const ClsNode *test_find_node (const ClsProgram *program, const char *tokens);
