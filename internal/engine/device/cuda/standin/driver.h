// A stand-in for libcuda.so.1, for tests only. It has the calls that purport
// makes, with the signatures of the toolkit's cuda.h.
//
// Where the real driver may do one of several things, this one does the least
// convenient: work waits in its stream until someone waits for it, and only one
// block on each multiprocessor counts as resident.
#pragma once

#pragma GCC visibility push(default)
#include <cuda.h>
#pragma GCC visibility pop

#include <cstdio>
#include <functional>
#include <mutex>
#include <string>

namespace standin {

// A Call serialises a driver call, and checks what every call on a context needs.
class Call {
public:
  Call();
  CUresult status = CUDA_SUCCESS;

private:
  std::lock_guard<std::mutex> lock;
};

// lose_context makes this and every later call fail, as a kernel's fault does.
void lose_context(CUresult cause);
CUresult context_status();

// refuse prints why a call fails, which the real driver leaves one to guess.
inline CUresult refuse(CUresult code, const std::string &why) {
  std::fprintf(stderr, "stand-in driver: %s\n", why.c_str());
  return code;
}

// record adds a line to the file that STANDIN_LOG names.
void record(const std::string &event);

// enqueue refuses what is not a live stream, the default stream included.
CUresult enqueue(CUstream stream, std::function<void()> work);

} // namespace standin

#define ENTER_CONTEXT()                                                                                                \
  const standin::Call call;                                                                                            \
  if (call.status != CUDA_SUCCESS) return call.status
