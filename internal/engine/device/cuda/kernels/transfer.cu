// Copies between the card and pinned memory. As a kernel, a copy is one more node
// of a step's graph, and needs no hand-over to the card's copy engine and back.
#include "common.cuh"

KERNEL transfer(const Transfer t) {
  constexpr int EACH = TRANSFER_WORDS / THREADS;
  const int first = block_id() * TRANSFER_WORDS + thread_id();
  // All of a thread's reads cross the bus at once.
  unsigned words[EACH];
#pragma unroll
  for (int n = 0; n < EACH; n++) words[n] = first + n * THREADS < t.count ? t.src[first + n * THREADS] : 0;
#pragma unroll
  for (int n = 0; n < EACH; n++)
    if (first + n * THREADS < t.count) t.dst[first + n * THREADS] = words[n];
}
