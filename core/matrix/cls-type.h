/* The element types of OpenCL C, as the host holds them. */
#pragma once

#include "cls-error.h"

typedef enum
{
  CLS_TYPE_CHAR,
  CLS_TYPE_UCHAR,
  CLS_TYPE_SHORT,
  CLS_TYPE_USHORT,
  CLS_TYPE_INT,
  CLS_TYPE_UINT,
  CLS_TYPE_LONG,
  CLS_TYPE_ULONG,
  CLS_TYPE_HALF,
  CLS_TYPE_FLOAT,
  CLS_TYPE_DOUBLE,
  CLS_N_TYPES,
} ClsType;

/* Holds every value of every type exactly, 64-bit integers included. */
typedef long double ClsNumber;

const char *cls_type_get_name (ClsType type);
gboolean cls_type_from_name (const char *name, ClsType *type);
gsize cls_type_get_size (ClsType type);
gboolean cls_type_is_float (ClsType type);
gboolean cls_type_is_signed (ClsType type);
char cls_type_get_numpy_kind (ClsType type); /* 'i', 'u' or 'f' */

/* @element need not be aligned. Storing rounds to nearest; integers saturate. */
ClsNumber cls_type_load (ClsType type, const void *element);
void cls_type_store (ClsType type, ClsNumber value, void *element);

/* The same for @count elements that lie @step elements apart, and much faster. */
void cls_type_load_doubles (ClsType type, const void *elements, gsize step, gsize count, double *values);
void cls_type_store_doubles (ClsType type, const double *values, gsize count, void *elements, gsize step);

/* What @value becomes when stored. */
ClsNumber cls_type_round (ClsType type, ClsNumber value);

/* The finite values at the type's two ends. */
ClsNumber cls_type_get_lowest (ClsType type);
ClsNumber cls_type_get_highest (ClsType type);

/* Whether @value can be stored without overflow and, in an integer type, without losing a fraction. */
gboolean cls_type_holds (ClsType type, ClsNumber value);

#define CLS_NUMBER_TEXT_SIZE 48

/* Writes the shortest text that reads back as the same @type, in any locale. Returns @text. */
const char *cls_type_format (ClsType type, ClsNumber value, char text[CLS_NUMBER_TEXT_SIZE]);
