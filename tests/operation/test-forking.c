/* Starting a process while another thread is inside OpenBLAS must not hang. */
#include "cls-blas.h"

#include <cblas.h>
#include <sys/wait.h>
#include <unistd.h>

#define SIDE 256
#define N_FORKS 100

static int is_multiplying, is_over;

static gpointer
multiply (G_GNUC_UNUSED gpointer data)
{
  g_autofree double *a = g_new0 (double, SIDE *SIDE), *c = g_new0 (double, SIDE *SIDE);

  while (!g_atomic_int_get (&is_over))
    {
      {
        CLS_HOLD_BLAS;

        g_atomic_int_set (&is_multiplying, TRUE);
        cblas_dgemm (CblasRowMajor, CblasNoTrans, CblasNoTrans, SIDE, SIDE, SIDE, 1, a, SIDE, a, SIDE, 0, c,
                     SIDE);
        g_atomic_int_set (&is_multiplying, FALSE);
      }
      g_usleep (500);
    }
  return NULL;
}

/* The child sees memory as it was at the fork, and so can tell whether that waited. */
static void
test_fork_waits (void)
{
  GThread *thread = g_thread_new ("multiplying", multiply, NULL);

  for (int i = 0; i < N_FORKS; i++)
    {
      int status = -1;
      pid_t child;

      while (!g_atomic_int_get (&is_multiplying))
        g_thread_yield ();
      if ((child = fork ()) == 0)
        _exit (is_multiplying);
      waitpid (child, &status, 0);
      g_assert_cmpint (status, ==, 0);
    }
  g_atomic_int_set (&is_over, TRUE);
  g_thread_join (thread);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/blas/fork-waits-for-a-call", test_fork_waits);
  return g_test_run ();
}
