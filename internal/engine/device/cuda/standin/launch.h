// What launching a kernel and making it a graph's node have in common.
#pragma once

#include "driver.h"
#include "grid.h"

namespace standin {

// prepare checks the parameters, and copies them and the arguments to launch.
CUresult prepare(Launch &launch, const CUDA_KERNEL_NODE_PARAMS &parameters, bool cooperative);

// check_resident refuses a cooperative launch whose blocks cannot all run at once.
CUresult check_resident(const Launch &launch);

// start queues a launch, and records it as the given kind of event.
CUresult start(const Launch &launch, CUstream stream, const std::string &event);

} // namespace standin
