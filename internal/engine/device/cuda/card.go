//go:build gpu

package cuda

// #include "arguments.h"
import "C"

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync"

	"gorgonia.org/cu"

	"github.com/purport/purport/internal/engine/device"
)

var (
	//go:embed kernels/kernels.ptx
	kernelsPTX string
	//go:embed kernels/tensor.ptx
	tensorPTX string
)

// These follow from the PTX's .version and .target.
const (
	oldestDriver     = 12000 // CUDA 12.0
	oldestCapability = 75
	tensorCapability = 80 // the first with bf16
)

// A card is what all streams share. It does not change once it is open.
type card struct {
	name    string
	context cu.CUContext
	fastest device.Precision
	graphs  bool // whether scripts are replayed as graphs
	limits
	kernels
}

// limits are the facts of a card that shape a recurrence's launch.
type limits struct {
	multiprocessors int
	sharedBytes     int // the most for one block
	cooperative     bool
}

type kernels struct {
	gather                          kernel[C.Gather]
	add, join, split                kernel[C.Three]
	accumulate                      kernel[C.Accumulate]
	transfer                        kernel[C.Transfer]
	sums, tensorSums                kernel[C.Sums]
	recur, recurGrad                kernel[C.Recur]
	attend                          kernel[C.Attention]
	queriesGrad, keysGrad           kernel[C.AttentionGrad]
	layerNorm, layerNormGrad        kernel[C.LayerNorm]
	gelu                            kernel[C.Gelu]
	floatAttention, tensorAttention selfAttentionKernels
	crossEntropy                    kernel[C.CrossEntropy]
	squaredError                    kernel[C.SquaredError]
	optimise                        kernel[C.Optimise]
}

type selfAttentionKernels struct {
	forward, queriesGrad, keysGrad kernel[C.SelfAttention]
}

// theCard opens the first visible card. It stays open until the process ends,
// because making a context and compiling the PTX take longer than an epoch.
var theCard = sync.OnceValues(func() (*card, error) {
	if version := cu.Version(); version < oldestDriver {
		return nil, driverTooOld(version)
	}
	first, err := cu.GetDevice(0)
	if err != nil {
		return nil, explain("finding a card", err)
	}
	c := &card{fastest: device.Float32, graphs: os.Getenv(GraphsVariable) != "0"}
	if err := c.inspect(first); err != nil {
		return nil, err
	}
	if c.context, err = first.RetainPrimaryCtx(); err != nil {
		return nil, explain("opening the card", err)
	}
	if err := c.bound(c.loadKernels); errors.Is(err, ptxTooNew) {
		return nil, driverTooOld(cu.Version())
	} else if err != nil {
		return nil, explain("loading the kernels", err)
	}
	return c, nil
})

func driverTooOld(version int) error {
	return fmt.Errorf("cuda: the NVIDIA driver is too old: it supports CUDA %d.%d, and purport needs %d.0; install driver 525 or later",
		version/1000, version%1000/10, oldestDriver/1000)
}

func (c *card) inspect(d cu.Device) error {
	name, err := d.Name()
	attribute := func(a cu.DeviceAttribute) (value int) {
		if err == nil {
			value, err = d.Attribute(a)
		}
		return value
	}
	major, minor := attribute(cu.ComputeCapabilityMajor), attribute(cu.ComputeCapabilityMinor)
	c.limits = limits{attribute(cu.MultiprocessorCount), attribute(sharedMemoryOptIn), attribute(cooperativeLaunch) != 0}
	if err != nil {
		return explain("inspecting the card", err)
	}
	if 10*major+minor < oldestCapability {
		return fmt.Errorf("cuda: %s is too old: it has compute capability %d.%d, and purport needs %d.%d; use --device cpu",
			name, major, minor, oldestCapability/10, oldestCapability%10)
	}
	c.name = fmt.Sprintf("cuda: %s (sm_%d%d, %d multiprocessors)", name, major, minor, c.multiprocessors)
	if 10*major+minor >= tensorCapability {
		c.fastest = device.BFloat16
	}
	return nil
}

func (c *card) loadKernels() error {
	f, t := &c.floatAttention, &c.tensorAttention
	err := load(kernelsPTX, map[string]*entry{
		"gather": &c.gather.entry, "add": &c.add.entry, "join": &c.join.entry, "split": &c.split.entry,
		"accumulate": &c.accumulate.entry, "sums": &c.sums.entry, "transfer": &c.transfer.entry,
		"recur": &c.recur.entry, "recur_grad": &c.recurGrad.entry,
		"attend": &c.attend.entry, "queries_grad": &c.queriesGrad.entry, "keys_grad": &c.keysGrad.entry,
		"layer_norm": &c.layerNorm.entry, "layer_norm_grad": &c.layerNormGrad.entry, "gelu": &c.gelu.entry,
		"self_attend": &f.forward.entry, "self_queries_grad": &f.queriesGrad.entry, "self_keys_grad": &f.keysGrad.entry,
		"cross_entropy": &c.crossEntropy.entry, "squared_error": &c.squaredError.entry, "optimise": &c.optimise.entry,
	})
	if err == nil && c.fastest == device.BFloat16 {
		err = load(tensorPTX, map[string]*entry{
			"tensor_sums": &c.tensorSums.entry, "tensor_self_attend": &t.forward.entry,
			"tensor_self_queries_grad": &t.queriesGrad.entry, "tensor_self_keys_grad": &t.keysGrad.entry,
		})
	}
	if err != nil {
		return err
	}
	return errors.Join(allowSharedMemory(c.recur.function, c.sharedBytes), allowSharedMemory(c.recurGrad.function, c.sharedBytes))
}

func load(ptx string, entries map[string]*entry) error {
	module, err := cu.LoadData(ptx)
	if err != nil {
		return err
	}
	for name, e := range entries {
		e.name = name
		if e.function, err = module.Function(name); err != nil {
			return err
		}
	}
	return nil
}

// bound makes calls with the card's context. The driver keeps the context per
// thread, and goroutines move between threads.
func (c *card) bound(calls func() error) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	err := cu.SetCurrentContext(c.context)
	if err == nil {
		err = calls()
	}
	return inDriverWords(err)
}

// explain names what failed, why, and what may help.
func explain(action string, err error) error {
	err = inDriverWords(err)
	advice := "`purport doctor --device cuda` checks the card"
	if errors.Is(err, outOfMemory) {
		advice = "lower --batch or --hidden, or stop other programs on the card"
	}
	return fmt.Errorf("cuda: %s: %w; %s", action, err, advice)
}
