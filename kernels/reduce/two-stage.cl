/* A reduction in two launches. The first cuts each line (a row, a column or the whole matrix) into
 * parts of `share` terms and leaves a partial result for each; the second reduces those, as one part.
 *
 * Unlike in a tree, nearly all of the work happens in registers, with no barrier, so this runs as fast
 * as memory can deliver. There are two kernels, since memory is fastest when it is read in order. */
#ifndef ELEMENT
#define ELEMENT float
#endif
#ifndef BLOCK_VECTORS
#define BLOCK_VECTORS 4
#endif

#include "../vector.clh"
#include "../gather.clh"
#include "combine.clh"
#include "fold.clh"

Vector combine_vectors (int op, Vector a, Vector b)
{
  if (op == SUM)
    return a + b;
  return (op == MIN ? b < a : b > a) || !(b <= 0 || b > 0) ? b : a; /* only a NaN is neither */
}

/* For terms that lie side by side. Launch one group for each part, by lines: a power of two wide on a
 * GPU, and one work-item on a CPU. Takes one local cell for each work-item. */
__kernel void reduce_along (int op, int count, int share, __global const ELEMENT *in, int line_step,
                            __global ELEMENT *out, int out_step, __local ELEMENT *values)
{
  const int id = get_local_id (0), size = get_local_size (0);
  const int part = get_group_id (0), line = get_global_id (1);
  const int length = min (share, count - part * share);
  const int stream = length / (BLOCK_VECTORS * VECTOR); /* in vectors */
  __global const ELEMENT *terms = in + line * line_step + part * share;
  ELEMENT result = neutral (op, terms), lanes[VECTOR];
  Vector results = result;

  /* The part is read as several streams, which keeps more reads under way than one would. */
  for (int vector = id; vector < stream; vector += size)
    {
      Vector block = load_vector (vector, terms);
#pragma unroll
      for (int i = 1; i < BLOCK_VECTORS; i++)
        block = combine_vectors (op, block, load_vector (vector + i * stream, terms));
      results = combine_vectors (op, results, block);
    }
  for (int term = BLOCK_VECTORS * stream * VECTOR + id; term < length; term += size)
    result = combine (op, result, terms[term]);

  store_vector (results, 0, lanes);
#pragma unroll
  for (int lane = 0; lane < VECTOR; lane++)
    result = combine (op, result, lanes[lane]);

  result = fold_group (op, result, values);
  if (id == 0)
    out[line * out_step + part] = result;
}

/* For lines that lie side by side, or are short: each lane of a vector follows a line of its own.
 * Launch at least (lines / VECTOR) x parts, in groups of any width. */
__kernel void reduce_across (int op, int count, int share, __global const ELEMENT *in, int line_step,
                             __global ELEMENT *out, int out_step, int lines, int term_step)
{
  const int line = get_global_id (0) * VECTOR, part = get_global_id (1);
  if (line >= lines)
    return;

  const int first = part * share, end = min (count, first + share);
  __global const ELEMENT *terms = in + line * line_step;
  Vector results = gather (terms + first * term_step, line_step, lines - line);
  ELEMENT lanes[VECTOR];

  for (int term = first + 1; term < end; term++)
    results = combine_vectors (op, results, gather (terms + term * term_step, line_step, lines - line));

  store_vector (results, 0, lanes);
#pragma unroll
  for (int lane = 0; lane < VECTOR; lane++)
    if (line + lane < lines)
      out[part * lines + (line + lane) * out_step] = lanes[lane];
}
