#define FOR_ROW(j) for (int j = 0; j < cols; ++j)

__kernel void softmax_fwd(__global const float *logits, __global float *probs, const int cols) {
  logits += get_global_id(0) * cols;
  probs += get_global_id(0) * cols;

  float peak = -INFINITY, denom = 0;
  FOR_ROW(j) peak = fmax(peak, logits[j]);
  FOR_ROW(j) denom += probs[j] = exp(logits[j] - peak);
  FOR_ROW(j) probs[j] /= denom;
}
