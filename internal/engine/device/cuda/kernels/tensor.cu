// The one translation unit from which tensor.ptx is made, by `make gpu-ptx`: the
// kernels that multiply in bf16 on tensor cores. They need compute capability
// 8.0, and a driver refuses a whole module that its card cannot run.
#include "tensor_attention.cu"
#include "tensor_sums.cu"
