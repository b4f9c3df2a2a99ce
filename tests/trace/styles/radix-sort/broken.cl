enum { BITS = 2, RADIX = 1 << BITS };

static uint digit(uint key, int shift) { return (key >> shift) & RADIX; }

// table[d * items + item]: how many of that item's keys have digit d
__kernel void count_digits(const __global uint* keys, __global int* table, int shift, int chunk) {
  const int item = get_global_id(0), items = get_global_size(0);
  int seen[RADIX] = {0};
  for (int k = item * chunk; k < (item + 1) * chunk; ++k) seen[digit(keys[k], shift)]++;
  for (int d = 0; d < RADIX; ++d) table[d * items + item] = seen[d];
}

__kernel void make_offsets(__global int* table, int n) {
  int running = 0;
  while (n--) {
    const int here = *table;
    *table++ = running;
    running += here;
  }
}

__kernel void scatter(const __global uint* in, __global uint* out, __global int* table, int shift, int chunk) {
  const int item = get_global_id(0), items = get_global_size(0);
  for (int k = item * chunk; k < (item + 1) * chunk; ++k)
    out[table[digit(in[k], shift) * items + item]++] = in[k];
}
