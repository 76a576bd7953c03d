// A block's part of the recurrent weights, and the vectors that they multiply.
#pragma once

#include "common.cuh"

// Vectors are the operands of a pair of lanes in shared memory. Where a team
// runs one lane at a time, b is a.
struct Vectors {
  float *a, *b;

  // load copies count values of each lane to offset. Null stands for zeros.
  HELPER void load(int offset, const float *from_a, const float *from_b, int count) const {
    constexpr int BATCH = 4; // loads in flight before the first is needed
    for (int first = thread_id(); first < count; first += BATCH * THREADS) {
      float of_a[BATCH], of_b[BATCH];
#pragma unroll
      for (int n = 0; n < BATCH; n++) {
        const int k = first + n * THREADS;
        of_a[n] = from_a && k < count ? from_a[k] : 0.0f;
        of_b[n] = from_b && k < count ? from_b[k] : 0.0f;
      }
#pragma unroll
      for (int n = 0; n < BATCH; n++) {
        const int k = first + n * THREADS;
        if (k >= count) break;
        b[offset + k] = of_b[n];
        a[offset + k] = of_a[n]; // last, since b may be a
      }
    }
  }
};

struct PairOfSums {
  float4 a, b;
};

// A Panel is a list of items, each four columns of weights, whose term k is
// fetch(item, k). Sharers adjacent slots divide an item's terms, and threads
// take the slots in turn. The first terms of each slot are copied to shared
// memory, which on most cards means all of them; the rest come through L2 at
// every step. A thread reads only what it cached itself.
template <int Sharers, class Fetch> struct Panel {
  const int slots; // a multiple of WARP
  const int depth, cached;
  float4 *const cache;
  const Fetch fetch;

  HELPER Panel(int items, int depth, int cached, float4 *cache, Fetch fetch)
      : slots(items * Sharers), depth(depth), cached(cached), cache(cache), fetch(fetch) {
    for (int slot = thread_id(); slot < slots; slot += THREADS) {
      const int terms = cached_terms(slot);
#pragma unroll 4
      for (int n = 0; n < terms; n++) cache[n * slots + slot] = fetch(slot / Sharers, slot % Sharers + n * Sharers);
    }
  }

  HELPER int cached_terms(int slot) const { return min(cached, ceil_div(depth - slot % Sharers, Sharers)); }

  // end returns the shared memory that follows the cache.
  HELPER float *end() const { return reinterpret_cast<float *>(cache + cached * slots); }

  // times returns the products of the slot's item with both vectors. A whole
  // warp must call it.
  HELPER PairOfSums times(const Vectors &x, int slot) const {
    float4 a = {}, b = {};
    const int terms = cached_terms(slot);
    int k = slot % Sharers;
#pragma unroll 4
    for (int n = 0; n < terms; n++, k += Sharers) {
      const float4 weights = cache[n * slots + slot];
      add_scaled(a, x.a[k], weights);
      add_scaled(b, x.b[k], weights);
    }
#pragma unroll 4
    for (; k < depth; k += Sharers) {
      const float4 weights = fetch(slot / Sharers, k);
      add_scaled(a, x.a[k], weights);
      add_scaled(b, x.b[k], weights);
    }
    return {total(a), total(b)};
  }

  static HELPER float4 total(const float4 &part) {
    return {sum_among<Sharers>(part.x), sum_among<Sharers>(part.y), sum_among<Sharers>(part.z),
            sum_among<Sharers>(part.w)};
  }
};
