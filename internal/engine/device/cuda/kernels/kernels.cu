// The one translation unit from which kernels.ptx is made, by `make gpu-ptx`.
//
// No kernel adds floats atomically: every sum has one owner and a fixed order,
// so equal calls give equal bits. Indices are ints, because the host refuses
// matrices of 2³¹ elements.
#include "attention.cu"
#include "gelu.cu"
#include "learning.cu"
#include "norm.cu"
#include "recur.cu"
#include "rows.cu"
#include "self_attention.cu"
#include "sums.cu"
#include "transfer.cu"
