/* Matrix Market. The input is what follows the banner's first word. */
#include "cls-fuzz.h"

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  fuzz_matrix ("%%MatrixMarket ", data, size);
  return 0;
}
