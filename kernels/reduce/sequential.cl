/* A reduction as a tree that folds its upper half onto its lower half. Launch at least count x lines,
 * in groups that are a power of two wide, with one local cell for each work-item. Each group leaves one
 * value; launch again on those until one is left.
 *
 * The cells still in play stay side by side, each in a bank of its own, and so do the work-items that
 * are busy. */
#ifndef ELEMENT
#define ELEMENT float
#endif

#include "combine.clh"
#include "locate.clh"

__kernel void reduce_sequential (int op, int count,
                                 __global const ELEMENT *in, int line_step, int run, int run_step,
                                 __global ELEMENT *out, int out_step, __local ELEMENT *values)
{
  const int id = get_local_id (0), size = get_local_size (0);
  const int term = get_global_id (0), line = get_global_id (1);
  __global const ELEMENT *terms = in + line * line_step;

  values[id] = term < count ? terms[locate (term, run, run_step)] : neutral (op, terms);
  for (int distance = size / 2; distance > 0; distance /= 2)
    {
      barrier (CLK_LOCAL_MEM_FENCE); /* the last round's results are written */
      if (id < distance)
        values[id] = combine (op, values[id], values[id + distance]);
    }

  if (id == 0)
    out[line * out_step + get_group_id (0)] = values[0];
}
