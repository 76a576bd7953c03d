// GELU and its gradient, with a thread for each element.
#include "common.cuh"

constexpr float SQRT_HALF = 0.70710678f;
constexpr float NORMAL_PEAK = 0.39894228f; // 1/√(2π)

HELPER float normal_below(float x) { return 0.5f * erfcf(-SQRT_HALF * x); }

KERNEL gelu(const Gelu g) {
  const int i = element_id();
  if (i >= length(g.out)) return;
  const float x = g.x[i], below = normal_below(x);
  g.out.data[i] = g.d_y ? g.d_y[i] * (below + x * NORMAL_PEAK * expf(-0.5f * x * x)) : x * below;
}
