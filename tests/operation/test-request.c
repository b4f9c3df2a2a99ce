/* What a request refuses before anything runs, and the sizes that a device is given. */
#include "cls-tuning.h"

#include "cls-file.h"
#include "cls-test-shell.h"

/* The real default device, to be described as a lesser one. */
static ClsDevice device;

static ClsMatrix *
generate (ClsGenerator generator, ClsType type, gsize rows, gsize columns)
{
  const ClsLayout layout = cls_layout_dense (rows, columns);

  return cls_generate (generator, 1, type, &layout, NULL);
}

static void
assert_refused (const ClsRequest *request, const ClsDevice *on, ClsError code, const char *words)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (cls_request_make_case (request, on, &error));
  g_assert_error (error, CLS_ERROR, (int) code);
  if (strstr (error->message, words) == NULL)
    g_test_fail_printf ("\"%s\" lacks \"%s\"", error->message, words);
}

static void
test_shapes_and_types (void)
{
  g_autoptr (ClsMatrix) wide = generate (CLS_GENERATOR_RANDOM, CLS_TYPE_DOUBLE, 2, 3);
  g_autoptr (ClsMatrix) tall = generate (CLS_GENERATOR_RANDOM, CLS_TYPE_DOUBLE, 20000, 1);
  g_autoptr (ClsMatrix) flat = generate (CLS_GENERATOR_RANDOM, CLS_TYPE_DOUBLE, 1, 20000);
  const struct
  {
    ClsOperationKind operation;
    ClsType type;
    const ClsMatrix *a, *b;
    ClsError code;
    const char *words;
  } rows[] = {
    { CLS_OPERATION_MULTIPLY, CLS_TYPE_FLOAT, wide, wide, CLS_ERROR_INVALID, "B needs 3 rows" },
    { CLS_OPERATION_MULTIPLY, CLS_TYPE_FLOAT, tall, flat, CLS_ERROR_LIMIT, "the result" },
    { CLS_OPERATION_ADD, CLS_TYPE_FLOAT, wide, tall, CLS_ERROR_INVALID, "shapes differ" },
    { CLS_OPERATION_INVERT, CLS_TYPE_FLOAT, wide, NULL, CLS_ERROR_INVALID, "not square" },
    { CLS_OPERATION_INVERT, CLS_TYPE_INT, wide, NULL, CLS_ERROR_INVALID, "float or double" },
    { CLS_OPERATION_REDUCE, CLS_TYPE_HALF, wide, NULL, CLS_ERROR_INVALID, "not in half" },
    { CLS_OPERATION_REDUCE, CLS_TYPE_INT, wide, NULL, CLS_ERROR_INVALID, "A: cell [0, 0]" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++)
    assert_refused (&(ClsRequest){ .operation = rows[i].operation,
                                   .type = rows[i].type,
                                   .operands = { rows[i].a, rows[i].b } },
                    &device, rows[i].code, rows[i].words);
}

static void
test_singular_depends_on_type (void)
{
  g_autoptr (ClsMatrix) ones = generate (CLS_GENERATOR_ONES, CLS_TYPE_DOUBLE, 4, 4);
  g_autoptr (ClsMatrix) hilbert = generate (CLS_GENERATOR_HILBERT, CLS_TYPE_DOUBLE, 8, 8);
  ClsRequest request = { .operation = CLS_OPERATION_INVERT,
                         .type = CLS_TYPE_DOUBLE,
                         .operands = { hilbert } };
  g_autoptr (ClsCase) kase = cls_request_make_case (&request, &device, NULL);

  g_assert_nonnull (kase);
  request.type = CLS_TYPE_FLOAT;
  assert_refused (&request, &device, CLS_ERROR_SINGULAR, "singular to the precision of float");
  request.operands[0] = ones;
  assert_refused (&request, &device, CLS_ERROR_SINGULAR, "singular");
}

static void
test_lesser_devices (void)
{
  g_autoptr (ClsMatrix) a = generate (CLS_GENERATOR_RANDOM, CLS_TYPE_DOUBLE, 100, 100);
  ClsRequest request = { .operation = CLS_OPERATION_REDUCE, .type = CLS_TYPE_DOUBLE, .operands = { a } };
  ClsDevice lesser = device;

  lesser.has_doubles = FALSE;
  assert_refused (&request, &lesser, CLS_ERROR_UNSUPPORTED, "no double precision");
  g_assert_cmpint (cls_request_suggest_type (&request, &lesser), ==, CLS_TYPE_FLOAT);

  lesser = device;
  lesser.global_memory = 50000;
  assert_refused (&request, &lesser, CLS_ERROR_LIMIT, "device memory");

  lesser = device;
  lesser.extensions = "cl_khr_fp64";
  request.variant = cls_operation_find_variant (cls_operation_get (CLS_OPERATION_REDUCE), "atomic", NULL);
  assert_refused (&request, &lesser, CLS_ERROR_UNSUPPORTED, "64-bit atomics");
}

static void
test_suggested_type (void)
{
  const struct
  {
    ClsOperationKind operation;
    ClsType given;
    double cell;
    ClsType suggested;
  } rows[] = {
    { CLS_OPERATION_MULTIPLY, CLS_TYPE_LONG, 46340, CLS_TYPE_INT },
    { CLS_OPERATION_MULTIPLY, CLS_TYPE_INT, 46341, CLS_TYPE_DOUBLE },
    { CLS_OPERATION_INVERT, CLS_TYPE_INT, 2, CLS_TYPE_DOUBLE },
    { CLS_OPERATION_ADD, CLS_TYPE_HALF, 2, CLS_TYPE_FLOAT },
    { CLS_OPERATION_REDUCE, CLS_TYPE_DOUBLE, 2, CLS_TYPE_DOUBLE },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      g_autoptr (ClsMatrix) a = cls_matrix_new_from_doubles (rows[i].given, 1, 1, &rows[i].cell);
      const ClsRequest request = { .operation = rows[i].operation, .operands = { a, a } };

      g_assert_cmpint (cls_request_suggest_type (&request, &device), ==, rows[i].suggested);
    }
}

static void
assert_shipped_sizes_fit (const ClsDevice *on)
{
  for (ClsOperationKind kind = 0; kind < CLS_N_OPERATIONS; kind++)
    for (ClsType type = 0; type < CLS_N_TYPES; type++)
      if (cls_tuning_applies (kind) && cls_operation_takes_type (cls_operation_get (kind), type))
        {
          const ClsTuning shipped = cls_tuning_get_shipped (kind, type, on);

          if (!cls_tuning_is_valid (&shipped, kind, type, on))
            g_test_fail_printf ("%s in %s, vector width %u, groups of %zu", cls_operation_get (kind)->name,
                                cls_type_get_name (type), on->float_vector_width, on->max_group_size);
        }
}

static void
test_shipped_sizes_fit (void)
{
  ClsDevice other = device;

  other.local_memory = 32768; /* the least that OpenCL allows */
  other.kind = CLS_DEVICE_CPU;
  for (other.float_vector_width = 1; other.float_vector_width <= 16; other.float_vector_width *= 2)
    assert_shipped_sizes_fit (&other);

  other.kind = CLS_DEVICE_GPU;
  for (other.max_group_size = 64; other.max_group_size <= 1024; other.max_group_size *= 2)
    assert_shipped_sizes_fit (&other);
  other.vendor = "NVIDIA Corporation";
  assert_shipped_sizes_fit (&other);
}

static void
assert_recalled (ClsType type, const ClsTuning *expected)
{
  const ClsTuning recalled = cls_tuning_recall (CLS_OPERATION_REDUCE, type, &device);

  g_assert_cmpmem (&recalled, sizeof recalled, expected, sizeof *expected);
}

static void
test_sizes_are_remembered (void)
{
  const ClsTuning shipped = cls_tuning_get_shipped (CLS_OPERATION_REDUCE, CLS_TYPE_FLOAT, &device);
  const ClsTuning for_int = cls_tuning_get_shipped (CLS_OPERATION_REDUCE, CLS_TYPE_INT, &device);
  g_autoptr (ClsMatrix) a = generate (CLS_GENERATOR_ONES, CLS_TYPE_FLOAT, 9, 9);
  g_autofree char *path = cls_tuning_dup_path ();
  ClsTuning found = shipped;

  found.block_vectors = 3;
  g_assert_true (cls_tuning_remember (&found, CLS_OPERATION_REDUCE, CLS_TYPE_FLOAT, &device, NULL));
  assert_recalled (CLS_TYPE_FLOAT, &found);
  assert_recalled (CLS_TYPE_INT, &for_int);

  const ClsRequest request = { .operation = CLS_OPERATION_REDUCE, .type = CLS_TYPE_FLOAT, .operands = { a } };
  g_autoptr (ClsCase) kase = cls_request_make_case (&request, &device, NULL);

  g_assert_nonnull (strstr (cls_case_get_launch (kase, 0)->options, "-DBLOCK_VECTORS=3"));

  found.vector = 5;
  g_assert_true (cls_tuning_remember (&found, CLS_OPERATION_REDUCE, CLS_TYPE_FLOAT, &device, NULL));
  assert_recalled (CLS_TYPE_FLOAT, &shipped);

  g_assert_true (cls_file_write_text (path, "[broken", NULL));
  assert_recalled (CLS_TYPE_FLOAT, &shipped);
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TestFolder) settings = test_folder_new ();
  const ClsDevice *found;

  /* Other tests must not meet the sizes that these remember. */
  g_setenv ("XDG_CONFIG_HOME", settings, TRUE);
  found = cls_device_choose (NULL, &error);
  g_assert_no_error (error);
  device = *found;

  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/request/refuses-shapes-and-types", test_shapes_and_types);
  g_test_add_func ("/request/singular-depends-on-the-type", test_singular_depends_on_type);
  g_test_add_func ("/request/says-what-a-device-lacks", test_lesser_devices);
  g_test_add_func ("/request/suggests-a-type-that-holds-the-result", test_suggested_type);
  g_test_add_func ("/tuning/shipped-sizes-fit-every-kind-of-device", test_shipped_sizes_fit);
  g_test_add_func ("/tuning/is-remembered-unless-broken", test_sizes_are_remembered);
  return g_test_run ();
}
