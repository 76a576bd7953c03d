// Helpers that several kernels share.
#pragma once

#include "../arguments.h"

#define KERNEL extern "C" __global__ __launch_bounds__(THREADS) void
// With only two blocks to a multiprocessor, ptxas may use 128 registers and spills none.
#define LARGE_KERNEL extern "C" __global__ __launch_bounds__(THREADS, 2) void
#define HELPER __device__ __forceinline__

constexpr unsigned WHOLE_WARP = 0xffffffff;

HELPER int thread_id() { return static_cast<int>(threadIdx.x); }
HELPER int block_id() { return static_cast<int>(blockIdx.x); }
HELPER int warp_id() { return thread_id() / WARP; }
// "Lane" means an example's rows here, so a thread's place in its warp is its seat.
HELPER int seat() { return thread_id() % WARP; }
HELPER int element_id() { return block_id() * THREADS + thread_id(); }
HELPER int row_of_warp() { return block_id() * WARPS + warp_id(); }

HELPER int ceil_div(int a, int b) { return (a + b - 1) / b; }
HELPER int length(const Matrix &m) { return m.rows * m.cols; }
HELPER float *row_of(const Matrix &m, int row) { return m.data + row * m.cols; }
HELPER int pick(Ints indices, int i) { return indices ? indices[i] : i; }

// dropped applies the mask of device.Dropout.Keeps to the element at index.
HELPER float dropped(float value, const Dropout &drop, int index) {
  unsigned x = drop.seed + index;
  x = (x ^ x >> 16) * 0x7feb352dU;
  x = (x ^ x >> 15) * 0x846ca68bU;
  return x >> 8 >= drop.threshold ? value * drop.scale : 0.0f;
}

// sum_among gives each group of Group adjacent threads the sum of its values.
template <int Group = WARP> HELPER float sum_among(float value) {
#pragma unroll
  for (int distance = Group / 2; distance > 0; distance /= 2) value += __shfl_xor_sync(WHOLE_WARP, value, distance);
  return value;
}

template <int Group = WARP> HELPER float max_among(float value) {
#pragma unroll
  for (int distance = Group / 2; distance > 0; distance /= 2)
    value = fmaxf(value, __shfl_xor_sync(WHOLE_WARP, value, distance));
  return value;
}

HELPER void add_scaled(float4 &sum, float scale, const float4 &x) {
  sum.x = fmaf(scale, x.x, sum.x);
  sum.y = fmaf(scale, x.y, sum.y);
  sum.z = fmaf(scale, x.z, sum.z);
  sum.w = fmaf(scale, x.w, sum.w);
}

// last_within returns the last i below count whose start(i), which ascends, is at most place.
template <class Start> HELPER int last_within(Start start, int count, int place) {
  int low = 0, high = count;
  while (high - low > 1) {
    const int middle = (low + high) / 2;
    if (start(middle) <= place) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return low;
}

// span_of returns which of the count ranges between the offsets holds row.
HELPER int span_of(Ints offsets, int count, int row) {
  return last_within([&](int i) { return offsets[i]; }, count, row);
}

struct Range {
  int from, count;
};

// keys_of returns the key rows that a query may look at.
HELPER Range keys_of(const Spans &spans, int query) {
  Ints range = spans.ranges + 2 * span_of(spans.lanes, spans.lane_count, query);
  return {range[0], range[1] - range[0]};
}
