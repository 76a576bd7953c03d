package server

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/dates"
	"github.com/purport/purport/internal/language/schema"
	"github.com/purport/purport/internal/server/chat"
	"github.com/purport/purport/model"
)

const (
	completionsPath = "/v1/chat/completions"
	modelsPath      = "/v1/models"

	answeredByHeader = "Purport-Answered-By"
	// nowHeader is no field of the body, since a fallback may refuse those that it does not know.
	nowHeader = "Purport-Now"

	byLocal, byFallback = "local", "fallback"

	// maxLargeBodies bounds the chat requests under way with more than maxBodyBytes.
	maxLargeBodies = 16
)

// An exchange is a chat request that got a whole answer.
type exchange struct {
	request *chat.Request
	user    string
	// Decision is what the model made of it, whoever answered.
	chat.Decision
	now time.Time
	// by says who answered, and calls is the answer: none, if that was a text.
	by    string
	calls []data.Call
}

// concluded hears of every whole answer, before the request's handler returns.
func (s *Server) concluded(e exchange) {
	s.observe(e)
	s.metrics.chatCalls.WithLabelValues(e.by).Add(float64(len(e.calls)))
	if s.config.LogSentences {
		s.config.Log.Info("chatted", "user", e.user, "sentence", e.Sentence, "answered_by", e.by, "reason", e.Reason,
			"confidence", e.Result.Confidence, "calls", schema.Print(e.calls))
	}
}

func (s *Server) complete(r *request) (any, error) {
	body, release, err := s.readChat(r)
	defer release()
	if err != nil {
		return nil, err
	}
	e := exchange{now: time.Now(), by: byLocal}
	if e.request, err = chat.Decode(body); err != nil {
		return nil, err
	}
	e.user = e.request.User
	if err := checkUser(e.user); err != nil {
		return nil, err
	}
	if given := r.Header.Get(nowHeader); given != "" {
		if e.now, err = dates.ParseNow(given); err != nil {
			return nil, badRequestf("%s: %v", nowHeader, err)
		}
	}
	e.Decision, err = s.decider(r, e).Decide(r.Context(), e.request)
	if s.config.Fallback != nil && !e.Answers() {
		e.by = byFallback
	} else if err != nil {
		return nil, err
	}
	s.metrics.chats.WithLabelValues(e.by, string(e.Reason)).Inc()
	r.writer.Header().Set("Purport-Reason", string(e.Reason))
	if e.by == byFallback {
		s.learner.forwarded.Add(1)
		return r.relay(func(w http.ResponseWriter, from *http.Request) error {
			return s.config.Fallback.Complete(w, from, e.request, func(calls []data.Call) {
				e.calls = calls
				s.concluded(e)
			})
		})
	}
	s.learner.local.Add(1)
	e.calls = e.Reply.Calls
	s.concluded(e)
	r.writer.Header().Set(answeredByHeader, byLocal)
	contentType, content := e.Reply.Encode(e.request)
	return document{contentType, content}, nil
}

// readChat admits few large bodies at once, since each is held until the fallback has answered.
func (s *Server) readChat(r *request) (_ []byte, release func(), err error) {
	tooLarge := tooLargef("the body has more than %d MiB; shorten the history, or give images by URL", chat.MaxBodyBytes>>20)
	if release = func() {}; r.ContentLength > chat.MaxBodyBytes {
		return nil, release, tooLarge
	}
	var body bytes.Buffer
	if _, err = body.ReadFrom(io.LimitReader(r.Body, maxBodyBytes+1)); err == nil && body.Len() > maxBodyBytes {
		if err := s.largeBodies.try(); err != nil {
			return nil, release, err
		}
		release = s.largeBodies.release
		_, err = body.ReadFrom(r.Body)
	}
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		err = tooLarge
	} else if err != nil {
		err = badRequestf("the body did not arrive whole, or in time")
	}
	return body.Bytes(), release, err
}

func (s *Server) decider(r *request, e exchange) chat.Decider {
	m, status := s.modelFor(r.Context(), r, e.user)
	parse := func(m *model.Model, sentence string, o model.Options) (model.Result, error) {
		result, err := s.parseOnThread(r.Context(), m, sentence, o)
		if err == nil && status == lessonsUnavailable {
			distrust(&result, s.config.MinConfidence)
		}
		return result, err
	}
	return chat.Decider{Model: m, Cache: s.toolSets, Now: e.now, MinConfidence: s.config.MinConfidence, Parse: parse}
}

// listModels gives the fallback's where requests must name one of those.
func (s *Server) listModels(r *request) (any, error) {
	if f := s.config.Fallback; f != nil && !f.ChoosesModel() {
		return r.relay(f.ListModels)
	}
	r.writer.Header().Set(answeredByHeader, byLocal)
	return chat.Models(s.started), nil
}

// relayed is the body of a reply that its handler has sent itself.
type relayed struct{}

// relay lets the fallback write the reply, for as long as the caller waits.
func (r *request) relay(send func(http.ResponseWriter, *http.Request) error) (any, error) {
	r.writer.Header().Set("Purport-Model", r.hash)
	r.writer.Header().Set(answeredByHeader, byFallback)
	return relayed{}, send(r.writer, r.WithContext(r.untimed))
}

// refuseAt sends an error in the shape that a path's clients expect, and returns its code.
func (s *Server) refuseAt(path string, w http.ResponseWriter, g *generation, err error) string {
	e, ok := errors.AsType[*chat.Error](err)
	if !ok {
		own := s.refusal(err)
		if path != completionsPath && path != modelsPath {
			g.refuse(w, own)
			return own.Code
		}
		own.advise(w.Header())
		e = &chat.Error{Status: own.status, Code: own.Code, Message: own.Message}
	}
	_ = g.reply(w, e.Status, e.Body()) // strings always encode
	return e.Code
}
