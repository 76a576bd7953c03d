//go:build gpu

package open

import (
	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/device/cuda"
)

func openCUDA() (device.Device, error) { return cuda.New() }
