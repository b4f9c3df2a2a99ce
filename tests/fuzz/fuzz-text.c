/* Tables, literals, console prints and Octave's files, in any encoding. */
#include "cls-fuzz.h"

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  fuzz_matrix ("", data, size);
  return 0;
}
