// The driver's calls about streams, events and memory. It has no copies:
// purport's go through a kernel, which must stay within pinned memory.
#include <deque>
#include <set>

#include "card.h"
#include "driver.h"
#include "memory.h"

struct CUstream_st {
  std::deque<std::function<void()>> pending;
  size_t done = 0;
};

struct CUevent_st {
  CUstream stream = nullptr;
  size_t place = 0; // the stream's work before the event
};

namespace standin {
namespace {

std::set<CUstream> streams;
std::set<CUevent> events;
size_t allocation_count;

CUresult check_stream(CUstream stream) {
  return streams.count(stream) ? CUDA_SUCCESS : refuse(CUDA_ERROR_INVALID_HANDLE, "not a live stream");
}

CUresult check_event(CUevent event) {
  return events.count(event) ? CUDA_SUCCESS : refuse(CUDA_ERROR_INVALID_HANDLE, "not a live event");
}

// drain runs a stream's work until so much of it is done, and no further.
CUresult drain(CUstream stream, size_t until = SIZE_MAX) {
  for (; stream->done < until && !stream->pending.empty() && context_status() == CUDA_SUCCESS; stream->done++) {
    stream->pending.front()();
    stream->pending.pop_front();
  }
  return context_status();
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
  *address = failing != 0 && ++allocation_count >= failing ? 0 : allocate(bytes, Side::card);
  return *address ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

// The real one may wait for pending work, but does not promise to.
CUresult cuMemFree(CUdeviceptr address) {
  ENTER_CONTEXT();
  record("free");
  return release(address, Side::card) ? CUDA_SUCCESS : refuse(CUDA_ERROR_INVALID_VALUE, "no allocation starts there");
}

CUresult cuMemAllocHost(void **address, size_t bytes) {
  ENTER_CONTEXT();
  if (bytes == 0) return refuse(CUDA_ERROR_INVALID_VALUE, "an allocation of no bytes");
  record("pin");
  *address = reinterpret_cast<void *>(allocate(bytes, Side::host));
  return CUDA_SUCCESS;
}

CUresult cuMemFreeHost(void *address) {
  ENTER_CONTEXT();
  record("unpin");
  const bool released = release(reinterpret_cast<uintptr_t>(address), Side::host);
  return released ? CUDA_SUCCESS : refuse(CUDA_ERROR_INVALID_VALUE, "no pinned memory starts there");
}

CUresult cuEventCreate(CUevent *event, unsigned) {
  ENTER_CONTEXT();
  events.insert(*event = new CUevent_st);
  return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
  ENTER_CONTEXT();
  if (const CUresult status = check_event(event)) return status;
  if (const CUresult status = check_stream(stream)) return status;
  *event = {stream, stream->done + stream->pending.size()};
  return CUDA_SUCCESS;
}

CUresult cuEventSynchronize(CUevent event) {
  ENTER_CONTEXT();
  if (const CUresult status = check_event(event)) return status;
  record("catch up");
  return streams.count(event->stream) ? drain(event->stream, event->place) : CUDA_SUCCESS;
}

CUresult cuEventDestroy(CUevent event) {
  ENTER_CONTEXT();
  if (const CUresult status = check_event(event)) return status;
  events.erase(event);
  delete event;
  return CUDA_SUCCESS;
}
