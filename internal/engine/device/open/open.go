// Package open turns a device's name into a device. It is the only package
// that knows which devices a build has.
package open

import (
	"fmt"
	"slices"

	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/device/cpu"
	"github.com/purport/purport/internal/engine/kernel"
	"github.com/purport/purport/internal/threads"
)

// Options configure a device. A card has no use for Threads.
type Options struct {
	Threads   int              // zero, or more than there are cores, means all cores
	Precision device.Precision // float32 where the hardware lacks the one asked for
}

// Device opens "cpu", which is also the meaning of "", or "cuda".
func Device(name string, o Options) (device.Device, error) {
	switch name {
	case "", "cpu":
		kernels, err := kernel.Chosen()
		if err != nil {
			return nil, err
		}
		return cpu.New(kernels, o.Precision, threads.Limit(o.Threads)), nil
	case "cuda":
		return openCUDA(o.Precision)
	}
	return nil, fmt.Errorf("there is no device %q; use cpu or cuda", name)
}

// Fastest returns the fastest floating-point precision of the named device.
func Fastest(name string) device.Precision {
	if name == "cuda" {
		return fastestCUDA()
	}
	if kernels, err := kernel.Chosen(); err == nil && kernels.HasBFloat16() {
		return device.BFloat16
	}
	return device.Float32
}

// Precisions returns those that the named device has, the roughest last.
func Precisions(name string) []device.Precision {
	all := slices.Compact([]device.Precision{device.Float32, Fastest(name)})
	if kernels, err := kernel.Chosen(); name != "cuda" && err == nil && kernels.HasBlocks() {
		all = append(all, device.Int8)
	}
	return all
}
