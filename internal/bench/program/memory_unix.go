//go:build unix

package program

import (
	"os"
	"runtime"
	"syscall"
)

// peakMemory returns an ended process's largest resident size in MiB.
func peakMemory(state *os.ProcessState) float64 {
	size := float64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS == "darwin" {
		return size / (1 << 20)
	}
	return size / (1 << 10)
}
