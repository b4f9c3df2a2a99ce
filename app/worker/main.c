/* clscope-worker: the process in which OpenCL runs, so that a kernel can hang or crash nothing else. */
#include "worker/cls-server.h"

#include <stdio.h>

int
main (void)
{
  int status = cls_server_run ();

  fputs ("clscope-worker is started by clscope and clscope-cli, not by hand.\n", stderr);
  return status;
}
