//go:build gpu

package cuda

// This file has the driver calls that gorgonia.org/cu lacks: cooperative
// launches, arguments wider than 8 bytes, and shared memory beyond 48 KiB.

/*
#cgo LDFLAGS: -lcuda
#cgo noescape launch
#cgo nocallback launch

#include <stdbool.h>
#include <cuda.h>
#include "arguments.h"

// Binding the context in the same call spares locking the goroutine to its thread.
static CUresult launch(CUcontext context, CUstream stream, CUfunction kernel,
		unsigned blocks, unsigned shared, bool cooperative, void *arguments, size_t size) {
	CUresult status = cuCtxSetCurrent(context);
	if (status != CUDA_SUCCESS) return status;
	if (cooperative) return cuLaunchCooperativeKernel(kernel, blocks, 1, 1, THREADS, 1, 1, shared, stream, &arguments);
	void *buffer[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, arguments, CU_LAUNCH_PARAM_BUFFER_SIZE, &size, CU_LAUNCH_PARAM_END};
	return cuLaunchKernel(kernel, blocks, 1, 1, THREADS, 1, 1, shared, stream, NULL, buffer);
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
func handle[H any, W cu.CUContext | cu.Stream | cu.Function](wrapper W) H {
	return *(*H)(unsafe.Pointer(&wrapper))
}

func allowSharedMemory(f cu.Function, bytes int) error {
	return asError(C.cuFuncSetAttribute(handle[C.CUfunction](f), C.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, C.int(bytes)))
}

// A kernel takes one argument, a struct A of arguments.h.
type kernel[A any] struct{ entry }

type entry struct {
	name     string
	function cu.Function
}

// A grid is the shape of a launch. Blocks always have THREADS threads.
type grid struct {
	blocks      int
	sharedBytes int
	cooperative bool // all blocks are resident at once, and may wait for each other
}

// launch queues the kernel on the stream. The driver copies the arguments.
func (k kernel[A]) launch(s *stream, g grid, arguments *A) {
	if s.err != nil || g.blocks == 0 {
		return
	}
	code := C.launch(handle[C.CUcontext](s.context), handle[C.CUstream](s.queue), handle[C.CUfunction](k.function),
		C.uint(g.blocks), C.uint(g.sharedBytes), C.bool(g.cooperative), unsafe.Pointer(arguments), C.size_t(unsafe.Sizeof(*arguments)))
	if err := asError(code); err != nil {
		s.fail("launching the kernel "+k.name, err)
	}
}
