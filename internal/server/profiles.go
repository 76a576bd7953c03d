package server

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/purport/purport/finetune"
	"github.com/purport/purport/internal/server/store"
	"github.com/purport/purport/model"
)

const (
	// freshFor is how long a parse trusts a cached profile, and so how long a lesson
	// takes to reach other replicas.
	freshFor = 800 * time.Millisecond
	// checkAfter is when a parse has the profile checked without waiting for that, so
	// that a busy user's parses never wait for the store.
	checkAfter = 500 * time.Millisecond
)

// A profile is one user's lessons. It never changes.
type profile struct {
	lessons *finetune.Lessons
	// count is the number of lessons. With none, the profile fits every model and holds none.
	count int
	// on is the model that they were learned on, and taught that model seen through them.
	// Both are nil if the server does not have it.
	on     *generation
	taught *model.Model
	// overlay is these over the lessons of all, and alone those for a user who has none.
	overlay, alone *overlay

	revision store.Revision
	// asOf is a time at which the store had no later revision.
	asOf time.Time
	// storedBytes is the size of the lessons in the store.
	storedBytes int
}

// newProfile applies lessons to the first of some generations that they were learned on.
func newProfile(lessons *finetune.Lessons, record store.Record, among ...*generation) (p profile, err error) {
	p = profile{lessons: lessons, count: len(lessons.List()), revision: record.Revision, storedBytes: len(record.Lessons)}
	for _, g := range among {
		if p.count > 0 && g != nil && g.hash == lessons.Model() {
			p.on, p.overlay, p.alone = g, new(overlay), new(overlay)
			p.taught, err = lessons.Apply(g.model)
			break
		}
	}
	return p, err
}

// reaches reports whether the lessons are ready on g or on a later model.
func (p profile) reaches(g *generation) bool {
	return p.count == 0 || p.on != nil && (p.on.hash == g.hash || p.on.number > g.number)
}

// use makes a request speak of the model that the lessons are on, and returns it as taught.
func (r *request) use(p profile) *model.Model {
	if p.on == nil {
		return r.model
	}
	r.generation = p.on
	return p.taught
}

// A lessonsStatus says which of a user's lessons a parse had.
type lessonsStatus string

const (
	lessonsCurrent     lessonsStatus = "current"
	lessonsStale       lessonsStatus = "stale" // the cached ones, which could not be checked
	lessonsUnavailable lessonsStatus = "unavailable"
)

// profileFor returns the best that can be had for a user's parse in good time. Lessons
// stay on an earlier model until they are ready on g, so a reload makes nobody wait.
func (s *Server) profileFor(ctx context.Context, g *generation, user string) (profile, lessonsStatus) {
	ctx, cancel := context.WithTimeout(ctx, s.config.Timeout/6)
	defer cancel()
	p, status := s.checked(ctx, user)
	switch {
	case p.reaches(g):
	case p.on != nil:
		_, _ = s.startReplay(user, p, false) // if the queue is full, a later parse does
	default:
		var err error
		if p, err = s.replayed(ctx, g, user, p); err != nil {
			status = lessonsUnavailable
		}
	}
	if status != lessonsCurrent {
		s.metrics.degradedParses.Inc()
	}
	return p, status
}

// checked returns a user's cached profile, after asking the store if it is too old.
func (s *Server) checked(ctx context.Context, user string) (profile, lessonsStatus) {
	cached, ok := s.cache.get(user)
	if ok && time.Since(cached.asOf) < checkAfter {
		return cached, lessonsCurrent
	}
	loaded := s.loads.DoChan(user, func() (any, error) {
		p, err := s.load(context.WithoutCancel(ctx), user) // no request may be waiting
		// An outage is in the metrics, and would be logged for every request.
		if err != nil && s.store.Up() {
			s.config.Log.Warn("cannot load a user's lessons", "error", err)
		}
		return p, err
	})
	if ok && time.Since(cached.asOf) < freshFor {
		return cached, lessonsCurrent
	}
	select {
	case result := <-loaded:
		if result.Err == nil {
			return result.Val.(profile), lessonsCurrent
		}
	case <-ctx.Done():
	}
	if ok {
		return cached, lessonsStale
	}
	return profile{}, lessonsUnavailable
}

// load returns a user's profile as the store has it now.
func (s *Server) load(ctx context.Context, user string) (profile, error) {
	p, _ := s.cache.get(user)
	asOf := time.Now()
	record, err := s.store.Get(ctx, user, p.revision)
	switch {
	case err != nil:
	case record.Revision == store.None:
		p = profile{}
	case record.Revision != p.revision:
		lessons := new(finetune.Lessons)
		if err := lessons.UnmarshalBinary(record.Lessons); err != nil {
			return profile{}, fmt.Errorf("stored lessons: %w", err)
		}
		p, err = newProfile(lessons, record, s.current.Load(), s.previous.Load(), p.on)
	}
	if err != nil {
		return profile{}, err
	}
	p.asOf = asOf
	return s.cache.put(user, p), nil
}

// ready returns the lessons of a request's user as the store has them now, and on the
// request's model, which becomes a later one if they are.
func (s *Server) ready(ctx context.Context, r *request) (profile, error) {
	p, err := s.load(ctx, r.user)
	if err == nil {
		p, err = s.replayed(ctx, r.generation, r.user, p)
	}
	r.use(p)
	return p, err
}

// encode returns lessons of this model as a profile, and as the record to store.
func (g *generation) encode(lessons *finetune.Lessons, revision store.Revision) (profile, store.Record, error) {
	encoded, err := lessons.MarshalBinary()
	if err != nil {
		return profile{}, store.Record{}, err
	}
	record := store.Record{Revision: revision, Lessons: encoded}
	p, err := newProfile(lessons, record, g)
	return p, record, err
}

// A change makes new lessons of a user's, on the model that they were learned on.
type change func(context.Context, *model.Model, *finetune.Lessons) (*finetune.Lessons, error)

// try returns the profile of a request's user, and what change makes of its lessons.
func (s *Server) try(ctx context.Context, r *request, change change) (old profile, lessons *finetune.Lessons, err error) {
	if old, err = s.ready(ctx, r); err != nil {
		return old, nil, err
	}
	lessons, err = inTurns(ctx, s.teachers, nil, func(ctx context.Context) (*finetune.Lessons, error) {
		return change(ctx, r.model, old.lessons)
	})
	return old, lessons, err
}

// update stores what change makes of the lessons of a request's user, who is locked, and
// returns once that is durable. If another replica writes first, change runs again on its result.
func (s *Server) update(ctx context.Context, r *request, change change) error {
	for {
		old, lessons, err := s.try(ctx, r, change)
		if err != nil || lessons == old.lessons {
			return err
		}
		p, record, err := r.encode(lessons, store.NewRevision())
		if err == nil {
			err = s.store.Put(ctx, r.user, old.revision, record)
		}
		if err == nil {
			s.written(r.user, p)
		}
		if !errors.Is(err, store.ErrConflict) {
			return err
		}
	}
}

// written makes the user's next parse on this replica see a write.
func (s *Server) written(user string, p profile) {
	p.asOf = time.Now()
	s.cache.put(user, p)
}
