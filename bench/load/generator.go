package main

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// maxRequests bounds one measurement.
const maxRequests = 500_000

// saturate has each worker send one request after another, and returns their rate.
func saturate(workers int, duration time.Duration, send func(n int) error) (float64, error) {
	var group errgroup.Group
	var sent atomic.Int64
	started := time.Now()
	for range workers {
		group.Go(func() (err error) {
			for err == nil && time.Since(started) < duration && sent.Load() < maxRequests {
				err = send(int(sent.Add(1)))
			}
			return err
		})
	}
	err := group.Wait()
	return float64(sent.Load()) / time.Since(started).Seconds(), err
}

// latencies are sorted.
type latencies []time.Duration

func (l latencies) String() string {
	ms := func(percentile int) float64 { return l[(len(l)-1)*percentile/100].Seconds() * 1000 }
	return fmt.Sprintf("median %.1f ms, 99th percentile %.1f ms, worst %.1f ms", ms(50), ms(99), ms(100))
}

func (l latencies) with(more latencies) latencies {
	return slices.Sorted(slices.Values(append(l, more...)))
}

// pace sends requests at a steady rate. Each is timed from when it was due, so a
// stall counts against every request that it holds up.
func pace(rate float64, duration time.Duration, send func(n int) error) (latencies, error) {
	taken := make(latencies, min(max(1, int(rate*duration.Seconds())), maxRequests))
	group, ctx := errgroup.WithContext(context.Background())
	group.SetLimit(connections)
	started := time.Now()
	for n := 0; n < len(taken) && ctx.Err() == nil; n++ {
		due := started.Add(time.Duration(float64(n) / rate * float64(time.Second)))
		time.Sleep(time.Until(due))
		group.Go(func() error {
			if time.Since(due) > duration+10*time.Second {
				return fmt.Errorf("the server cannot keep up with %.0f requests a second", rate)
			}
			err := send(n)
			taken[n] = time.Since(due)
			return err
		})
	}
	err := group.Wait()
	slices.Sort(taken)
	return taken, err
}
