// Self-attention in float32.
#include "self_attention.cuh"

struct FloatSquares {
  Square a, b;

  HELPER void add_product(float4 &sum) {
    __syncthreads(); // the squares are whole
#pragma unroll
    for (int k = 0; k < TILE; k++) add_scaled(sum, floats_of(a, square_row())[k], b[k][square_quad()]);
    __syncthreads(); // the squares are spent
  }
};

LARGE_KERNEL self_attend(const __grid_constant__ SelfAttention a) {
  static __shared__ FloatSquares squares;
  attend_within_lane(a, squares);
}

LARGE_KERNEL self_queries_grad(const __grid_constant__ SelfAttention a) {
  static __shared__ FloatSquares squares;
  derive_queries(a, squares);
}

LARGE_KERNEL self_keys_grad(const __grid_constant__ SelfAttention a) {
  static __shared__ FloatSquares squares;
  derive_keys_and_values(a, squares);
}
