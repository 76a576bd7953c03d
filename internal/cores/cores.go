// Package cores says what a number of threads means, wherever one is asked for.
package cores

import "runtime"

// Limit returns the threads to use when asked for some: no more than there are
// cores, and all of those if the number is not positive.
func Limit(threads int) int {
	if all := runtime.GOMAXPROCS(0); threads <= 0 || threads > all {
		return all
	}
	return threads
}
