/* clscope-worker: the process in which OpenCL runs, so that a kernel can hang or crash nothing else.
 * Its one argument, if any, is the folder to which it is confined. */
#include "cls-confinement.h"
#include "cls-server.h"

#include <stdio.h>

int
main (int argc, char **argv)
{
  int status;

  if (argc > 1 && !cls_confinement_enter (argv[1]))
    {
      perror ("clscope-worker cannot confine itself");
      return 2;
    }
  status = cls_server_run ();
  fputs ("clscope-worker is started by clscope and clscope-cli, not by hand.\n", stderr);
  return status;
}
