package server

import (
	"fmt"
	"net/http"
	"strconv"

	"github.com/purport/purport/data"
	"github.com/purport/purport/finetune"
)

func (s *Server) teach(r *request) (any, error) {
	user, err := r.user()
	if err != nil {
		return nil, err
	}
	var body struct {
		Pairs []data.Pair `json:"pairs"`
	}
	if err := r.decode(&body); err != nil {
		return nil, err
	}
	if err := checkPairs(body.Pairs); err != nil {
		return nil, err
	}
	var lesson finetune.Lesson
	err = s.update(r.Context(), r.generation, user, func(lessons *finetune.Lessons) (_ *finetune.Lessons, err error) {
		if len(lessons.List()) >= s.config.MaxLessons {
			return nil, &apiError{http.StatusTooManyRequests, "too_many_lessons",
				fmt.Sprintf("a user may have %d lessons; forget one first", s.config.MaxLessons)}
		}
		lessons, lesson, err = finetune.Teach(r.Context(), r.model, lessons, body.Pairs, finetune.Options{})
		return lessons, err
	})
	if err != nil {
		return nil, err
	}
	if s.config.LogSentences {
		s.config.Log.Info("taught", "user", user, "pairs", body.Pairs)
	}
	return struct {
		finetune.Lesson
		Model string `json:"model"`
	}{lesson, r.hash}, nil
}

func checkPairs(pairs []data.Pair) error {
	if len(pairs) == 0 {
		return badRequestf(`the body needs "pairs", a list of at least one {"new": …, "known": …}`)
	}
	size := 0
	for i, pair := range pairs {
		if pair.New == "" || pair.Known == "" {
			return badRequestf(`pair %d needs a "new" and a "known" sentence`, i+1)
		}
		size += len(pair.New) + len(pair.Known)
	}
	if len(pairs) > finetune.MaxPairs || size > maxLessonBytes {
		return tooLargef("the lesson has %d pairs and %d bytes, and the limits are %d and %d; split it",
			len(pairs), size, finetune.MaxPairs, maxLessonBytes)
	}
	return nil
}

func (s *Server) listLessons(r *request) (any, error) {
	user, err := r.user()
	if err != nil {
		return nil, err
	}
	p, err := s.load(r.Context(), r.generation, user)
	if err != nil {
		return nil, err
	}
	return struct {
		Lessons []finetune.Lesson `json:"lessons"`
		Model   string            `json:"model"`
	}{p.lessons.List(), r.hash}, nil
}

func (s *Server) forget(r *request) (any, error) {
	user, err := r.user()
	if err != nil {
		return nil, err
	}
	id, err := strconv.Atoi(r.PathValue("id"))
	if err != nil {
		return nil, finetune.ErrNoLesson
	}
	return nil, s.update(r.Context(), r.generation, user, func(lessons *finetune.Lessons) (*finetune.Lessons, error) {
		return lessons.Forget(r.Context(), r.model, id)
	})
}

func (s *Server) eraseUser(r *request) (any, error) {
	user, err := r.user()
	if err != nil {
		return nil, err
	}
	return nil, s.erase(r.Context(), r.generation, user)
}
