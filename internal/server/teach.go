package server

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/purport/purport/data"
	"github.com/purport/purport/finetune"
	"github.com/purport/purport/internal/language/dates"
	"github.com/purport/purport/model"
)

type teachRequest struct {
	Pairs    []data.Pair `json:"pairs"`
	Examples []struct {
		Sentence string `json:"sentence"`
		// Form is a string, or else the JSON of tool calls.
		Form    json.RawMessage `json:"form"`
		Now     string          `json:"now"`
		Pending []data.Call     `json:"pending"`
		Asked   []string        `json:"asked"`
	} `json:"examples"`
	OnlyThis bool `json:"only_this"`
	DryRun   bool `json:"dry_run"`
}

type taughtReply struct {
	finetune.Lesson
	Model string `json:"model"`
}

// A triedReply is that of a dry run, which creates nothing.
type triedReply struct {
	taughtReply
	Changes []finetune.Change `json:"changes"`
}

func (s *Server) teach(r *request) (any, error) {
	var body teachRequest
	if err := r.decode(&body); err != nil {
		return nil, err
	}
	examples, err := body.check()
	if err != nil {
		return nil, err
	}
	o := finetune.Options{OnlyThis: body.OnlyThis, Key: r.Header.Get("Idempotency-Key")}
	if len(o.Key) > maxKeyBytes || strings.ContainsFunc(o.Key, func(r rune) bool { return r > '~' }) {
		return nil, badRequestf("an Idempotency-Key has up to %d characters of ASCII", maxKeyBytes)
	}
	unlock, err := s.users.lock(r.Context(), r.user)
	if err != nil {
		return nil, err
	}
	defer unlock()
	var tried triedReply
	teach := func(ctx context.Context, m *model.Model, before *finetune.Lessons) (after *finetune.Lessons, err error) {
		if examples != nil {
			after, tried.Lesson, err = finetune.TeachExamples(ctx, m, before, examples, o)
		} else {
			after, tried.Lesson, err = finetune.Teach(ctx, m, before, body.Pairs, o)
		}
		if err == nil && after != before {
			err = s.checkRoom(after)
		}
		if err == nil && body.DryRun {
			tried.Changes, err = after.Preview(ctx, m, before)
		}
		return after, err
	}
	if body.DryRun {
		_, _, err = s.try(r.Context(), r, teach)
		tried.Model = r.hash
		return tried, err
	}
	if err := s.update(r.Context(), r, teach); err != nil {
		return nil, err
	}
	if s.config.LogSentences {
		s.config.Log.Info("taught", "user", r.user, "pairs", body.Pairs, "examples", tried.Examples)
	}
	return taughtReply{tried.Lesson, r.hash}, nil
}

const (
	maxKeyBytes = 255
	// maxUserExamples bounds the memory that one user's lessons take.
	maxUserExamples = 2000
)

func (s *Server) checkRoom(lessons *finetune.Lessons) error {
	list, examples := slices.DeleteFunc(lessons.List(), func(l finetune.Lesson) bool { return l.Observed }), 0
	for _, l := range list {
		examples += len(l.Examples)
	}
	if len(list) > s.config.MaxLessons || examples > maxUserExamples {
		return &apiError{http.StatusTooManyRequests, "too_many_lessons",
			fmt.Sprintf("a user may have %d lessons, with %d examples; forget one first", s.config.MaxLessons, maxUserExamples)}
	}
	return nil
}

// check returns the examples, or nil for a lesson of pairs.
func (body *teachRequest) check() (examples []data.Example, err error) {
	if (len(body.Pairs) == 0) == (len(body.Examples) == 0) {
		return nil, badRequestf(`the body needs "pairs", a list of at least one {"new": …, "known": …}, or else "examples", of {"sentence": …, "form": …}`)
	}
	size := 0
	for i, pair := range body.Pairs {
		if size += len(pair.New) + len(pair.Known); pair.New == "" || pair.Known == "" {
			return nil, badRequestf(`pair %d needs a "new" and a "known" sentence`, i+1)
		}
	}
	if len(body.Pairs) > finetune.MaxPairs || size > maxLessonBytes {
		return nil, tooLargef("the lesson has %d pairs and %d bytes, and the limits are %d and %d; split it",
			len(body.Pairs), size, finetune.MaxPairs, maxLessonBytes)
	}
	if len(body.Examples) > finetune.MaxExamples {
		return nil, tooLargef("the lesson has %d examples, and the limit is %d; split it", len(body.Examples), finetune.MaxExamples)
	}
	for i, x := range body.Examples {
		e := data.Example{Sentence: x.Sentence}
		if json.Unmarshal(x.Form, &e.Form) != nil {
			e.Form = string(x.Form)
		}
		if e.Sentence == "" || e.Form == "" {
			return nil, badRequestf(`example %d needs a "sentence" and a "form"`, i+1)
		} else if len(e.Form) > maxLessonBytes {
			return nil, tooLargef("example %d has a form of %d bytes, and the limit is %d", i+1, len(e.Form), maxLessonBytes)
		}
		if e.Turn = (&data.Turn{Pending: x.Pending, Asked: x.Asked}); x.Now != "" {
			if e.Turn.Now, err = dates.ParseNow(x.Now); err != nil {
				return nil, badRequestf(`example %d: "now": %v`, i+1, err)
			}
		}
		examples = append(examples, e)
	}
	return examples, nil
}
