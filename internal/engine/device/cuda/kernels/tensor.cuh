// The tensor cores' instructions. A whole warp runs each at once, and every
// thread holds a part of each matrix, as the PTX ISA lays down under "Matrix
// Fragments for mma.m16n8k16 with floating point type".
#pragma once

#include "common.cuh"

// Of an 8 × 8 matrix, a thread holds two adjacent elements of one row.
HELPER int fragment_row() { return seat() / 4; }
HELPER int fragment_col() { return seat() % 4 * 2; }

// A NarrowPair is two bf16, the first in the low bits.
using NarrowPair = unsigned;

// A Patch is 16 × 16 elements (i, k) of a factor, where k is summed over. Its
// quarters start at (0, 0), (8, 0), (0, 8) and (8, 8).
struct Patch {
  NarrowPair quarters[4];
};

// The stand-in has its own versions of these.
#ifdef __CUDACC__

// narrow rounds to the nearest, and ties to even.
HELPER NarrowPair narrow(float first, float second) {
  NarrowPair pair;
  asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(second), "f"(first));
  return pair;
}

// load_quarters reads four 8 × 8 matrices from shared memory. The thread in seat s
// names row s % 8 of matrix s / 8, which is aligned to its 16 bytes.
HELPER void load_quarters(NarrowPair (&q)[4], const void *row, bool transposed) {
  const auto address = static_cast<unsigned>(__cvta_generic_to_shared(row));
  if (transposed) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(q[0]), "=r"(q[1]), "=r"(q[2]), "=r"(q[3])
                 : "r"(address)
                 : "memory");
  } else {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(q[0]), "=r"(q[1]), "=r"(q[2]), "=r"(q[3])
                 : "r"(address)
                 : "memory");
  }
}

// add_mma adds Σₖ a(i, k) b(j, k) to 16 × 8 sums, of which x and y lie in the upper half.
// The factor b has 8 rows, and comes as its halves along k.
HELPER void add_mma(float4 &sums, const NarrowPair (&a)[4], NarrowPair b_first, NarrowPair b_second) {
  asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 "
               "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
               : "+f"(sums.x), "+f"(sums.y), "+f"(sums.z), "+f"(sums.w)
               : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b_first), "r"(b_second));
}

#endif
