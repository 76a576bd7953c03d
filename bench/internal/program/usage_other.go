//go:build !unix

package program

import (
	"os"
	"time"
)

// peakMemory is zero where the system does not report it.
func peakMemory(*os.ProcessState) float64 { return 0 }

// ProcessTime is not known there either.
func ProcessTime() (time.Duration, bool) { return 0, false }
