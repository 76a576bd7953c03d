package server

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/purport/purport/data"
	"github.com/purport/purport/finetune"
	inside "github.com/purport/purport/internal/parser"
	"github.com/purport/purport/internal/server/chat"
	"github.com/purport/purport/model"
)

// everyone is the user whose lessons all share. No request can name it.
const everyone = ""

// maxWaiting bounds the exchanges that wait to be learned from, and maxChecks those under way.
const maxWaiting, maxChecks = 256, 4

// A learner makes lessons of the fallback's answers, one user at a time and off the requests' path.
type learner struct {
	mutex   sync.Mutex
	waiting []exchange
	running bool

	checks semaphore
	busy   sync.WaitGroup
	// These count chat requests since the start.
	local, forwarded, checked, agreed atomic.Int64
}

// Settle waits until all that has been answered is learned or checked. No request may be under way.
func (s *Server) Settle() { s.learner.busy.Wait() }

// observe hears of a whole answer.
func (s *Server) observe(e exchange) {
	l := &s.learner
	switch {
	case !s.config.Learn:
	case e.by == byFallback && len(e.calls) > 0:
		s.enqueue(e)
	case e.Reason == chat.Sure && !e.Follows && rand.Float64() < s.config.CheckShare && l.checks.try() == nil:
		l.busy.Go(func() {
			defer l.checks.release()
			s.check(e)
		})
	}
}

// check asks the fallback too. Their disagreement is queued, to withdraw a lesson.
func (s *Server) check(e exchange) {
	calls, err := s.config.Fallback.Ask(context.Background(), e.request)
	if err != nil {
		s.metrics.checks.WithLabelValues("failed").Inc()
		return
	}
	if s.learner.checked.Add(1); e.Agrees(calls) {
		s.learner.agreed.Add(1)
		s.metrics.checks.WithLabelValues("agreed").Inc()
		return
	}
	s.metrics.checks.WithLabelValues("disagreed").Inc()
	e.calls = calls
	s.enqueue(e)
}

func (s *Server) enqueue(e exchange) {
	l := &s.learner
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if e.request = nil; len(l.waiting) == maxWaiting { // a body may be large
		s.metrics.learned.WithLabelValues("dropped").Inc()
		return
	}
	if l.waiting = append(l.waiting, e); !l.running {
		l.running = true
		l.busy.Go(func() {
			for batch := l.next(); batch != nil; batch = l.next() {
				s.learn(batch)
			}
		})
	}
}

// next takes all that waits of the user who has waited longest, since that is one write.
func (l *learner) next() (batch []exchange) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.running = len(l.waiting) > 0; l.running {
		user := l.waiting[0].user
		l.waiting = slices.DeleteFunc(l.waiting, func(e exchange) bool {
			if e.user == user {
				batch = append(batch, e)
			}
			return e.user == user
		})
	}
	return batch
}

func (s *Server) learn(batch []exchange) {
	ctx, cancel := context.WithTimeout(context.Background(), s.config.Timeout*time.Duration(len(batch)))
	defer cancel()
	r, outcomes := &request{generation: s.current.Load(), user: batch[0].user}, []string(nil)
	unlock, err := s.users.lock(ctx, r.user)
	if err == nil {
		defer unlock()
		err = s.update(ctx, r, func(ctx context.Context, m *model.Model, lessons *finetune.Lessons) (_ *finetune.Lessons, err error) {
			outcomes = make([]string, len(batch))
			for i := 0; i < len(batch) && err == nil; i++ {
				if batch[i].by == byLocal {
					lessons, outcomes[i], err = withdraw(ctx, m, lessons, batch[i])
				}
				if outcomes[i] == "" && err == nil { // an error that no lesson made is corrected by one
					lessons, outcomes[i], err = s.learnFrom(ctx, m, lessons, batch[i])
				}
			}
			return lessons, err
		})
	}
	if err != nil {
		s.config.Log.Warn("cannot learn from the fallback", "error", err)
		outcomes = slices.Repeat([]string{"dropped"}, len(batch))
	}
	for _, outcome := range outcomes {
		s.metrics.learned.WithLabelValues(outcome).Inc()
	}
}

func (s *Server) learnFrom(ctx context.Context, m *model.Model, lessons *finetune.Lessons, e exchange) (_ *finetune.Lessons, outcome string, err error) {
	base := inside.Of(m)
	example, tools, ok := e.Teaches(e.calls, e.now, base)
	if !ok {
		return lessons, "unfit", nil
	}
	// What the user taught stands, and an answer that was learned just now need not be again.
	observed := slices.DeleteFunc(lessons.List(), func(l finetune.Lesson) bool { return !l.Observed })
	if view, err := lessons.Apply(m); err != nil || inside.Of(view).Holds(e.Sentence) {
		return lessons, "known", err
	}
	after, _, err := finetune.TeachExamples(ctx, m, lessons, []data.Example{example}, finetune.Options{Observed: true}, tools...)
	if errors.Is(err, finetune.ErrRefused) {
		return lessons, "unfit", nil
	} else if err != nil {
		return nil, "", err
	}
	view, err := after.Apply(m)
	if err == nil && (len(observed) >= s.config.MaxLearned || inside.Of(view).LessonBytes() > s.config.CacheBytes/2) {
		// The oldest go a tenth at a time, since the rest are then put together anew.
		for i := 0; i < min(len(observed), len(observed)/10+1) && err == nil; i++ {
			after, err = after.Forget(ctx, m, observed[i].ID)
		}
	}
	return after, "learned", err
}

// withdraw forgets the lesson that weighed most in an answer, of those that its own user's
// requests have brought. No user's requests take away another's, or those of all.
func withdraw(ctx context.Context, m *model.Model, lessons *finetune.Lessons, e exchange) (_ *finetune.Lessons, outcome string, err error) {
	list := lessons.List()
	for _, id := range e.Lessons(e.now) {
		if e.user == everyone {
			id = -id
		}
		if slices.ContainsFunc(list, func(l finetune.Lesson) bool { return l.ID == id && l.Observed }) {
			lessons, err = lessons.Forget(ctx, m, id)
			return lessons, "withdrawn", err
		}
	}
	return lessons, "", nil
}
