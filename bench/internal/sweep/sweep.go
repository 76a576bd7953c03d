// Package sweep runs the independent runs of an experiment: in parallel,
// resumably, and shared among machines that see one folder.
package sweep

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"
)

// Run is one unit of work. Its result R is stored as JSON, so only exported
// fields survive and no float may be NaN.
type Run[R any] struct {
	// Key names the run in messages and file names, as "accuracy geo seed 3".
	// It is unique in a sweep.
	Key string
	// Settings holds all else that the result depends on, the [Digest] of the
	// data included. A saved result is reused only if Settings gave the same
	// JSON, in which unexported fields do not appear.
	Settings any
	// Do computes the result, beside other runs. If the context cuts it short,
	// it returns an error.
	Do func(context.Context) (R, error)
}

// Options say where and how a sweep runs.
type Options struct {
	Dir     string // results are kept in its folder "runs"
	Shard   Shard  // the share to take; the zero value takes all
	Workers int    // runs at a time; 0 means one for each core
	// Progress, if set, is told of each newly saved run, one call at a time.
	// The counts are of this shard's runs, those saved earlier included.
	Progress func(key string, done, total int)
}

// Complete does the shard's runs that have no saved result, starting them in
// order, and saves each as it ends. Without a shard it returns every run's
// result, in order; with one it returns none.
//
// After a failure or cancellation no further run starts, and those under way
// are still saved if they succeed.
func Complete[R any](ctx context.Context, options Options, runs []Run[R]) ([]R, error) {
	slots, err := newSlots(options.Dir, runs)
	if err != nil {
		return nil, err
	}
	results := make([]R, len(runs))
	var pending []int
	done := 0
	for i, slot := range slots {
		if !options.Shard.takes(i) {
			continue
		}
		switch found, err := slot.load(&results[i]); {
		case err != nil:
			return nil, err
		case found:
			done++
		default:
			pending = append(pending, i)
		}
	}
	if len(pending) > 0 {
		if err := slots[pending[0]].prepare(); err != nil {
			return nil, err
		}
	}

	var progress sync.Mutex
	total := done + len(pending)
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(max(options.Workers, 0), runtime.GOMAXPROCS(0)))
	for _, i := range pending {
		group.Go(func() error {
			if err := running.Err(); err != nil {
				return err
			}
			result, err := runs[i].Do(ctx)
			if err == nil {
				results[i], err = slots[i].save(result)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", runs[i].Key, err)
			}
			progress.Lock()
			defer progress.Unlock()
			if done++; options.Progress != nil {
				options.Progress(runs[i].Key, done, total)
			}
			return nil
		})
	}
	if err = group.Wait(); err != nil && ctx.Err() != nil {
		return nil, fmt.Errorf("stopped with %d of %d runs saved (%w); the same command carries on", done, total, ctx.Err())
	}
	if err != nil || !options.Shard.Whole() {
		return nil, err
	}
	return results, nil
}
