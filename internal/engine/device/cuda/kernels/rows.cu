// Kernels that move or add elements, with one thread for each.
#include "common.cuh"

KERNEL gather(const Gather g) {
  const int i = element_id();
  if (i >= length(g.dst)) return;
  g.dst.data[i] = dropped(row_of(g.src, pick(g.rows, i / g.dst.cols))[i % g.dst.cols], g.drop, i);
}

KERNEL add(const Three t) {
  const int i = element_id();
  if (i < length(t.whole)) t.whole.data[i] = t.a.data[i] + t.b.data[i];
}

// twin_of returns the element of a or b that is element i of whole.
HELPER float &twin_of(const Three &t, int i) {
  const int row = i / t.whole.cols, col = i % t.whole.cols;
  return col < t.a.cols ? row_of(t.a, row)[col] : row_of(t.b, row)[col - t.a.cols];
}

KERNEL join(const Three t) {
  const int i = element_id();
  if (i < length(t.whole)) t.whole.data[i] = twin_of(t, i);
}

KERNEL split(const Three t) {
  const int i = element_id();
  if (i < length(t.whole)) twin_of(t, i) = t.whole.data[i];
}

// accumulate runs as one block.
KERNEL accumulate(const Accumulate a) {
  static __shared__ float warp_sums[WARPS];
  float sum = 0;
  for (int i = thread_id(); i < length(a.x); i += THREADS) sum += a.x.data[i];
  sum = sum_among(sum);
  if (seat() == 0) warp_sums[warp_id()] = sum;
  __syncthreads();
  if (warp_id() > 0) return;
  sum = sum_among<WARPS>(warp_sums[seat() % WARPS]);
  if (seat() == 0) *a.total.data += sum;
}
