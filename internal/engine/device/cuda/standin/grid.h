// Runs a kernel's grid on the host, with a fiber for each thread.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "card.h"

struct alignas(16) float4 {
  float x, y, z, w;
};

// The dynamic shared memory of the running thread's block.
extern float4 (*shared_of_block)[];

namespace standin {

// A Kernel is a kernel's source, compiled for the host.
struct Kernel {
  const char *name;
  size_t argument_bytes;
  void (*call)(const void *arguments);
};

const Kernel *find_kernel(const std::string &name);
void poison_static_shared();

struct Launch {
  const Kernel *kernel;
  unsigned blocks, threads;
  size_t shared_bytes, static_shared_bytes;
  bool cooperative;
  std::vector<char> arguments;
};

enum class Outcome : uint8_t { finished, illegal_address, misaligned_address, divergent, stuck };

// run keeps one block resident at a time, or all in a cooperative launch. Each
// warp and each block runs as far ahead of the others as its barriers allow,
// so that a missing barrier shows as a wrong result.
Outcome run(const Launch &launch);

// The rest is for the running thread.

struct Place {
  unsigned thread, block;
};
extern Place here;

// site tells barriers apart: all who meet must be at the same one.
void block_barrier(int site);
void warp_barrier(int site);

constexpr size_t MAX_EXCHANGED = 24; // bytes from each thread
// warp_tray returns room for the values of the warp's next exchange.
void *warp_tray();

// exchange returns the values that the threads of the warp have given.
template <class Value> const Value *exchange(const Value &value, int site) {
  static_assert(sizeof(std::array<Value, 1>) <= MAX_EXCHANGED);
  auto *values = static_cast<Value *>(warp_tray());
  values[here.thread % WARP_SIZE] = value;
  warp_barrier(site);
  return values;
}

// fault ends the launch.
[[noreturn]] void fault(Outcome cause);
void require_static_shared(const void *address, size_t bytes);
inline void require_aligned(const void *address, size_t bytes) {
  if (reinterpret_cast<uintptr_t>(address) % bytes != 0) fault(Outcome::misaligned_address);
}

// await_atomic yields if no atomic has been written since the thread last called it.
void await_atomic();
// wrote_atomic lets waiting blocks act on the write before this one does any more.
void wrote_atomic();

} // namespace standin
