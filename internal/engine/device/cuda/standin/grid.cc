#include "grid.h"

#include <csignal>
#include <deque>
#include <memory>

#include "card.h"
#include "fiber.h"
#include "memory.h"

float4 (*shared_of_block)[];

namespace standin {

Place here;

namespace {

enum class State : uint8_t { ready, in_warp_barrier, in_block_barrier, polling, done };

struct Warp {
  // A thread may give its next value before the last has read the previous ones.
  alignas(void *) char trays[2][WARP_SIZE * MAX_EXCHANGED];
  unsigned round;
};

struct Thread {
  Fiber fiber;
  State state = State::done;
  int site = 0;
  uint64_t atomics_seen = 0;
  Warp *warp = nullptr;
};

Fiber scheduler;
std::deque<Thread> threads; // reused by every launch
Thread *current;
const Launch *running;
uint64_t atomics_written = 1;
unsigned pollers;
bool preempted; // the running block must let the others run
Outcome outcome;

thread_local bool in_kernel;
struct sigaction host_handler;

void suspend(State state, int site) {
  current->state = state;
  current->site = site;
  current->fiber.switch_to(scheduler);
}

[[noreturn]] void thread_body() {
  for (;;) {
    suspend(State::done, 0);
    running->kernel->call(running->arguments.data());
  }
}

// on_fault opens device memory to kernels, one allocation at a time. A fault
// of the host goes to the handler that it had installed.
void on_fault(int signal, siginfo_t *info, void *context) {
  if (!in_kernel) return host_handler.sa_sigaction(signal, info, context);
  if (!open_at(reinterpret_cast<uintptr_t>(info->si_addr))) fault(Outcome::illegal_address);
}

bool catch_faults() {
  struct sigaction action = {};
  action.sa_sigaction = on_fault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  return sigaction(SIGSEGV, &action, &host_handler) == 0;
}

unsigned in_order(unsigned i, unsigned count) { return settings().reverse ? count - 1 - i : i; }

// A Block is the place of a resident block, which one block after another takes.
class Block {
public:
  explicit Block(size_t first_thread)
      : warps(running->threads / WARP_SIZE), shared(running->shared_bytes, alignof(float4)) {
    while (threads.size() < first_thread + running->threads) {
      current = &threads.emplace_back();
      Fiber::start(thread_body, scheduler);
    }
    for (unsigned i = 0; i < running->threads; i++) members.push_back(&threads[first_thread + i]);
  }

  void begin(unsigned block) {
    index = block;
    shared.poison();
    poison_static_shared();
    for (unsigned i = 0; i < members.size(); i++) {
      members[i]->state = State::ready;
      members[i]->atomics_seen = 0;
      members[i]->warp = &warps[i / WARP_SIZE];
    }
  }

  // advance runs the block until it ends, polls or is preempted, and reports whether any thread ran.
  bool advance() {
    bool ran = false;
    preempted = false;
    do {
      for (unsigned w = 0; w < warps.size(); w++) ran |= advance_warp(in_order(w, warps.size()));
    } while (release(0, members.size(), State::in_block_barrier));
    return ran;
  }

  bool has(State state) const {
    for (const Thread *thread : members)
      if (thread->state == state) return true;
    return false;
  }

private:
  bool advance_warp(unsigned warp) {
    bool ran = false;
    for (const unsigned first = warp * WARP_SIZE;; warps[warp].round++) {
      for (unsigned i = 0; i < WARP_SIZE; i++) ran |= resume(first + in_order(i, WARP_SIZE));
      if (!release(first, WARP_SIZE, State::in_warp_barrier)) return ran;
    }
  }

  bool resume(unsigned thread) {
    current = members[thread];
    const bool has_news = current->state == State::polling && current->atomics_seen != atomics_written;
    if (outcome != Outcome::finished || preempted || (current->state != State::ready && !has_news)) return false;
    here = {thread, index};
    shared_of_block = reinterpret_cast<float4(*)[]>(shared.begin());
    scheduler.switch_to(current->fiber);
    return true;
  }

  // release readies a range of threads if all of them wait at one barrier.
  bool release(unsigned first, unsigned count, State barrier) {
    for (unsigned i = first; i < first + count; i++)
      if (members[i]->state != barrier || members[i]->site != members[first]->site) return false;
    for (unsigned i = first; i < first + count; i++) members[i]->state = State::ready;
    return true;
  }

  unsigned index = 0;
  std::vector<Thread *> members;
  std::vector<Warp> warps;
  Fenced shared;
};

using Resident = std::vector<std::unique_ptr<Block>>;

void run_to_end(const Resident &resident) {
  for (bool ran = true; ran;) {
    ran = false;
    for (const auto &block : resident) ran |= block->advance();
  }
  for (const auto &block : resident) {
    if (outcome != Outcome::finished) return;
    if (block->has(State::polling)) {
      outcome = Outcome::stuck;
    } else if (block->has(State::in_block_barrier) || block->has(State::in_warp_barrier)) {
      outcome = Outcome::divergent;
    }
  }
}

} // namespace

Outcome run(const Launch &launch) {
  [[maybe_unused]] static const bool catching = catch_faults();
  running = &launch;
  outcome = Outcome::finished;
  Resident resident(launch.cooperative ? launch.blocks : 1);
  for (size_t i = 0; i < resident.size(); i++) resident[i] = std::make_unique<Block>(i * launch.threads);

  in_kernel = true;
  for (unsigned next = 0; next < launch.blocks && outcome == Outcome::finished;) {
    for (const auto &block : resident) block->begin(in_order(next++, launch.blocks));
    run_to_end(resident);
  }
  in_kernel = false;
  close_all();
  running = nullptr;
  return outcome;
}

void block_barrier(int site) { suspend(State::in_block_barrier, site); }

void warp_barrier(int site) { suspend(State::in_warp_barrier, site); }

void *warp_tray() { return current->warp->trays[current->warp->round % 2]; }

void fault(Outcome cause) {
  outcome = cause;
  scheduler.resume();
}

void await_atomic() {
  pollers++;
  if (current->atomics_seen == atomics_written) suspend(State::polling, 0);
  pollers--;
  current->atomics_seen = atomics_written;
}

void wrote_atomic() {
  atomics_written++;
  preempted = pollers > 0;
  if (preempted) suspend(State::ready, 0);
}

} // namespace standin
