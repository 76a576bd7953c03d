//go:build unix

package program

import (
	"os"
	"runtime"
	"syscall"
	"time"
)

// peakMemory returns an ended process's largest resident size in MiB.
func peakMemory(state *os.ProcessState) float64 {
	size := float64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS == "darwin" {
		return size / (1 << 20)
	}
	return size / (1 << 10)
}

// ProcessTime returns the processor time that the process has used.
func ProcessTime() (time.Duration, bool) {
	var usage syscall.Rusage
	err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()), err == nil
}
