/* A reduction by one work-item for each result, which goes through all of its terms. Launch exactly 1 x
 * lines.
 *
 * Nothing is simpler. But a sum of everything keeps just one work-item busy, and its rounding error
 * grows with every term. */
#ifndef ELEMENT
#define ELEMENT float
#endif

#include "combine.clh"
#include "locate.clh"

__kernel void reduce_serial (int op, int count,
                             __global const ELEMENT *in, int line_step, int run, int run_step,
                             __global ELEMENT *out, int out_step)
{
  const int line = get_global_id (1);
  __global const ELEMENT *terms = in + line * line_step;
  ELEMENT result = neutral (op, terms);

  for (int term = 0; term < count; term++)
    result = combine (op, result, terms[locate (term, run, run_step)]);
  out[line * out_step] = result;
}
