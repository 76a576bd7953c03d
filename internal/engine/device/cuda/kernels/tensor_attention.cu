// Self-attention with its products on tensor cores. The softmax stays float32.
#include "self_attention.cuh"
#include "tensor.cuh"

struct TensorSquares {
  Square a, b, product;

  // Each warp makes 16 × 8 elements, which reach their owners through product.
  HELPER void add_product(float4 &sum) {
    static_assert(TILE / 16 * (TILE / 8) == WARPS);
    const int row = warp_id() / (TILE / 8) * 16 + fragment_row(), left = warp_id() % (TILE / 8) * 8;
    const auto of_a = [&](int i, int k) { return narrow(floats_of(a, i)[k], floats_of(a, i)[k + 1]); };
    const auto of_b = [&](int j, int k) { return narrow(floats_of(b, k)[j], floats_of(b, k + 1)[j]); };
    __syncthreads(); // the squares are whole, and the last product is spent
    float4 part = {};
#pragma unroll
    for (int from = 0; from < TILE; from += 16) {
      const int k = from + fragment_col(), j = left + fragment_row();
      const Patch down = {{of_a(row, k), of_a(row + 8, k), of_a(row, k + 8), of_a(row + 8, k + 8)}};
      add_mma(part, down.quarters, of_b(j, k), of_b(j, k + 8));
    }
    const int col = left + fragment_col();
    floats_of(product, row)[col] = part.x;
    floats_of(product, row)[col + 1] = part.y;
    floats_of(product, row + 8)[col] = part.z;
    floats_of(product, row + 8)[col + 1] = part.w;
    __syncthreads(); // the product is whole, and the squares are spent
    add_scaled(sum, 1, product[square_row()][square_quad()]);
  }
};

LARGE_KERNEL tensor_self_attend(const __grid_constant__ SelfAttention a) {
  static __shared__ TensorSquares squares;
  attend_within_lane(a, squares);
}

LARGE_KERNEL tensor_self_queries_grad(const __grid_constant__ SelfAttention a) {
  static __shared__ TensorSquares squares;
  derive_queries(a, squares);
}

LARGE_KERNEL tensor_self_keys_grad(const __grid_constant__ SelfAttention a) {
  static __shared__ TensorSquares squares;
  derive_keys_and_values(a, squares);
}
