package store

import (
	"context"
	"fmt"
	"time"
)

const watchInterval = 500 * time.Millisecond

// Up reports whether the database could be read and written when it was last probed.
func (s *Store) Up() bool { return s.unreadable.Load() == nil && !s.unwritable.Load() }

// attempt runs a query, unless the database is known to be down: a database that
// hangs must not make every caller wait out the time-out.
func (s *Store) attempt(ctx context.Context, timeout time.Duration, query func(context.Context) error) error {
	if cause := s.unreadable.Load(); cause != nil {
		return fmt.Errorf("%w: %w", ErrUnavailable, *cause)
	}
	err := s.within(ctx, timeout, query)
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

// within runs a query, which counts only if the database is in its place before and after.
func (s *Store) within(ctx context.Context, timeout time.Duration, query func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	if err := s.inPlace(); err != nil {
		return err
	}
	if err := query(ctx); err != nil {
		return err
	}
	return s.inPlace()
}

// startWatch probes and tidies the database at intervals, and at once after a failure.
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
			s.probe(ctx)
		}
	}()
}

func (s *Store) probe(ctx context.Context) {
	if err := s.within(ctx, s.readTimeout, s.probeReading); err != nil {
		s.unreadable.Store(&err)
		return
	}
	failed := s.within(ctx, s.readTimeout, s.probeWriting) != nil
	// On recovery too, for the sessions that began since the last probe.
	if failed || !s.Up() {
		s.reconnect()
	}
	s.unwritable.Store(failed)
	s.unreadable.Store(nil)
	s.tidy()
}

func (s *Store) probeReading(ctx context.Context) error {
	_, err := s.reader.ExecContext(ctx, getQuery, "", int64(None))
	return err
}
