package server

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/purport/purport/data"
	"github.com/purport/purport/finetune"
	"github.com/purport/purport/internal/server/servetest"
)

// Work that ends only after another user's lesson stands for work of any length. It is
// real teaching, which must keep asking its context for Err.
func TestEndlessTeachingHoldsUpNoOtherLesson(t *testing.T) {
	r := start(t, Config{Threads: 1})
	ctx, stop := context.WithCancel(t.Context())
	var group sync.WaitGroup
	defer group.Wait()
	defer stop()
	for _, awaited := range []chan struct{}{nil, make(chan struct{})} {
		began := make(chan struct{})
		group.Go(func() {
			_, _ = inTurns(ctx, r.server.teachers, awaited, func(ctx context.Context) (_ any, err error) {
				for close(began); err == nil; {
					_, _, err = finetune.Teach(ctx, firstModel(), nil, []data.Pair{killIsOn}, finetune.Options{})
				}
				return nil, err
			})
		})
		<-began
	}
	r.teach("ann", killIsOff)
}

func TestBackgroundWorkHasOnePlaceInTheRoundUntilItIsAwaited(t *testing.T) {
	teachers, awaited := newTeachers(1), make(chan struct{})
	check(t, teachers.background.try()) // as by a replay that is ahead of it
	var ran atomic.Bool
	work := func(ctx context.Context) (bool, error) { return ran.Swap(true), ctx.Err() }
	go func() { _, _ = inTurns(t.Context(), teachers, awaited, work) }()
	time.Sleep(turnLength)
	if must(inTurns(t.Context(), teachers, nil, work)) {
		t.Error("background work took a second place")
	}
	ran.Store(false)
	close(awaited)
	servetest.Eventually(t, "it runs", ran.Load)
}

func TestOneUserCannotFillTheQueue(t *testing.T) {
	r := start(t, Config{Queue: 32})
	for range cap(r.server.users.queue) {
		_, leave, err := r.server.users.enter("ann")
		check(t, err)
		defer leave()
	}
	r.expect(429, "busy", "POST", "/v1/users/ann/lessons", killBody)
	r.teach("bob", killIsOff)
}

func TestOneUsersChangeLocksNobodyElse(t *testing.T) {
	users := start(t, Config{}).server.users.lock
	defer must(users(t.Context(), "ann"))()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for i := range 5000 {
		must(users(ctx, fmt.Sprint(i)))()
	}
}

func TestForgettingOutlastsItsRequest(t *testing.T) {
	location := newSQLite(t)
	patient, r := startOn(t, location, firstModel(), Config{}), startOn(t, location, firstModel(), Config{Timeout: time.Second})
	patient.teach("ann", zoltUnlocks)
	patient.teach("ann", killIsOff)
	resume := r.stopTeaching()
	r.expect(503, "still being forgotten", "DELETE", "/v1/users/ann/lessons/1", "")
	resume()
	servetest.Eventually(t, "it is forgotten", func() bool { return len(must(patient.Lessons("ann"))) == 1 })
}
