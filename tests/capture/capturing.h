/* Captures the programs of this folder as a user would, with clscope-cli. */
#pragma once

#include "cls-capture.h"
#include "cls-test-shell.h"

/* A folder that holds the programs and their kernels. */
TestFolder *test_folder_new_with_programs (void);

/* Runs `capture -o out @arguments` there, which must end with @status, and opens the outcome. */
ClsCapture *test_capture (const TestFolder *folder, int status, const char *arguments);

/* The first finding of @kind, which must be there. */
const ClsFinding *test_capture_find (const ClsCapture *capture, ClsKind kind);

/* The first finding with @cause, which must be an error. */
const ClsFinding *test_capture_find_cause (const ClsCapture *capture, const char *cause);

void test_capture_assert_notes_at_most (const ClsCapture *capture);

/* The case of the last entry for @kernel. */
ClsCase *test_capture_load_case (const ClsCapture *capture, const char *kernel);

/* @layout is "3x3 in 128x128", or "3x3 in 3x3 column". */
void test_assert_layout (const ClsCase *kase, const char *buffer, const char *layout);
