"""Multiplies two matrices with PyOpenCL. The argument chooses a mistake: flat, doubles, or none."""
import sys

import numpy
import pyopencl as cl

SOURCE = """
__kernel void multiply (int rows, int inner, int columns, __global const float *A, __global const float *B,
                        __global float *C)
{
  const int column = get_global_id (0), row = get_global_id (1);
  float sum = 0;

  for (int k = 0; k < inner; k++)
    sum += A[row * inner + k] * B[k * columns + column];
  C[row * columns + column] = sum;
}
"""

mistake = sys.argv[1]
rows, inner, columns = 5, 4, 3
element = numpy.float64 if mistake == "doubles" else numpy.float32
a = numpy.arange(1, 1 + rows * inner, dtype=element).reshape(rows, inner)
b = numpy.arange(2, 2 + inner * columns, dtype=element).reshape(inner, columns)
c = numpy.empty((rows, columns), dtype=numpy.float32)

context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue = cl.CommandQueue(context)
given = cl.mem_flags.READ_ONLY | cl.mem_flags.COPY_HOST_PTR
buffers = [cl.Buffer(context, given, hostbuf=a), cl.Buffer(context, given, hostbuf=b),
           cl.Buffer(context, cl.mem_flags.WRITE_ONLY, c.nbytes)]

size = (rows * columns,) if mistake == "flat" else (columns, rows)
cl.Program(context, SOURCE).build().multiply(queue, size, None, *numpy.int32([rows, inner, columns]), *buffers)
cl.enqueue_copy(queue, c, buffers[2])
print("right" if numpy.array_equal(c, a @ b) else "wrong")
