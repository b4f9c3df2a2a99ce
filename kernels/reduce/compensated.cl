/* A sum that keeps what rounding loses, after Kahan and Neumaier. Launch at least parts x lines, with a
 * part for every `share` terms. Each part leaves two values, its sum and what that lost; launch again
 * on those until there is one part, which leaves the result.
 *
 * It is about as accurate as a sum in twice the precision. Never build it with -cl-fast-relaxed-math,
 * which lets the compiler simplify the loss to zero. A minimum or a maximum loses nothing in the first
 * place. */
#ifndef ELEMENT
#define ELEMENT float
#endif

#include "combine.clh"
#include "locate.clh"

/* Exactly what was rounded away in sum = a + b. */
ELEMENT find_loss (ELEMENT a, ELEMENT b, ELEMENT sum)
{
  const ELEMENT b_kept = sum - a, a_kept = sum - b_kept;

  return (a - a_kept) + (b - b_kept);
}

__kernel void reduce_compensated (int op, int count,
                                  __global const ELEMENT *in, int line_step, int run, int run_step,
                                  __global ELEMENT *out, int out_step, int share)
{
  const int part = get_global_id (0), line = get_global_id (1);
  if (part * share >= count)
    return;

  const int end = min (count, (part + 1) * share);
  __global const ELEMENT *terms = in + line * line_step;
  ELEMENT result = neutral (op, terms), lost = 0;

  for (int term = part * share; term < end; term++)
    {
      const ELEMENT value = terms[locate (term, run, run_step)], before = result;

      result = combine (op, before, value);
      if (op == SUM)
        lost += find_loss (before, value, result);
    }
  if (isnan ((float) lost)) /* an infinite sum has no loss to speak of */
    lost = 0;

  if (count <= share)
    out[line * out_step] = result + lost;
  else
    {
      out[line * out_step + 2 * part] = result;
      out[line * out_step + 2 * part + 1] = op == SUM ? lost : result;
    }
}
