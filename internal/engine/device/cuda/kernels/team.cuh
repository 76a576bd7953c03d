// The barrier between the blocks of a team.
#pragma once

#include "common.cuh"

// A Team's blocks wait for each other, so a team of several is only ever part
// of a cooperative launch, in which the driver keeps all blocks resident.
//
// The arrivals of one round add up to the counter's top bit. That bit flips
// when the last block arrives, and the counter never needs to be reset.
class Team {
public:
  const int index, rank;

  HELPER Team(int size, Counters counters)
      : index(block_id() / size), rank(block_id() % size), counter(counters + index * COUNTER_STRIDE),
        share(rank == 0 ? FLIP - (size - 1) : 1), speaks(size > 1 && thread_id() == 0) {
    // The bit cannot flip before this block has arrived.
    if (speaks) phase = __nv_atomic_load_n(counter, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE) & FLIP;
  }

  // arrive publishes all that the block has written.
  HELPER void arrive() const {
    __syncthreads();
    if (speaks) __nv_atomic_add(counter, share, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_DEVICE);
  }

  // wait returns once the block can read what the team wrote before it arrived.
  HELPER void wait() {
    while (speaks && (__nv_atomic_load_n(counter, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_DEVICE) & FLIP) == phase) {
    }
    phase ^= FLIP;
    __syncthreads();
  }

private:
  static constexpr unsigned FLIP = 1U << 31;
  unsigned *const counter;
  const unsigned share;
  const bool speaks;
  unsigned phase = 0;
};
