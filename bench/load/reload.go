package main

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"sync/atomic"
	"time"

	"github.com/purport/purport/data"
	"github.com/purport/purport/finetune"
	"github.com/purport/purport/internal/files/atomicfile"
	"github.com/purport/purport/internal/server/servetest"
)

const (
	reloadLessons = 10  // of each user
	reloadRate    = 100 // parses a second
	heavyLessons  = 9
)

// measureReload times parses while the file that is served becomes another model, and then while
// one user teaches lessons of the largest size and forgets the first. A parse that lacks its
// user's lessons is an error.
func measureReload(w *workload, served, next string, duration time.Duration) error {
	if err := copyFile(served, next); err != nil {
		return err
	}
	parses, err := beside(w, duration, func() error {
		reply, err := w.client.Do("POST", "/v1/reload", "")
		if err == nil && reply.Status != http.StatusOK {
			return fmt.Errorf("the reload got status %d: %s", reply.Status, reply.Body)
		}
		return err
	})
	if err != nil {
		return err
	}
	replays, err := w.client.Metric("replays_total")
	fmt.Printf("through a reload and %.0f replays: %v\n", replays, parses)
	if err != nil {
		return err
	}
	var small latencies
	if parses, err = beside(w, duration, func() (err error) {
		heavy := make(chan error)
		go func() { heavy <- w.teachHeavily() }()
		small, err = pace(2, duration, func(n int) error { return w.teach("neighbour", n) })
		return errors.Join(err, <-heavy)
	}); err != nil {
		return err
	}
	fmt.Printf("beside a heavy user: %v\n  others' lessons: %v\n", parses, small)
	return nil
}

// beside times parses for the duration, again and again until some other work is done.
func beside(w *workload, duration time.Duration, work func() error) (all latencies, err error) {
	var done atomic.Bool
	result := make(chan error, 1)
	go func() {
		result <- work()
		done.Store(true)
	}()
	for err == nil && (all == nil || !done.Load()) {
		var some latencies
		some, err = pace(reloadRate, duration, w.parse)
		all = all.with(some)
	}
	return all, errors.Join(err, <-result)
}

func (w *workload) teachHeavily() error {
	for lesson := range heavyLessons {
		pairs := make([]data.Pair, finetune.MaxPairs)
		for i := range pairs {
			n := lesson*len(pairs) + i
			pairs[i] = invented(w.pairs[n%len(w.pairs)].Known, n)
		}
		if _, err := w.client.Teach("heavy", pairs...); err != nil {
			return err
		}
	}
	began := time.Now()
	reply, err := w.client.Do("DELETE", servetest.UserPath("heavy")+"/lessons/1", "")
	fmt.Printf("forgetting the first of %d lessons of %d pairs: status %d after %.1f s\n", heavyLessons, finetune.MaxPairs, reply.Status, time.Since(began).Seconds())
	return err
}

func copyFile(to, from string) error {
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return atomicfile.WriteFile(to, content)
}
