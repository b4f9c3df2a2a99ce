/* Splits OpenCL C into tokens, without preprocessing it. It needs only the C library, since the capture
 * layer uses it inside other people's programs. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum
{
  CLS_LEXEME_END,
  CLS_LEXEME_NAME,
  CLS_LEXEME_NUMBER,
  CLS_LEXEME_STRING, /* or a character in quotes */
  CLS_LEXEME_PUNCTUATOR,
} ClsLexemeKind;

/* A token as it is written. It points into the text, which must outlive it. */
typedef struct
{
  ClsLexemeKind kind;
  const char *start;
  size_t length;
  int line;
  bool starts_line; /* and so ends any directive before it; true of the end too */
} ClsLexeme;

ClsLexeme cls_lexeme_first (const char *text);
ClsLexeme cls_lexeme_next (const ClsLexeme *self); /* after the end, the end again */

bool cls_lexeme_is (const ClsLexeme *self, const char *text);

/* Whether @self is the # that opens a directive. */
bool cls_lexeme_is_directive (const ClsLexeme *self);
