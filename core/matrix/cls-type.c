#include "cls-type.h"

#include <CL/cl_half.h>
#include <float.h>
#include <math.h>

G_STATIC_ASSERT (LDBL_MANT_DIG >= 64);

#define HALF_MAX 65504

static const struct
{
  const char *name;
  gsize size;
  ClsNumber lowest, highest;
} types[CLS_N_TYPES] = {
  [CLS_TYPE_CHAR] = { "char", 1, G_MININT8, G_MAXINT8 },
  [CLS_TYPE_UCHAR] = { "uchar", 1, 0, G_MAXUINT8 },
  [CLS_TYPE_SHORT] = { "short", 2, G_MININT16, G_MAXINT16 },
  [CLS_TYPE_USHORT] = { "ushort", 2, 0, G_MAXUINT16 },
  [CLS_TYPE_INT] = { "int", 4, G_MININT32, G_MAXINT32 },
  [CLS_TYPE_UINT] = { "uint", 4, 0, G_MAXUINT32 },
  [CLS_TYPE_LONG] = { "long", 8, G_MININT64, G_MAXINT64 },
  [CLS_TYPE_ULONG] = { "ulong", 8, 0, G_MAXUINT64 },
  [CLS_TYPE_HALF] = { "half", 2, -HALF_MAX, HALF_MAX },
  [CLS_TYPE_FLOAT] = { "float", 4, -FLT_MAX, FLT_MAX },
  [CLS_TYPE_DOUBLE] = { "double", 8, -DBL_MAX, DBL_MAX },
};

/* Calls CASE (type, its C type, decode, encode) for each type. Every switch below is made of it, so that
 * each type gets a loop of its own. */
#define FOR_EACH_TYPE(CASE)                                                                                  \
  CASE (CLS_TYPE_CHAR, gint8, AS_IS, SATURATE)                                                               \
  CASE (CLS_TYPE_UCHAR, guint8, AS_IS, SATURATE)                                                             \
  CASE (CLS_TYPE_SHORT, gint16, AS_IS, SATURATE)                                                             \
  CASE (CLS_TYPE_USHORT, guint16, AS_IS, SATURATE)                                                           \
  CASE (CLS_TYPE_INT, gint32, AS_IS, SATURATE)                                                               \
  CASE (CLS_TYPE_UINT, guint32, AS_IS, SATURATE)                                                             \
  CASE (CLS_TYPE_LONG, gint64, AS_IS, SATURATE)                                                              \
  CASE (CLS_TYPE_ULONG, guint64, AS_IS, SATURATE)                                                            \
  CASE (CLS_TYPE_HALF, guint16, FROM_HALF, TO_HALF)                                                          \
  CASE (CLS_TYPE_FLOAT, float, AS_IS, AS_IS)                                                                 \
  CASE (CLS_TYPE_DOUBLE, double, AS_IS, AS_IS)

#define AS_IS(type, Cell, value) (value)
#define FROM_HALF(type, Cell, value) half_to_float (value)
#define TO_HALF(type, Cell, value) cl_half_from_double ((double) (value), CL_HALF_RTE)
#define SATURATE(type, Cell, value)                                                                          \
  ((value) >= (typeof (value)) types[type].highest ? (Cell) types[type].highest                              \
   : (value) > (typeof (value)) types[type].lowest ? (Cell) ROUND (value)                                    \
   : isnan (value)                                 ? (Cell) 0                                                \
                                                   : (Cell) types[type].lowest)
#define ROUND(value) _Generic((value), double : rint, default : rintl) (value)

/* The sign is kept from cl_half_to_float(), which would shift it out of the range of an int. */
static inline float
half_to_float (guint16 bits)
{
  return copysignf (cl_half_to_float (bits & 0x7fff), bits & 0x8000 ? -1 : 1);
}

const char *
cls_type_get_name (ClsType type)
{
  return types[type].name;
}

gboolean
cls_type_from_name (const char *name, ClsType *type)
{
  for (ClsType candidate = 0; candidate < CLS_N_TYPES; candidate++)
    if (g_ascii_strcasecmp (name, types[candidate].name) == 0)
      {
        *type = candidate;
        return TRUE;
      }
  return FALSE;
}

gsize
cls_type_get_size (ClsType type)
{
  return types[type].size;
}

gboolean
cls_type_is_float (ClsType type)
{
  return type >= CLS_TYPE_HALF;
}

gboolean
cls_type_is_signed (ClsType type)
{
  return types[type].lowest < 0;
}

char
cls_type_get_numpy_kind (ClsType type)
{
  return cls_type_is_float (type) ? 'f' : cls_type_is_signed (type) ? 'i' : 'u';
}

ClsNumber
cls_type_get_lowest (ClsType type)
{
  return types[type].lowest;
}

ClsNumber
cls_type_get_highest (ClsType type)
{
  return types[type].highest;
}

#define LOAD(type, Cell, decode, encode)                                                                     \
  case type:                                                                                                 \
    for (gsize i = 0; i < count; i++)                                                                        \
      {                                                                                                      \
        Cell cell;                                                                                           \
        memcpy (&cell, (const char *) elements + i * step * sizeof cell, sizeof cell);                       \
        values[i] = decode (type, Cell, cell);                                                               \
      }                                                                                                      \
    break;

#define STORE(type, Cell, decode, encode)                                                                    \
  case type:                                                                                                 \
    for (gsize i = 0; i < count; i++)                                                                        \
      {                                                                                                      \
        Cell cell = encode (type, Cell, values[i]);                                                          \
        memcpy ((char *) elements + i * step * sizeof cell, &cell, sizeof cell);                             \
      }                                                                                                      \
    break;

#define SWITCH(type, CASE)                                                                                   \
  switch (type)                                                                                              \
    {                                                                                                        \
      FOR_EACH_TYPE (CASE)                                                                                   \
    default:                                                                                                 \
      g_assert_not_reached ();                                                                               \
    }

/* These two run the same loops on one element, under the names that LOAD and STORE expect. */
ClsNumber
cls_type_load (ClsType type, const void *element)
{
  const gsize count = 1, step = 1;
  const void *elements = element;
  ClsNumber values[1];

  SWITCH (type, LOAD);
  return values[0];
}

void
cls_type_store (ClsType type, ClsNumber value, void *element)
{
  const gsize count = 1, step = 1;
  void *elements = element;
  ClsNumber values[1] = { value };

  SWITCH (type, STORE);
}

void
cls_type_load_doubles (ClsType type, const void *elements, gsize step, gsize count, double *values)
{
  SWITCH (type, LOAD);
}

void
cls_type_store_doubles (ClsType type, const double *values, gsize count, void *elements, gsize step)
{
  SWITCH (type, STORE);
}

ClsNumber
cls_type_round (ClsType type, ClsNumber value)
{
  guint64 element;

  cls_type_store (type, value, &element);
  return cls_type_load (type, &element);
}

gboolean
cls_type_holds (ClsType type, ClsNumber value)
{
  if (value >= types[type].lowest && value <= types[type].highest)
    return cls_type_is_float (type) || value == rintl (value);
  return cls_type_is_float (type) && (!isfinite (value) || isfinite (cls_type_round (type, value)));
}
