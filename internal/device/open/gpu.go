//go:build gpu

package open

import (
	"github.com/purport/purport/internal/device"
	"github.com/purport/purport/internal/device/cuda"
)

func openCUDA() (device.Device, error) { return cuda.New() }
