//go:build !gpu

package open

import (
	"errors"

	"github.com/purport/purport/internal/engine/device"
)

func fastestCUDA() device.Precision { return device.Float32 }

func openCUDA(device.Precision) (device.Device, error) {
	return nil, errors.New("this is the CPU build of purport; for --device cuda, build the GPU binary with `make gpu` (see docs/gpu.md)")
}
