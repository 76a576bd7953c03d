// The driver's calls about modules and launches.
#include "launch.h"

#include <climits>
#include <list>

#include "card.h"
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
  case Outcome::misaligned_address:
    return lose_context(refuse(CUDA_ERROR_MISALIGNED_ADDRESS, name + " used an address that is not aligned"));
  case Outcome::divergent:
    return lose_context(refuse(CUDA_ERROR_LAUNCH_FAILED, name + " has a barrier that not all threads reach"));
  case Outcome::stuck:
    return lose_context(refuse(CUDA_ERROR_LAUNCH_TIMEOUT, name + " waits for a block that never arrives"));
  }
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

CUresult launch_alone(const CUDA_KERNEL_NODE_PARAMS &parameters, bool cooperative, CUstream stream) {
  ENTER_CONTEXT();
  Launch launch{};
  if (const CUresult status = prepare(launch, parameters, cooperative)) return status;
  return start(launch, stream, "launch");
}

} // namespace

CUresult prepare(Launch &launch, const CUDA_KERNEL_NODE_PARAMS &p, bool cooperative) {
  if (const CUresult status = check_function(p.func)) return status;
  const Entry &entry = p.func->entry;
  if (p.gridDimY != 1 || p.gridDimZ != 1 || p.blockDimY != 1 || p.blockDimZ != 1 || p.blockDimX % WARP_SIZE != 0)
    return refuse(CUDA_ERROR_NOT_SUPPORTED, "only one dimension and whole warps are emulated");
  if (p.gridDimX == 0 || p.gridDimX > INT_MAX || p.blockDimX == 0 || p.blockDimX > entry.max_threads)
    return refuse(CUDA_ERROR_INVALID_VALUE, entry.name + ": no such grid or block");
  if (p.sharedMemBytes > p.func->dynamic_shared_limit)
    return refuse(CUDA_ERROR_INVALID_VALUE, entry.name + ": too much shared memory");
  if (!p.kernelParams == !p.extra || (cooperative && p.extra))
    return refuse(CUDA_ERROR_INVALID_VALUE, "give either kernelParams or, unless cooperative, extra");
  const auto *arguments =
      static_cast<const char *>(p.extra ? argument_buffer(p.extra, entry.argument_bytes) : *p.kernelParams);
  if (!arguments) return refuse(CUDA_ERROR_INVALID_VALUE, entry.name + ": no arguments");
  launch = {p.func->kernel,
            p.gridDimX,
            p.blockDimX,
            p.sharedMemBytes,
            entry.static_shared,
            cooperative,
            {arguments, arguments + entry.argument_bytes}};
  return check_resident(launch);
}

CUresult check_resident(const Launch &launch) {
  if (!launch.cooperative) return CUDA_SUCCESS;
  if (launch.static_shared_bytes != 0)
    return refuse(CUDA_ERROR_NOT_SUPPORTED, "static shared memory is not emulated in cooperative launches");
  return launch.blocks > static_cast<unsigned>(card()->multiprocessors) ? CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE
                                                                        : CUDA_SUCCESS;
}

CUresult start(const Launch &launch, CUstream stream, const std::string &event) {
  record(event + " " + launch.kernel->name);
  if (++launch_count == settings().failing_launch)
    return enqueue(stream, [] { lose_context(CUDA_ERROR_LAUNCH_FAILED); });
  return enqueue(stream, [launch] { execute(launch); });
}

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
  return launch_alone(
      {function, grid_x, grid_y, grid_z, block_x, block_y, block_z, shared_bytes, parameters, extra, {}, {}}, false,
      stream);
}

CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                                   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                                   CUstream stream, void **parameters) {
  return launch_alone(
      {function, grid_x, grid_y, grid_z, block_x, block_y, block_z, shared_bytes, parameters, {}, {}, {}}, true,
      stream);
}
