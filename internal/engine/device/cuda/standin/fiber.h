// Fibers: stacks that take turns on one thread.
#pragma once

#include <sys/mman.h>
#include <ucontext.h>

#include <cstddef>
#include <new>

namespace standin {

// A Fiber is a place to continue from. swapcontext would make a system call at
// every switch, so it only serves to enter a new stack.
class Fiber {
public:
  // start runs body on a new stack, until body switches back to caller.
  __attribute__((noinline)) static void start(void (*body)(), Fiber &caller) {
    constexpr size_t STACK_BYTES = size_t{32} << 10;
    ucontext_t context;
    getcontext(&context);
    context.uc_stack.ss_size = STACK_BYTES;
    context.uc_stack.ss_sp = mmap(nullptr, STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (context.uc_stack.ss_sp == MAP_FAILED) throw std::bad_alloc();
    makecontext(&context, body, 0);
    if (__builtin_setjmp(caller.registers) == 0) setcontext(&context);
  }

  // switch_to suspends this fiber, which is the running one.
  __attribute__((noinline)) void switch_to(Fiber &next) {
    if (__builtin_setjmp(registers) == 0) next.resume();
  }

  // resume abandons whatever is running.
  [[noreturn]] __attribute__((noinline)) void resume() { __builtin_longjmp(registers, 1); }

private:
  void *registers[5] = {};
};

} // namespace standin
