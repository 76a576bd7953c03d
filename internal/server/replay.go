package server

import (
	"context"
	"sync"

	"github.com/purport/purport/finetune"
	"github.com/purport/purport/internal/server/store"
)

// A replay moves one user's lessons to the model in service. It outlives the requests
// that wait for it, or a long one would never end.
type replay struct {
	awaited, done chan struct{}
	hurry         func() // closes awaited

	profile profile
	err     error
}

// replays has those under way, at most one a user.
type replays struct {
	queue  semaphore
	mutex  sync.Mutex
	byUser map[string]*replay
}

// startReplay returns the user's replay that is under way, or else starts one of p.
// Those that nobody will wait for may fill only half the queue.
func (s *Server) startReplay(user string, p profile, awaited bool) (*replay, error) {
	all := &s.replays
	all.mutex.Lock()
	defer all.mutex.Unlock()
	if r := all.byUser[user]; r != nil {
		return r, nil
	}
	if !awaited && 2*len(all.queue) >= cap(all.queue) || all.queue.try() != nil {
		return nil, errBusy
	}
	r := &replay{awaited: make(chan struct{}), done: make(chan struct{})}
	r.hurry = sync.OnceFunc(func() { close(r.awaited) })
	all.byUser[user] = r
	go s.runReplay(r, user, p)
	return r, nil
}

func (s *Server) runReplay(r *replay, user string, old profile) {
	defer s.replays.queue.release()
	ctx := context.Background()
	var g *generation
	lessons, err := inTurns(ctx, s.teachers, r.awaited, func(ctx context.Context) (*finetune.Lessons, error) {
		g = s.current.Load()
		return old.lessons.Replay(ctx, g.model)
	})
	var record store.Record
	if err == nil {
		// A revision stands for the pairs, which a replay leaves alone. Were it to change,
		// replicas on different models would keep replaying each other's work.
		r.profile, record, err = g.encode(lessons, old.revision)
	}
	if r.err = err; err == nil {
		r.profile.asOf = old.asOf
		s.cache.put(user, r.profile)
		s.metrics.replays.Inc()
	} else {
		s.config.Log.Warn("cannot replay a user's lessons", "error", err)
	}
	s.replays.mutex.Lock()
	delete(s.replays.byUser, user)
	s.replays.mutex.Unlock()
	close(r.done)
	if err == nil {
		_ = s.store.Put(ctx, user, old.revision, record) // it only spares the next replay
	}
}

// replayed returns the lessons of p on g or a later model.
func (s *Server) replayed(ctx context.Context, g *generation, user string, p profile) (profile, error) {
	for !p.reaches(g) {
		r, err := s.startReplay(user, p, true)
		if err != nil {
			return profile{}, err
		}
		r.hurry()
		select {
		case <-r.done:
		case <-ctx.Done():
			return profile{}, ctx.Err()
		}
		if r.err != nil {
			return profile{}, r.err
		}
		if r.profile.revision == p.revision {
			p = r.profile
		}
	}
	return p, nil
}
