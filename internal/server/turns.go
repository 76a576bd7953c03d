package server

import (
	"context"
	"sync"
	"time"
)

// turnLength is how long one user's work keeps a teaching thread that others wait for.
const turnLength = 50 * time.Millisecond

// teachers share the teaching threads out in turns. Each user who waits for an answer
// has a place in the round, and all the work that nobody waits for has one a thread.
type teachers struct{ threads, background semaphore }

func newTeachers(threads int) teachers {
	return teachers{make(semaphore, threads), make(semaphore, threads)}
}

// inTurns runs work on a teaching thread. Until awaited is closed, unless it is nil, the
// work is in the background.
func inTurns[T any](ctx context.Context, t teachers, awaited <-chan struct{}, work func(context.Context) (T, error)) (result T, err error) {
	turn := &turn{Context: ctx, teachers: t, awaited: awaited}
	if err := turn.take(); err != nil {
		return result, err
	}
	defer turn.finish()
	return work(turn)
}

// A turn is the context of work on a teaching thread. Teaching calls Err between its
// steps, to know whether to go on, and that is where it waits for its next turn.
type turn struct {
	context.Context
	teachers
	awaited <-chan struct{}

	mutex sync.Mutex
	held  []semaphore
	began time.Time
}

func (t *turn) Err() error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.held != nil && time.Since(t.began) > turnLength {
		t.pass()
		return t.take()
	}
	return t.Context.Err()
}

// take holds nothing if it fails.
func (t *turn) take() error {
	if t.awaited != nil {
		select {
		case t.background <- struct{}{}:
			t.held = append(t.held, t.background)
		case <-t.awaited:
			t.awaited = nil
		case <-t.Done():
		}
	}
	if err := t.threads.acquire(t.Context); err != nil {
		t.pass()
		return err
	}
	t.held, t.began = append(t.held, t.threads), time.Now()
	return nil
}

func (t *turn) pass() {
	for _, s := range t.held {
		s.release()
	}
	t.held = nil
}

func (t *turn) finish() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.pass()
}
