// Products in float32, and scatters.
#include "sums.cuh"

KERNEL sums(const __grid_constant__ Sums jobs) {
  static __shared__ SumsShared shared;
  run_job(jobs, shared, [](const Product &p, int tile) { multiply(p, tile, shared); });
}
