// Attention and its gradients, with a block for each query or key. Scores stay
// in global memory, so a lane may have any number of keys.
#include "common.cuh"

constexpr float MASKED = -1e30f;

// dot_keys sets dots[k] = x · key k, with a warp for each key.
HELPER void dot_keys(float *dots, const float *x, const Matrix &keys, Range range) {
  for (int k = warp_id(); k < range.count; k += WARPS) {
    const float *key = row_of(keys, range.from + k);
    float sum = 0;
#pragma unroll 4
    for (int col = seat(); col < keys.cols; col += WARP) sum = fmaf(x[col], key[col], sum);
    sum = sum_among(sum);
    if (seat() == 0) dots[k] = sum;
  }
}

// mix returns Σᵢ shares[i * share_stride] m[range.from + i, col].
HELPER float mix(const float *shares, int share_stride, const Matrix &m, Range range, int col) {
  float sum = 0;
#pragma unroll 8
  for (int i = 0; i < range.count; i++) sum = fmaf(shares[i * share_stride], row_of(m, range.from + i)[col], sum);
  return sum;
}

KERNEL attend(const Attention a) {
  const int row = block_id(), h = a.keys.cols;
  const Range keys = keys_of(a.spans, row);
  const float *query = row_of(a.queries, row);
  float *scores = row_of(a.scores, row);
  dot_keys(scores, query, a.keys, keys);
  for (int k = keys.count + thread_id(); k < a.scores.cols; k += THREADS) scores[k] = a.out.data ? 0.0f : MASKED;
  if (!a.out.data) return;
  __syncthreads();

  // Every warp finds these two for itself.
  float top = -INFINITY, total = 0;
  for (int k = seat(); k < keys.count; k += WARP) top = fmaxf(top, scores[k]);
  top = max_among(top);
  for (int k = seat(); k < keys.count; k += WARP) total += expf(scores[k] - top);
  total = sum_among(total);
  __syncthreads();
  for (int k = thread_id(); k < keys.count; k += THREADS) scores[k] = expf(scores[k] - top) / total;
  __syncthreads();

  float *out = row_of(a.out, row);
  for (int col = thread_id(); col < h; col += THREADS) {
    out[col] = mix(scores, 1, a.keys, keys, col);
    out[h + col] = query[col];
  }
}

// softmax_grad fills a query's row of d_scores from its row of d_out.
HELPER void softmax_grad(const AttentionGrad &a, int row, Range keys) {
  const float *weights = row_of(a.weights, row);
  float *d_scores = row_of(a.d_scores, row);
  dot_keys(d_scores, row_of(a.d_out, row), a.keys, keys);
  __syncthreads();
  float mean = 0;
  for (int k = seat(); k < keys.count; k += WARP) mean = fmaf(weights[k], d_scores[k], mean);
  mean = sum_among(mean);
  __syncthreads();
  for (int k = thread_id(); k < keys.count; k += THREADS) d_scores[k] = weights[k] * (d_scores[k] - mean);
  __syncthreads();
}

KERNEL queries_grad(const AttentionGrad a) {
  const int row = block_id(), h = a.keys.cols;
  if (row >= a.d_scores.rows) {
    for (int col = thread_id(); col < h; col += THREADS) row_of(a.d_queries, row)[col] = 0;
    return;
  }
  const Range keys = keys_of(a.spans, row);
  if (a.d_out.data) softmax_grad(a, row, keys);
  for (int col = thread_id(); a.d_queries.data && col < h; col += THREADS) {
    const float direct = a.d_out.data ? row_of(a.d_out, row)[h + col] : 0.0f;
    row_of(a.d_queries, row)[col] = direct + mix(row_of(a.d_scores, row), 1, a.keys, keys, col);
  }
}

// reader_of returns the lane whose range holds a key, or -1. A whole warp must call it.
HELPER int reader_of(const Spans &spans, int key) {
  for (int first = 0; first < spans.lane_count; first += WARP) {
    const int lane = first + seat();
    const bool reads = lane < spans.lane_count && spans.ranges[2 * lane] <= key && key < spans.ranges[2 * lane + 1];
    const unsigned votes = __ballot_sync(WHOLE_WARP, reads);
    if (votes) return first + __ffs(static_cast<int>(votes)) - 1;
  }
  return -1;
}

KERNEL keys_grad(const AttentionGrad a) {
  const int key = block_id(), lane = reader_of(a.spans, key), width = a.d_scores.cols;
  Range queries = {};
  int corner = 0; // of the key's column in the lane's scores
  if (lane >= 0) {
    queries = {a.spans.lanes[lane], a.spans.lanes[lane + 1] - a.spans.lanes[lane]};
    corner = queries.from * width + key - a.spans.ranges[2 * lane];
  }
  for (int col = thread_id(); col < a.keys.cols; col += THREADS) {
    float sum = mix(a.d_scores.data + corner, width, a.queries, queries, col);
    if (a.d_out.data) sum += mix(a.weights.data + corner, width, a.d_out, queries, col);
    row_of(a.d_keys, key)[col] = sum;
  }
}
