//go:build gpu

package cuda

// This file has the driver calls that gorgonia.org/cu lacks: graphs, cooperative
// launches, arguments wider than 8 bytes, and shared memory beyond 48 KiB. All need
// the context bound. The driver copies a kernel's arguments before it returns.

/*
#cgo LDFLAGS: -lcuda

#include <stdbool.h>
#include <cuda.h>
#include "arguments.h"

typedef struct {
	CUfunction kernel;
	unsigned blocks, shared;
	bool cooperative;
} Launch;

static CUresult launch_alone(Launch l, void *arguments, size_t size, CUstream stream) {
	if (l.cooperative) return cuLaunchCooperativeKernel(l.kernel, l.blocks, 1, 1, THREADS, 1, 1, l.shared, stream, &arguments);
	void *buffer[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, arguments, CU_LAUNCH_PARAM_BUFFER_SIZE, &size, CU_LAUNCH_PARAM_END};
	return cuLaunchKernel(l.kernel, l.blocks, 1, 1, THREADS, 1, 1, l.shared, stream, NULL, buffer);
}

static CUDA_KERNEL_NODE_PARAMS parameters_of(Launch l, void **arguments) {
	return (CUDA_KERNEL_NODE_PARAMS){
		.func = l.kernel, .gridDimX = l.blocks, .gridDimY = 1, .gridDimZ = 1,
		.blockDimX = THREADS, .blockDimY = 1, .blockDimZ = 1, .sharedMemBytes = l.shared, .kernelParams = arguments,
	};
}

static CUresult add_node(CUgraphNode *node, CUgraph graph, CUgraphNode after, Launch l, void *arguments) {
	const CUDA_KERNEL_NODE_PARAMS parameters = parameters_of(l, &arguments);
	const CUresult status = cuGraphAddKernelNode(node, graph, after ? &after : NULL, after ? 1 : 0, &parameters);
	if (status != CUDA_SUCCESS || !l.cooperative) return status;
	return cuGraphKernelNodeSetAttribute(*node, CU_KERNEL_NODE_ATTRIBUTE_COOPERATIVE, &(CUkernelNodeAttrValue){.cooperative = 1});
}

static CUresult set_node(CUgraphExec executable, CUgraphNode node, Launch l, void *arguments) {
	const CUDA_KERNEL_NODE_PARAMS parameters = parameters_of(l, &arguments);
	return cuGraphExecKernelNodeSetParams(executable, node, &parameters);
}

static const char *name_of(CUresult code) {
	const char *text = NULL;
	cuGetErrorName(code, &text);
	return text;
}

static const char *meaning_of(CUresult code) {
	const char *text = NULL;
	cuGetErrorString(code, &text);
	return text;
}
*/
import "C"

import (
	"fmt"
	"reflect"
	"unsafe"

	"gorgonia.org/cu"
)

// Attributes that cu has no name for.
const (
	cooperativeLaunch = cu.DeviceAttribute(C.CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH)
	sharedMemoryOptIn = cu.DeviceAttribute(C.CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)
)

// A status is an error code of the driver.
type status int

const (
	outOfMemory status = C.CUDA_ERROR_OUT_OF_MEMORY
	ptxTooNew   status = C.CUDA_ERROR_UNSUPPORTED_PTX_VERSION
)

func (s status) Error() string {
	name, meaning := C.name_of(C.CUresult(s)), C.meaning_of(C.CUresult(s))
	if name == nil || meaning == nil {
		return fmt.Sprintf("driver error %d", int(s))
	}
	return fmt.Sprintf("%s (%s)", C.GoString(meaning), C.GoString(name))
}

func asError(code C.CUresult) error {
	if code == C.CUDA_SUCCESS {
		return nil
	}
	return status(code)
}

// inDriverWords turns an error of cu, whose list of codes ends at CUDA 11.0,
// into a status. Other errors pass.
func inDriverWords(err error) error {
	if reflect.TypeOf(err) == reflect.TypeOf(cu.OutOfMemory) {
		return status(reflect.ValueOf(err).Int())
	}
	return err
}

// handle returns the driver's handle, which is all that a wrapper of cu holds.
func handle[H any, W cu.Stream | cu.Function](wrapper W) H {
	return *(*H)(unsafe.Pointer(&wrapper))
}

func allowSharedMemory(f cu.Function, bytes int) error {
	return asError(C.cuFuncSetAttribute(handle[C.CUfunction](f), C.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, C.int(bytes)))
}

// allocatePinned returns memory of the host that kernels can reach at the same address.
func allocatePinned(words int) ([]float32, error) {
	memory := new(unsafe.Pointer)
	if err := asError(C.cuMemAllocHost(memory, C.size_t(words*wordSize))); err != nil {
		return nil, err
	}
	return unsafe.Slice((*float32)(*memory), words), nil
}

// freePinned fails only with the context, which the next call reports.
func freePinned(words []float32) { C.cuMemFreeHost(unsafe.Pointer(&words[0])) }

func (l launch) forDriver() C.Launch {
	return C.Launch{kernel: handle[C.CUfunction](l.function), blocks: C.uint(l.blocks), shared: C.uint(l.sharedBytes), cooperative: C.bool(l.cooperative)}
}

func launchAlone(l launch, arguments []byte, queue cu.Stream) error {
	return asError(C.launch_alone(l.forDriver(), unsafe.Pointer(&arguments[0]), C.size_t(len(arguments)), handle[C.CUstream](queue)))
}

// A graph is a chain of kernels. The driver knows an executable's nodes by those of
// the definition, which must therefore live as long.
type graph struct {
	definition C.CUgraph
	nodes      []C.CUgraphNode
	executable C.CUgraphExec
}

func (g *graph) create() error {
	definition := new(C.CUgraph)
	err := asError(C.cuGraphCreate(definition, 0))
	if err == nil {
		g.definition = *definition
	}
	return err
}

func (g *graph) appendNode(l launch, arguments []byte) error {
	var last C.CUgraphNode
	if len(g.nodes) > 0 {
		last = g.nodes[len(g.nodes)-1]
	}
	node := new(C.CUgraphNode)
	err := asError(C.add_node(node, g.definition, last, l.forDriver(), unsafe.Pointer(&arguments[0])))
	g.nodes = append(g.nodes, *node)
	return err
}

func (g *graph) instantiate() error {
	executable := new(C.CUgraphExec)
	err := asError(C.cuGraphInstantiateWithFlags(executable, g.definition, 0))
	if err == nil {
		g.executable = *executable
	}
	return err
}

// setNode changes later runs of the graph, and none that is queued.
func (g *graph) setNode(i int, l launch, arguments []byte) error {
	return asError(C.set_node(g.executable, g.nodes[i], l.forDriver(), unsafe.Pointer(&arguments[0])))
}

func (g *graph) start(queue cu.Stream) error {
	return asError(C.cuGraphLaunch(g.executable, handle[C.CUstream](queue)))
}

// destroy fails only with the context, which the next call reports.
func (g *graph) destroy() {
	if g.executable != nil {
		C.cuGraphExecDestroy(g.executable)
	}
	if g.definition != nil {
		C.cuGraphDestroy(g.definition)
	}
}
