package store

import (
	"context"
	"fmt"
	"time"
)

const watchInterval = 500 * time.Millisecond

// Up reports whether the database answered when it was last probed.
func (s *Store) Up() bool { return !s.down.Load() }

// attempt runs a query, unless the database is known to be down: a database that
// hangs must not make every caller wait out the time-out.
func (s *Store) attempt(ctx context.Context, timeout time.Duration, query func(context.Context) error) error {
	if !s.Up() {
		return ErrUnavailable
	}
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	err := query(limited)
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	select {
	case s.suspect <- struct{}{}:
	default:
	}
	return fmt.Errorf("%w: %w", ErrUnavailable, err)
}

// startWatch probes the database at intervals, and at once after a failure.
func (s *Store) startWatch() {
	ctx, cancel := context.WithCancel(context.Background())
	stopped := make(chan struct{})
	s.stopWatch = func() {
		cancel()
		<-stopped
	}
	go func() {
		defer close(stopped)
		for {
			select {
			case <-ctx.Done():
				return
			case <-s.suspect:
			case <-time.After(watchInterval):
			}
			s.down.Store(s.probe(ctx) != nil)
		}
	}()
}

func (s *Store) probe(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, s.readTimeout)
	defer cancel()
	_, err := s.get.ExecContext(ctx, "", int64(None))
	return err
}
