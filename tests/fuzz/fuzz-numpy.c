/* .npy and .npz. An input that is no zip archive is what follows the magic of an .npy file. */
#include "cls-fuzz.h"

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  fuzz_matrix (size > 4 && memcmp (data, "PK\3\4", 4) == 0 ? "" : "\x93NUMPY", data, size);
  return 0;
}
