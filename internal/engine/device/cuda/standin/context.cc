// The driver's calls about itself, the card and the context.
#include <fcntl.h>

#include <atomic>
#include <cstdio>

#include "card.h"
#include "driver.h"

struct CUctx_st {
  std::atomic<bool> retained;
  CUresult failure;
};

namespace standin {
namespace {

std::mutex one_call;
std::atomic<bool> initialised;
CUctx_st primary;
thread_local CUcontext bound;

CUresult check_device(CUdevice device) {
  if (!initialised) return CUDA_ERROR_NOT_INITIALIZED;
  return device == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

struct Error {
  CUresult code;
  const char *name, *meaning;
};

#define DESCRIBED(code, meaning) {code, #code, meaning}

constexpr Error ERRORS[] = {
    DESCRIBED(CUDA_ERROR_INVALID_VALUE, "invalid argument"),
    DESCRIBED(CUDA_ERROR_OUT_OF_MEMORY, "out of memory"),
    DESCRIBED(CUDA_ERROR_INVALID_CONTEXT, "invalid device context"),
    DESCRIBED(CUDA_ERROR_INVALID_HANDLE, "invalid resource handle"),
    DESCRIBED(CUDA_ERROR_INVALID_PTX, "a PTX JIT compilation failed"),
    DESCRIBED(CUDA_ERROR_NOT_FOUND, "named symbol not found"),
    DESCRIBED(CUDA_ERROR_NOT_SUPPORTED, "operation not supported"),
    DESCRIBED(CUDA_ERROR_ILLEGAL_ADDRESS, "an illegal memory access was encountered"),
    DESCRIBED(CUDA_ERROR_MISALIGNED_ADDRESS, "misaligned address"),
    DESCRIBED(CUDA_ERROR_LAUNCH_TIMEOUT, "the launch timed out and was terminated"),
    DESCRIBED(CUDA_ERROR_LAUNCH_FAILED, "unspecified launch failure"),
    DESCRIBED(CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE, "too many blocks in cooperative launch"),
};

CUresult look_up(CUresult code, const char *Error::*field, const char **text) {
  *text = nullptr;
  for (const Error &error : ERRORS)
    if (error.code == code) *text = error.*field;
  return *text ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

} // namespace

Call::Call() : lock(one_call) {
  if (!initialised) {
    status = CUDA_ERROR_NOT_INITIALIZED;
  } else if (bound != &primary) {
    status = refuse(CUDA_ERROR_INVALID_CONTEXT, "the thread has no context");
  } else {
    status = primary.failure;
  }
}

void lose_context(CUresult cause) { primary.failure = cause; }

CUresult context_status() { return primary.failure; }

void record(const std::string &event) {
  static const int file = open(settings().log.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  if (file >= 0) dprintf(file, "%s\n", event.c_str());
}

} // namespace standin

using namespace standin;

CUresult cuInit(unsigned flags) {
  if (flags != 0) return CUDA_ERROR_INVALID_VALUE;
  if (!card()) return CUDA_ERROR_NO_DEVICE;
  initialised = true;
  return CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int *version) {
  *version = settings().version;
  return CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult error, const char **text) { return look_up(error, &Error::name, text); }

CUresult cuGetErrorString(CUresult error, const char **text) { return look_up(error, &Error::meaning, text); }

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
  *device = ordinal;
  return check_device(ordinal);
}

CUresult cuDeviceGetName(char *name, int length, CUdevice device) {
  if (const CUresult status = check_device(device)) return status;
  std::snprintf(name, length, "stand-in for %s", card()->name);
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
  if (const CUresult status = check_device(device)) return status;
  const std::pair<CUdevice_attribute, int> known[] = {
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, card()->major},
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, card()->minor},
      {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, card()->multiprocessors},
      {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, card()->shared_per_block},
      {CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH, 1},
  };
  for (const auto &[name, answer] : known) {
    if (name != attribute) continue;
    *value = answer;
    return CUDA_SUCCESS;
  }
  return refuse(CUDA_ERROR_INVALID_VALUE, "unknown device attribute");
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
  if (const CUresult status = check_device(device)) return status;
  primary.retained = true;
  *context = &primary;
  return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context) {
  if (!initialised) return CUDA_ERROR_NOT_INITIALIZED;
  if (context && (context != &primary || !primary.retained)) return CUDA_ERROR_INVALID_CONTEXT;
  bound = context;
  return CUDA_SUCCESS;
}
