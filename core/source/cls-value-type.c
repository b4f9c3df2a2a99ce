#include "cls-value-type.h"

static const struct
{
  enum CXTypeKind kind;
  ClsType type;
} scalars[] = {
  { CXType_Char_S, CLS_TYPE_CHAR },   { CXType_SChar, CLS_TYPE_CHAR },  { CXType_Char_U, CLS_TYPE_UCHAR },
  { CXType_UChar, CLS_TYPE_UCHAR },   { CXType_Short, CLS_TYPE_SHORT }, { CXType_UShort, CLS_TYPE_USHORT },
  { CXType_Int, CLS_TYPE_INT },       { CXType_UInt, CLS_TYPE_UINT },   { CXType_Long, CLS_TYPE_LONG },
  { CXType_ULong, CLS_TYPE_ULONG },   { CXType_Half, CLS_TYPE_HALF },   { CXType_Float, CLS_TYPE_FLOAT },
  { CXType_Double, CLS_TYPE_DOUBLE }, { CXType_Bool, CLS_TYPE_UCHAR },
};

const char *
cls_clang_string_keep (ClsProgram *program, CXString string)
{
  const char *text = clang_getCString (string);
  const char *kept = cls_program_keep (program, text != NULL ? text : "");

  clang_disposeString (string);
  return kept;
}

gboolean
cls_clang_type_is_array (CXType type)
{
  return type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray;
}

ClsSpace
cls_clang_type_get_space (CXType type)
{
  static const ClsSpace by_number[] = { CLS_SPACE_PRIVATE,  CLS_SPACE_GLOBAL,  CLS_SPACE_LOCAL,
                                        CLS_SPACE_CONSTANT, CLS_SPACE_PRIVATE, CLS_SPACE_GENERIC };
  unsigned number = type.kind != CXType_Invalid ? clang_getAddressSpace (type) : 0;

  return number < G_N_ELEMENTS (by_number) ? by_number[number] : CLS_SPACE_GENERIC;
}

const char *
cls_space_get_qualifier (ClsSpace space)
{
  static const char *const qualifiers[] = { "__private", "__global", "__local", "__constant", "" };

  return qualifiers[space];
}

CXType
cls_clang_type_get_target (CXType type, ClsSpace *space)
{
  /* A canonical array carries the qualifiers of its elements. */
  gboolean is_array = cls_clang_type_is_array (type);
  CXType target =
      clang_getCanonicalType (is_array ? clang_getArrayElementType (type) : clang_getPointeeType (type));

  *space = cls_clang_type_get_space (is_array ? type : target);
  return target;
}

CXType
cls_clang_type_get_innermost (CXType type)
{
  while (cls_clang_type_is_array (type))
    type = clang_getCanonicalType (clang_getArrayElementType (type));
  return type;
}

static gboolean
find_scalar (CXType type, ClsType *scalar)
{
  if (type.kind == CXType_Enum)
    type = clang_getCanonicalType (clang_getEnumDeclIntegerType (clang_getTypeDeclaration (type)));
  for (gsize i = 0; i < G_N_ELEMENTS (scalars); i++)
    if (scalars[i].kind == type.kind)
      {
        *scalar = scalars[i].type;
        return TRUE;
      }
  return FALSE;
}

static char *
spell_compound (ClsProgram *program, CXType type)
{
  const char *inner;
  ClsSpace space;
  CXType target;

  if (type.kind == CXType_ExtVector)
    {
      inner = cls_clang_type_spell (program, clang_getElementType (type));
      return inner != NULL ? g_strdup_printf ("%s%lld", inner, clang_getNumElements (type)) : NULL;
    }

  target = cls_clang_type_get_target (type, &space);
  inner = cls_clang_type_spell (program, target);
  if (inner == NULL)
    return NULL;
  if (type.kind == CXType_ConstantArray)
    return g_strdup_printf ("__typeof__(%s[%lld])", inner, clang_getArraySize (type));
  return g_strdup_printf ("%s %s%s%s *", inner, clang_isConstQualifiedType (target) ? "const " : "",
                          clang_isVolatileQualifiedType (target) ? "volatile " : "",
                          cls_space_get_qualifier (space));
}

const char *
cls_clang_type_spell (ClsProgram *program, CXType type)
{
  g_autofree char *compound = NULL;
  const char *name;
  ClsType scalar;

  type = clang_getCanonicalType (type);
  switch (type.kind)
    {
    case CXType_Void:
      return "void";
    case CXType_Bool:
      return "bool";
    case CXType_OCLEvent:
      return "event_t";
    case CXType_Record:
      name = cls_clang_string_keep (
          program, clang_getTypeSpelling (clang_getCursorType (clang_getTypeDeclaration (type))));
      return strpbrk (name, "(:") == NULL ? name : NULL;
    case CXType_ExtVector:
    case CXType_ConstantArray:
    case CXType_Pointer:
      compound = spell_compound (program, type);
      return compound != NULL ? cls_program_keep (program, compound) : NULL;
    default:
      return find_scalar (type, &scalar) ? cls_type_get_name (scalar) : NULL;
    }
}

static gboolean holds_pointer (CXType type);

static enum CXVisitorResult
visit_field (CXCursor field, CXClientData data)
{
  gboolean *found = data;

  *found = holds_pointer (clang_getCanonicalType (clang_getCursorType (field)));
  return *found ? CXVisit_Break : CXVisit_Continue;
}

static gboolean
holds_pointer (CXType type)
{
  gboolean found = FALSE;

  type = cls_clang_type_get_innermost (type);
  if (type.kind == CXType_Record)
    clang_Type_visitFields (type, visit_field, &found);
  return found || type.kind == CXType_Pointer;
}

typedef struct
{
  gsize grain;
  gboolean *has_array;
} Grain;

static enum CXVisitorResult
refine_grain (CXCursor field, CXClientData data)
{
  Grain *found = data;
  const gsize own =
      cls_clang_type_get_grain (clang_getCanonicalType (clang_getCursorType (field)), found->has_array);

  found->grain = MIN (found->grain, own);
  return CXVisit_Continue;
}

gsize
cls_clang_type_get_grain (CXType type, gboolean *has_array)
{
  Grain found = { sizeof (guint64), has_array };

  *has_array |= cls_clang_type_is_array (type);
  type = cls_clang_type_get_innermost (type);
  if (type.kind == CXType_ExtVector)
    type = clang_getElementType (type);
  if (type.kind != CXType_Record)
    return MAX (clang_Type_getSizeOf (type), 1);
  clang_Type_visitFields (type, refine_grain, &found);

  /* The fields of a packed struct may lie anywhere. */
  return MIN (found.grain, (gsize) MAX (clang_Type_getAlignOf (type), 1));
}

ClsValueType
cls_clang_type_describe (ClsProgram *program, CXType type)
{
  CXType canonical = clang_getCanonicalType (type);
  gboolean is_vector = canonical.kind == CXType_ExtVector;
  ClsValueType description = {
    .spelling = cls_clang_type_spell (program, canonical),
    .size = MAX (clang_Type_getSizeOf (canonical), 0),
    .lanes = is_vector ? clang_getNumElements (canonical) : 1,
    .holds_pointer = holds_pointer (canonical),
  };

  description.is_numeric =
      find_scalar (is_vector ? clang_getCanonicalType (clang_getElementType (canonical)) : canonical,
                   &description.element);
  if (description.spelling == NULL)
    description.spelling = canonical.kind == CXType_Record
                               ? "struct"
                               : cls_clang_string_keep (program, clang_getTypeSpelling (type));
  return description;
}
