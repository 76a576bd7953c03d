// The driver's calls about streams and memory.
#include <algorithm>
#include <cstring>
#include <deque>
#include <set>
#include <vector>

#include "card.h"
#include "driver.h"
#include "memory.h"

struct CUstream_st {
  std::deque<std::function<void()>> pending;
};

namespace standin {
namespace {

std::set<CUstream> streams;
size_t allocation_count;

CUresult check_stream(CUstream stream) {
  return streams.count(stream) ? CUDA_SUCCESS : refuse(CUDA_ERROR_INVALID_HANDLE, "not a live stream");
}

CUresult drain(CUstream stream) {
  for (; !stream->pending.empty() && context_status() == CUDA_SUCCESS; stream->pending.pop_front())
    stream->pending.front()();
  return context_status();
}

// enqueue_access queues work on a range of device memory.
CUresult enqueue_access(CUstream stream, CUdeviceptr address, size_t bytes, const std::function<void(char *)> &work) {
  if (!holds(address, bytes)) return refuse(CUDA_ERROR_INVALID_VALUE, "the range is not within one allocation");
  return enqueue(stream, [=] {
    if (!open_at(address)) return lose_context(refuse(CUDA_ERROR_ILLEGAL_ADDRESS, "memory was freed while in use"));
    work(reinterpret_cast<char *>(address));
    close_all();
  });
}

} // namespace

CUresult enqueue(CUstream stream, std::function<void()> work) {
  if (const CUresult status = check_stream(stream)) return status;
  stream->pending.push_back(std::move(work));
  return CUDA_SUCCESS;
}

} // namespace standin

using namespace standin;

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
  ENTER_CONTEXT();
  if (flags > CU_STREAM_NON_BLOCKING) return CUDA_ERROR_INVALID_VALUE;
  streams.insert(*stream = new CUstream_st);
  return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream stream) {
  ENTER_CONTEXT();
  if (const CUresult status = check_stream(stream)) return status;
  record("wait");
  return drain(stream);
}

CUresult cuStreamDestroy(CUstream stream) {
  ENTER_CONTEXT();
  if (const CUresult status = check_stream(stream)) return status;
  drain(stream);
  streams.erase(stream);
  delete stream;
  return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t bytes) {
  ENTER_CONTEXT();
  if (bytes == 0) return refuse(CUDA_ERROR_INVALID_VALUE, "an allocation of no bytes");
  record("allocate");
  const size_t failing = settings().failing_allocation;
  *address = failing != 0 && ++allocation_count >= failing ? 0 : allocate(bytes);
  return *address ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

// The real one may wait for pending work, but does not promise to.
CUresult cuMemFree(CUdeviceptr address) {
  ENTER_CONTEXT();
  record("free");
  return release(address) ? CUDA_SUCCESS : refuse(CUDA_ERROR_INVALID_VALUE, "no allocation starts there");
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr dst, const void *src, size_t bytes, CUstream stream) {
  ENTER_CONTEXT();
  record("upload");
  // Pageable memory is staged before the call returns.
  const std::vector<char> staged(static_cast<const char *>(src), static_cast<const char *>(src) + bytes);
  return enqueue_access(stream, dst, bytes, [=](char *memory) { std::memcpy(memory, staged.data(), bytes); });
}

CUresult cuMemcpyDtoHAsync(void *dst, CUdeviceptr src, size_t bytes, CUstream stream) {
  ENTER_CONTEXT();
  record("download");
  return enqueue_access(stream, src, bytes, [=](char *memory) { std::memcpy(dst, memory, bytes); });
}

CUresult cuMemsetD32Async(CUdeviceptr dst, unsigned value, size_t count, CUstream stream) {
  ENTER_CONTEXT();
  if (dst % sizeof value != 0) return refuse(CUDA_ERROR_INVALID_VALUE, "the address is not aligned");
  record("fill");
  return enqueue_access(stream, dst, count * sizeof value,
                        [=](char *memory) { std::fill_n(reinterpret_cast<unsigned *>(memory), count, value); });
}
