/* Holds the tracer against an independent interpreter, on seeded random kernels. `-m slow` tries more. */
#include "cls-random-kernel.h"
#include "cls-test-check.h"

#define KERNELS_IN_A_BUILD 6
#define LAUNCHES_OF_A_KERNEL 10

typedef struct
{
  guint sound, diverging, overrunning, racing, reading_unset;
} Census;

static gboolean
agrees (const ClsReport *report, const RandomVerdict *verdict)
{
  gsize size;
  const void *results = g_bytes_get_data (cls_matrix_get_bytes (report->run->buffers[0].after), &size);

  if (cls_run_find_failure (report->run) >= 0 || test_find (report, CLS_KIND_UNTRACED) != NULL
      || verdict->diverges != (test_find (report, CLS_KIND_BARRIER_DIVERGENCE) != NULL)
      || verdict->overruns != (test_find (report, CLS_KIND_OUT_OF_BOUNDS) != NULL))
    return FALSE;
  if (verdict->diverges || verdict->races)
    return verdict->diverges || test_find (report, CLS_KIND_RACE) != NULL;
  return test_find (report, CLS_KIND_RACE) == NULL
         && verdict->reads_unset == (test_find (report, CLS_KIND_UNINITIALIZED_READ) != NULL)
         && (verdict->reads_unset || memcmp (results, verdict->results, size) == 0);
}

static void
try_kernel (const char *source, guint32 seed, Census *census)
{
  g_autoptr (RandomKernel) kernel = random_kernel_new (seed);

  for (int n = 0; n < LAUNCHES_OF_A_KERNEL; n++)
    {
      g_autofree char *sections = g_strdup_printf (
          "[buffer results]\ntype = uint\nshape = 16\n[buffer cells]\ntype = uint\nshape = 16\ndata = zeros\n"
          "[launch run]\nsource = k.cl\nkernel = k%u\nglobal = 16\nlocal = 8\nargs = results, cells, int "
          "%d\n",
          seed, n);
      g_autoptr (ClsCase) kase = test_case_new (source, sections);
      g_autoptr (ClsReport) report = test_check (kase, &(ClsRunOptions){ .hasty = TRUE });
      g_autofree char *text = cls_report_to_text (report, FALSE);
      RandomVerdict verdict = random_kernel_interpret (kernel, n);

      if (!agrees (report, &verdict))
        {
          g_test_message ("seed %u, n = %d: diverges %d, overruns %d, races %d, reads unset %d, but:\n%s",
                          seed, n, verdict.diverges, verdict.overruns, verdict.races, verdict.reads_unset,
                          text);
          g_test_fail ();
        }
      census->sound += report->findings->len == 0;
      census->diverging += verdict.diverges;
      census->overrunning += verdict.overruns;
      census->racing += verdict.races && !verdict.diverges;
      census->reading_unset += verdict.reads_unset && !verdict.races && !verdict.diverges;
    }
}

static void
test_agrees_with_interpreter (void)
{
  guint32 n_seeds = KERNELS_IN_A_BUILD * (g_test_slow () ? 20 : 3);
  Census census = { 0 };

  for (guint32 first = 1; first <= n_seeds; first += KERNELS_IN_A_BUILD)
    {
      g_autoptr (GString) source = g_string_new (NULL);

      for (guint32 seed = first; seed < first + KERNELS_IN_A_BUILD; seed++)
        {
          g_autoptr (RandomKernel) kernel = random_kernel_new (seed);

          random_kernel_print (kernel, source);
        }
      for (guint32 seed = first; seed < first + KERNELS_IN_A_BUILD; seed++)
        try_kernel (source->str, seed, &census);
    }

  g_test_message ("launches: %u sound, %u diverging, %u overrunning, %u racing, %u reading unset cells",
                  census.sound, census.diverging, census.overrunning, census.racing, census.reading_unset);
  g_assert_cmpuint (MIN (MIN (census.sound, census.diverging), MIN (census.overrunning, census.racing)), >,
                    0);
  g_assert_cmpuint (census.reading_unset, >, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/random/agrees-with-an-interpreter", test_agrees_with_interpreter);
  return g_test_run ();
}
