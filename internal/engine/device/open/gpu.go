//go:build gpu

package open

import (
	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/device/cuda"
)

func openCUDA(p device.Precision) (device.Device, error) { return cuda.New(p) }

func fastestCUDA() device.Precision { return cuda.Fastest() }
