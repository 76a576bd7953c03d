package server

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"

	"github.com/purport/purport/floating"
	"github.com/purport/purport/floating/apps"
	"github.com/purport/purport/floating/world"
	"github.com/purport/purport/internal/language/dates"
)

// An Instructor answers POST /v1/instruct. It keeps nothing between requests.
type Instructor struct {
	Model *floating.Model
	// Apps can be asked for by name, and hide built-in ones of the same.
	Apps []*world.Application
}

type instructRequest struct {
	App         json.RawMessage `json:"app"` // a name, or a description
	State       json.RawMessage `json:"state"`
	Instruction string          `json:"instruction"`
	Now         string          `json:"now"`
	Previous    json.RawMessage `json:"previous"`
	Lessons     []struct {
		Words  string `json:"words"`
		Method string `json:"method"`
		Name   string `json:"name"`
	} `json:"lessons"`
}

func (s *Server) instruct(r *request) (any, error) {
	var body instructRequest
	if err := r.decode(&body); err != nil {
		return nil, err
	}
	return holding(r.Context(), s.parseThreads, func() (floating.Reply, error) {
		reply, err := s.config.Instructor.answer(r.Context(), body, floating.Request{})
		if err == nil && s.config.LogSentences {
			s.config.Log.Info("instructed", "instruction", body.Instruction, "status", reply.Status, "call", reply.Call)
		}
		return reply, err
	})
}

// Answer returns the reply that the route would give to a body, and whether it is no
// error. The base fills in the application, the time and the lessons.
func (in Instructor) Answer(ctx context.Context, body []byte, base floating.Request) (any, bool) {
	var r instructRequest
	var reply floating.Reply
	err := decodeBody(body, &r)
	if err == nil {
		reply, err = in.answer(ctx, r, base)
	}
	if err != nil {
		return map[string]error{"error": err}, false
	}
	return reply, true
}

func (in Instructor) answer(ctx context.Context, body instructRequest, r floating.Request) (reply floating.Reply, err error) {
	if body.App == nil && r.App == nil || body.State == nil {
		return reply, badRequestf(`the body needs an "app", its "state" and an "instruction"`)
	}
	r.State, r.Instruction, r.Previous, r.Lessons = body.State, body.Instruction, body.Previous, slices.Clip(r.Lessons)
	if body.App != nil {
		r.App, err = in.application(body.App)
	}
	if err == nil && body.Now != "" {
		r.Now, err = dates.ParseNow(body.Now)
	}
	if err == nil {
		for _, l := range body.Lessons {
			r.Lessons = append(r.Lessons, floating.Lesson{Application: r.App.Name, Words: l.Words, Method: l.Method, Name: l.Name})
		}
		reply, err = in.Model.Instruct(ctx, r)
	}
	if err != nil && ctx.Err() == nil { // on the CPU, only its input fails an instruction
		err = badRequestf("%v", err)
	}
	return reply, err
}

func (in Instructor) application(given json.RawMessage) (*world.Application, error) {
	var name string
	if json.Unmarshal(given, &name) != nil {
		return world.DecodeApplication("app", bytes.NewReader(given))
	}
	for _, app := range slices.Concat(in.Apps, apps.All()) {
		if app.Name == name {
			return app, nil
		}
	}
	return nil, badRequestf(`no application is named %.40q; give its description as "app", or serve it with --app`, name)
}
