package server

import (
	"context"
	"net/http"
	"strconv"

	"github.com/purport/purport/finetune"
	"github.com/purport/purport/model"
)

func (s *Server) listLessons(r *request) (any, error) {
	_, leave, err := s.users.enter(r.user)
	if err != nil {
		return nil, err
	}
	defer leave()
	p, err := s.ready(r.Context(), r)
	if err != nil {
		return nil, err
	}
	return struct {
		Lessons []finetune.Lesson `json:"lessons"`
		Model   string            `json:"model"`
	}{p.lessons.List(), r.hash}, nil
}

// forget goes on when its request has ended, or one that takes longer than a request
// may could never be done.
func (s *Server) forget(r *request) (any, error) {
	id, err := strconv.Atoi(r.PathValue("id"))
	if err != nil {
		return nil, finetune.ErrNoLesson
	}
	unlock, err := s.users.lock(r.Context(), r.user)
	if err != nil {
		return nil, err
	}
	own, done := *r, make(chan error, 1)
	go func() {
		err := s.update(context.WithoutCancel(own.Context()), &own, func(ctx context.Context, m *model.Model, lessons *finetune.Lessons) (*finetune.Lessons, error) {
			return lessons.Forget(ctx, m, id)
		})
		unlock()
		if err != nil && own.Context().Err() != nil {
			s.config.Log.Warn("cannot forget a lesson whose request has ended", "error", err)
		}
		done <- err
	}()
	select {
	case err := <-done:
		return nil, err
	case <-r.Context().Done():
		return nil, &apiError{http.StatusServiceUnavailable, "timeout", "the lesson is still being forgotten; list the lessons later to see that it is gone"}
	}
}

// eraseUser removes a user from the store and the cache, without reading the lessons.
func (s *Server) eraseUser(r *request) (any, error) {
	unlock, err := s.users.lock(r.Context(), r.user)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if err := s.store.Erase(r.Context(), r.user); err != nil {
		return nil, err
	}
	s.written(r.user, profile{})
	return nil, nil
}
