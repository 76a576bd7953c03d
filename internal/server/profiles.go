package server

import (
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/purport/purport/finetune"
	"github.com/purport/purport/internal/store"
	"github.com/purport/purport/model"
)

const (
	// freshFor is how long a parse trusts a cached profile, and so how long a lesson
	// takes to reach other replicas.
	freshFor = 800 * time.Millisecond
	// checkAfter is when a parse has the profile checked without waiting for that, so
	// that a busy user's parses never wait for the store.
	checkAfter = 500 * time.Millisecond
	// loadTimeout limits a load that its requests have stopped waiting for.
	loadTimeout = 5 * time.Minute
)

// A generation is one model with all that derives from it. A reload replaces it whole.
type generation struct {
	model *model.Model
	hash  string
	cache *cache
	loads singleflight.Group
}

// A lessonsStatus says which of a user's lessons a parse had.
type lessonsStatus string

const (
	lessonsCurrent     lessonsStatus = "current"
	lessonsStale       lessonsStatus = "stale" // the cached ones, which could not be checked
	lessonsUnavailable lessonsStatus = "unavailable"
)

// modelFor returns the best model that can be had for a user's parse in good time.
func (s *Server) modelFor(ctx context.Context, g *generation, user string) (*model.Model, lessonsStatus) {
	cached, ok := g.cache.get(user)
	if ok && time.Since(cached.asOf) < checkAfter {
		return cached.model, lessonsCurrent
	}
	// The load outlives its request, or a long replay would never end.
	loaded := g.loads.DoChan(user, func() (any, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), loadTimeout)
		defer cancel()
		p, err := s.load(ctx, g, user)
		// The store's bare error repeats, for every request, a failure that is in the metrics.
		if err != nil && err != store.ErrUnavailable { //nolint:errorlint // see above
			s.config.Log.Warn("cannot load a user's lessons", "error", err)
		}
		return p, err
	})
	if ok && time.Since(cached.asOf) < freshFor {
		return cached.model, lessonsCurrent
	}
	select {
	case result := <-loaded:
		if result.Err == nil {
			return result.Val.(profile).model, lessonsCurrent
		}
	case <-time.After(s.config.Timeout / 6):
	case <-ctx.Done():
	}
	s.metrics.degradedParses.Add(1)
	if ok {
		return cached.model, lessonsStale
	}
	return g.model, lessonsUnavailable
}

// load returns a user's profile as the store has it now.
func (s *Server) load(ctx context.Context, g *generation, user string) (profile, error) {
	p, _ := g.cache.get(user)
	asOf := time.Now()
	record, err := s.store.Get(ctx, user, p.revision)
	switch {
	case err != nil:
	case record.Revision == store.None:
		p = profile{model: g.model}
	case record.Revision != p.revision:
		p, err = s.decode(ctx, g, user, record)
	}
	if err != nil {
		return profile{}, err
	}
	p.asOf = asOf
	return g.cache.put(user, p), nil
}

// decode readies a record for the model, replaying it if it was learned on another.
func (s *Server) decode(ctx context.Context, g *generation, user string, record store.Record) (profile, error) {
	lessons := new(finetune.Lessons)
	if err := lessons.UnmarshalBinary(record.Lessons); err != nil {
		return profile{}, fmt.Errorf("stored lessons: %w", err)
	}
	taught, err := lessons.Apply(g.model)
	if !errors.Is(err, finetune.ErrOtherModel) {
		return profile{lessons: lessons, model: taught, revision: record.Revision, storedBytes: len(record.Lessons)}, err
	}
	if err := s.replayQueue.try(); err != nil {
		return profile{}, err
	}
	defer s.replayQueue.release()
	lessons, err = holding(ctx, s.teachThreads, func() (*finetune.Lessons, error) { return lessons.Replay(ctx, g.model) })
	if err != nil {
		return profile{}, err
	}
	s.metrics.replays.Add(1)
	// A revision stands for the pairs, which a replay leaves alone. Were it to change,
	// replicas on different models would keep replaying each other's work.
	p, record, err := g.encode(lessons, record.Revision)
	if err == nil {
		// It only saves the next replay, so no parse waits for it behind others' lessons.
		go func() { _ = s.store.Put(context.WithoutCancel(ctx), user, record.Revision, record) }()
	}
	return p, err
}

func (g *generation) encode(lessons *finetune.Lessons, revision store.Revision) (profile, store.Record, error) {
	taught, err := lessons.Apply(g.model)
	if err != nil {
		return profile{}, store.Record{}, err
	}
	encoded, err := lessons.MarshalBinary()
	return profile{lessons: lessons, model: taught, revision: revision, storedBytes: len(encoded)},
		store.Record{Revision: revision, Lessons: encoded}, err
}

// update stores what change makes of a user's lessons, and returns once that is
// durable. If another replica writes first, change runs again on its result.
func (s *Server) update(ctx context.Context, g *generation, user string, change func(*finetune.Lessons) (*finetune.Lessons, error)) error {
	lock := s.writers.of(user)
	if err := lock.acquire(ctx); err != nil {
		return err
	}
	defer lock.release()
	for {
		old, err := s.load(ctx, g, user)
		if err != nil {
			return err
		}
		lessons, err := holding(ctx, s.teachThreads, func() (*finetune.Lessons, error) { return change(old.lessons) })
		if err != nil {
			return err
		}
		p, record, err := g.encode(lessons, store.NewRevision())
		if err == nil {
			err = s.store.Put(ctx, user, old.revision, record)
		}
		if err == nil {
			s.written(g, user, p)
		}
		if !errors.Is(err, store.ErrConflict) {
			return err
		}
	}
}

// erase removes a user from the store and the cache, without reading the lessons.
func (s *Server) erase(ctx context.Context, g *generation, user string) error {
	lock := s.writers.of(user)
	if err := lock.acquire(ctx); err != nil {
		return err
	}
	defer lock.release()
	err := s.store.Erase(ctx, user)
	if err == nil {
		s.written(g, user, profile{model: g.model})
	}
	return err
}

// written makes the user's next parse on this replica see a write.
func (s *Server) written(g *generation, user string, p profile) {
	p.asOf = time.Now()
	g.cache.put(user, p)
	if current := s.current.Load(); current != g {
		current.cache.remove(user)
	}
}
