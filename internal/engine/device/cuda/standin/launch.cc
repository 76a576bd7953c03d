// The driver's calls about modules and launches.
#include <climits>
#include <list>

#include "card.h"
#include "driver.h"
#include "grid.h"
#include "ptx.h"

struct CUfunc_st {
  standin::Entry entry;
  const standin::Kernel *kernel;
  size_t dynamic_shared_limit;
};

struct CUmod_st {
  std::list<CUfunc_st> functions;
};

namespace standin {
namespace {

std::list<CUmod_st> modules;
size_t launch_count;

CUresult check_function(CUfunction function) {
  for (const CUmod_st &module : modules)
    for (const CUfunc_st &known : module.functions)
      if (&known == function) return CUDA_SUCCESS;
  return refuse(CUDA_ERROR_INVALID_HANDLE, "not a function");
}

void execute(const Launch &launch) {
  const std::string name = launch.kernel->name;
  switch (run(launch)) {
  case Outcome::finished:
    return;
  case Outcome::illegal_address:
    return lose_context(refuse(CUDA_ERROR_ILLEGAL_ADDRESS, name + " touched memory that is not its own"));
  case Outcome::divergent:
    return lose_context(refuse(CUDA_ERROR_LAUNCH_FAILED, name + " has a barrier that not all threads reach"));
  case Outcome::stuck:
    return lose_context(refuse(CUDA_ERROR_LAUNCH_TIMEOUT, name + " waits for a block that never arrives"));
  }
}

CUresult submit(CUfunction function, Launch launch, bool flat, CUstream stream, const void *arguments) {
  const Entry &entry = function->entry;
  if (!flat || launch.threads % WARP_SIZE != 0)
    return refuse(CUDA_ERROR_NOT_SUPPORTED, "only one dimension and whole warps are emulated");
  if (launch.blocks == 0 || launch.blocks > INT_MAX || launch.threads == 0 || launch.threads > entry.max_threads)
    return refuse(CUDA_ERROR_INVALID_VALUE, entry.name + ": no such grid or block");
  if (launch.shared_bytes > function->dynamic_shared_limit)
    return refuse(CUDA_ERROR_INVALID_VALUE, entry.name + ": too much shared memory");
  if (!arguments) return refuse(CUDA_ERROR_INVALID_VALUE, entry.name + ": no arguments");

  record("launch " + entry.name);
  if (++launch_count == settings().failing_launch)
    return enqueue(stream, [] { lose_context(CUDA_ERROR_LAUNCH_FAILED); });
  launch.kernel = function->kernel;
  launch.arguments.assign(static_cast<const char *>(arguments),
                          static_cast<const char *>(arguments) + entry.argument_bytes);
  return enqueue(stream, [launch] { execute(launch); });
}

// argument_buffer reads cuLaunchKernel's extra, and returns null unless it
// gives a buffer of the right size.
const void *argument_buffer(void **extra, size_t wanted_bytes) {
  const void *buffer = nullptr;
  size_t bytes = 0;
  for (; *extra != CU_LAUNCH_PARAM_END; extra += 2) {
    if (*extra == CU_LAUNCH_PARAM_BUFFER_POINTER) {
      buffer = extra[1];
    } else if (*extra == CU_LAUNCH_PARAM_BUFFER_SIZE) {
      bytes = *static_cast<size_t *>(extra[1]);
    } else {
      return nullptr;
    }
  }
  return bytes == wanted_bytes ? buffer : nullptr;
}

} // namespace
} // namespace standin

using namespace standin;

// The PTX is not run, but it must describe the kernels that are.
CUresult cuModuleLoadData(CUmodule *module, const void *image) {
  ENTER_CONTEXT();
  const Ptx ptx(static_cast<const char *>(image));
  if (ptx.cuda_version == 0) return CUDA_ERROR_INVALID_IMAGE;
  if (ptx.cuda_version > settings().version) return CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
  if (ptx.target > 10 * card()->major + card()->minor) return CUDA_ERROR_INVALID_PTX;
  CUmod_st loaded;
  for (const Entry &entry : ptx.entries) {
    const Kernel *kernel = find_kernel(entry.name);
    if (!kernel || kernel->argument_bytes != entry.argument_bytes)
      return refuse(CUDA_ERROR_INVALID_PTX, entry.name + " differs between the PTX and standin/kernels.cc");
    if (entry.argument_bytes > MAX_ARGUMENT_BYTES || entry.static_shared > DEFAULT_SHARED)
      return refuse(CUDA_ERROR_INVALID_PTX, entry.name + " has too many arguments or too much shared memory");
    loaded.functions.push_back({entry, kernel, DEFAULT_SHARED - entry.static_shared});
  }
  *module = &modules.emplace_back(std::move(loaded));
  return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
  ENTER_CONTEXT();
  if (!module) return CUDA_ERROR_INVALID_HANDLE;
  for (CUfunc_st &candidate : module->functions) {
    if (candidate.entry.name != name) continue;
    *function = &candidate;
    return CUDA_SUCCESS;
  }
  return CUDA_ERROR_NOT_FOUND;
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
  ENTER_CONTEXT();
  if (const CUresult status = check_function(function)) return status;
  if (attribute != CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES || value < 0 ||
      value + function->entry.static_shared > card()->shared_per_block)
    return refuse(CUDA_ERROR_INVALID_VALUE, "no such attribute, or too much shared memory");
  function->dynamic_shared_limit = value;
  return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                        unsigned block_y, unsigned block_z, unsigned shared_bytes, CUstream stream, void **parameters,
                        void **extra) {
  ENTER_CONTEXT();
  if (const CUresult status = check_function(function)) return status;
  if (!parameters == !extra) return refuse(CUDA_ERROR_INVALID_VALUE, "give either kernelParams or extra");
  const void *arguments = extra ? argument_buffer(extra, function->entry.argument_bytes) : *parameters;
  const bool flat = grid_y == 1 && grid_z == 1 && block_y == 1 && block_z == 1;
  return submit(function, {nullptr, grid_x, block_x, shared_bytes, false, {}}, flat, stream, arguments);
}

CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                                   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                                   CUstream stream, void **parameters) {
  ENTER_CONTEXT();
  if (const CUresult status = check_function(function)) return status;
  if (function->entry.static_shared != 0)
    return refuse(CUDA_ERROR_NOT_SUPPORTED, "static shared memory is not emulated in cooperative launches");
  if (grid_x > static_cast<unsigned>(card()->multiprocessors)) return CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE;
  const bool flat = grid_y == 1 && grid_z == 1 && block_y == 1 && block_z == 1;
  return submit(function, {nullptr, grid_x, block_x, shared_bytes, true, {}}, flat, stream,
                parameters ? *parameters : nullptr);
}
