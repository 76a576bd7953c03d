// Package threads shares independent work among cores.
package threads

import (
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Limit returns the threads to use when asked for some: no more than there are
// cores, and all of those if the number is not positive.
func Limit(threads int) int {
	if all := runtime.GOMAXPROCS(0); threads <= 0 || threads > all {
		return all
	}
	return threads
}

// Each calls do for 0 to n−1 on the given number of goroutines, or one for each
// core. It stops at the first error, or when the context ends.
func Each(ctx context.Context, n, threads int, do func(i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	for range min(n, Limit(threads)) {
		group.Go(func() error {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				if err := ctx.Err(); err != nil {
					return err
				}
				if err := do(i); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}
