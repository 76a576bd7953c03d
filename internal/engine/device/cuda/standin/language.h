// As much of the CUDA language as the kernels use, for a host compiler.
#pragma once

#include <algorithm>
#include <cmath>

#include "card.h"
#include "grid.h"

#define __global__
#define __device__
#define __forceinline__ inline __attribute__((always_inline))
#define __grid_constant__
#define __launch_bounds__(...)

// Static shared memory gathers in one section, to be poisoned for each block.
#define __shared__ __attribute__((section("static_shared")))
// This turns `extern __shared__ float4 dynamic_shared[]` into the declaration
// that grid.h has.
#define dynamic_shared (*shared_of_block)

struct Index {
  unsigned x;
};
#define threadIdx (Index{standin::here.thread})
#define blockIdx (Index{standin::here.block})

inline int min(int a, int b) { return std::min(a, b); }
inline int max(int a, int b) { return std::max(a, b); }
inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline float __fmul_rn(float a, float b) { return a * b; }
inline float __ldg(const float *address) { return *address; }
inline float4 __ldg(const float4 *address) {
  standin::require_aligned(address, sizeof(float4));
  return *address;
}

inline void __syncthreads(int line = __builtin_LINE()) { standin::block_barrier(line); }

// Only whole warps are supported, so the masks are not read.
inline float __shfl_xor_sync(unsigned, float value, int distance, int line = __builtin_LINE()) {
  return standin::exchange(value, line)[(threadIdx.x % standin::WARP_SIZE) ^ distance];
}

inline unsigned __ballot_sync(unsigned, bool vote, int line = __builtin_LINE()) {
  const uint32_t *all = standin::exchange<uint32_t>(vote, line);
  unsigned votes = 0;
  for (unsigned i = 0; i < standin::WARP_SIZE; i++) votes |= all[i] << i;
  return votes;
}

enum { __NV_ATOMIC_RELAXED, __NV_ATOMIC_ACQUIRE, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_DEVICE };

inline unsigned __nv_atomic_load_n(const unsigned *address, int, int) {
  standin::await_atomic();
  return *address;
}

inline void __nv_atomic_add(unsigned *address, unsigned value, int, int) {
  *address += value;
  standin::wrote_atomic();
}
