package server

import (
	"context"
	"sync"

	"github.com/purport/purport/model"
)

// An overlay is a profile's model on top of one revision of the lessons that all share.
type overlay struct {
	mutex  sync.Mutex
	shared *model.Model // that revision's own, which tells it from others
	model  *model.Model
}

// modelFor returns the request's model as a user has taught it, over what has been learned for
// all. The request then speaks of the model that the user's lessons are on.
func (s *Server) modelFor(ctx context.Context, r *request, user string) (*model.Model, lessonsStatus) {
	var own profile
	status := lessonsCurrent
	if user != everyone {
		own, status = s.profileFor(ctx, r.generation, user)
	}
	m := r.use(own)
	if !s.config.Learn {
		return m, status
	}
	// Without these the model is only less often sure.
	shared, _ := s.profileFor(ctx, r.generation, everyone)
	if own.on == nil {
		if shared.on != nil {
			r.generation = shared.on
		}
		own = profile{overlay: shared.alone}
	}
	if shared.on == nil || shared.on.hash != r.hash {
		return m, status
	}
	o := own.overlay
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.shared != shared.taught {
		over, err := own.lessons.ApplyOver(r.model, shared.lessons)
		if err != nil {
			s.config.Log.Warn("cannot apply a user's lessons over those of all", "error", err)
			return m, status
		}
		o.shared, o.model = shared.taught, over
	}
	return o.model, status
}
