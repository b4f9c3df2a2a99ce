/* A reduction whose groups each merge one value into the result, atomically. Launch start_results on
 * exactly 1 x lines, then reduce_atomic on any number of groups for each line. Groups are a power of
 * two wide, with one local cell for each work-item.
 *
 * No second pass is needed. The price: groups arrive in any order, so a float sum's last digits may
 * change from run to run. */
#ifndef ELEMENT
#define ELEMENT float
#endif
#ifndef ELEMENT_BITS
#define ELEMENT_BITS 32
#endif

#if ELEMENT_BITS == 64
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
typedef long Bits;
#define compare_and_swap atom_cmpxchg
#else
typedef int Bits;
#define compare_and_swap atomic_cmpxchg
#endif

#include "combine.clh"
#include "locate.clh"
#include "fold.clh"

/* OpenCL 1.2 has no atomics on floats, but it can swap their bits: work out the new value from the one
 * believed to be there, and store it only if that one still is. */
void merge (int op, volatile __global ELEMENT *result, ELEMENT value)
{
  union { ELEMENT number; Bits bits; } found = { 0 }, believed, wanted;

  do
    {
      believed.bits = found.bits;
      wanted.number = combine (op, believed.number, value);
      found.bits = compare_and_swap ((volatile __global Bits *) result, believed.bits, wanted.bits);
    }
  while (found.bits != believed.bits);
}

/* A launch of its own, since no barrier could make the other groups wait for it. */
__kernel void start_results (int op, __global const ELEMENT *in, int line_step,
                             __global ELEMENT *out, int out_step)
{
  const int line = get_global_id (1);

  out[line * out_step] = neutral (op, in + line * line_step);
}

__kernel void reduce_atomic (int op, int count,
                             __global const ELEMENT *in, int line_step, int run, int run_step,
                             __global ELEMENT *out, int out_step, __local ELEMENT *values)
{
  const int line = get_global_id (1);
  __global const ELEMENT *terms = in + line * line_step;
  ELEMENT value = neutral (op, terms);

  for (int term = get_global_id (0); term < count; term += get_global_size (0))
    value = combine (op, value, terms[locate (term, run, run_step)]);

  value = fold_group (op, value, values);
  if (get_local_id (0) == 0)
    merge (op, out + line * out_step, value);
}
