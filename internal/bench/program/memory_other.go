//go:build !unix

package program

import "os"

// peakMemory is zero where the system does not report it.
func peakMemory(*os.ProcessState) float64 { return 0 }
