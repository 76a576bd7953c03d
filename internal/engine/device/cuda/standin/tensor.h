// The instructions of kernels/tensor.cuh, for a host compiler. Which thread holds
// which element follows the formulas of the PTX ISA, and shares no code with the kernels.
#pragma once

#include <cmath>
#include <cstring>

#include "card.h"
#include "grid.h"

namespace standin {

inline unsigned rounded_to_bf16(float value) {
  uint32_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return std::isnan(value) ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

// half_of returns the low or the high bf16 of a register.
inline float half_of(unsigned pair, unsigned high) {
  const uint32_t bits = high ? pair & 0xffff0000 : pair << 16;
  float value = 0;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

} // namespace standin

// cvt.rn.bf16x2.f32
inline unsigned narrow(float first, float second) {
  return standin::rounded_to_bf16(first) | standin::rounded_to_bf16(second) << 16;
}

// ldmatrix.sync.aligned.m8n8.x4{.trans}.shared.b16
inline void load_quarters(unsigned (&matrices)[4], const void *row, bool transposed) {
  standin::require_aligned(row, 16);
  standin::require_static_shared(row, 16);
  // All threads must run the same instruction.
  const auto *rows = standin::exchange(static_cast<const uint16_t *>(row), transposed ? -1 : -2);
  const unsigned lane = standin::here.thread % standin::WARP_SIZE, group = lane / 4, first = lane % 4 * 2;
  for (unsigned m = 0; m < 4; m++) {
    const auto element = [&](unsigned n) -> unsigned {
      return transposed ? rows[8 * m + n][group] : rows[8 * m + group][n];
    };
    matrices[m] = element(first) | element(first + 1) << 16;
  }
}

// mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32
inline void add_mma(float4 &c, const unsigned (&a)[4], unsigned b0, unsigned b1, int line = __builtin_LINE()) {
  struct Registers {
    unsigned a[4], b[2];
  };
  const Registers *lanes = standin::exchange(Registers{{a[0], a[1], a[2], a[3]}, {b0, b1}}, line);
  const auto dot = [&](unsigned row, unsigned col) {
    float sum = 0;
#pragma GCC unroll 16
    for (unsigned k = 0; k < 16; k++)
      sum += standin::half_of(lanes[row % 8 * 4 + k % 8 / 2].a[row / 8 + k / 8 * 2], k % 2) *
             standin::half_of(lanes[col * 4 + k % 8 / 2].b[k / 8], k % 2);
    return sum;
  };
  const unsigned lane = standin::here.thread % standin::WARP_SIZE, row = lane / 4, col = lane % 4 * 2;
  c = {c.x + dot(row, col), c.y + dot(row, col + 1), c.z + dot(row + 8, col), c.w + dot(row + 8, col + 1)};
}
