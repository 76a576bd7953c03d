package server

import (
	"context"
	"net/http"
)

// Limits on one request.
const (
	maxBodyBytes   = 1 << 20
	maxBatch       = 256
	maxNBest       = 16
	maxLessonBytes = 16 << 10
	maxUserBytes   = 256
)

var errBusy = &apiError{http.StatusTooManyRequests, "busy", "too many requests are waiting; try again shortly"}

// A semaphore admits as many holders as its capacity, first come first served.
type semaphore chan struct{}

// try returns errBusy rather than wait.
func (s semaphore) try() error {
	select {
	case s <- struct{}{}:
		return nil
	default:
		return errBusy
	}
}

func (s semaphore) acquire(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case s <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s semaphore) release() { <-s }

// holding runs work once the semaphore admits it.
func holding[T any](ctx context.Context, s semaphore, work func() (T, error)) (result T, err error) {
	if err := s.acquire(ctx); err != nil {
		return result, err
	}
	defer s.release()
	return work()
}
