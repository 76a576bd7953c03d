package server

import (
	"github.com/purport/purport/data"
	inside "github.com/purport/purport/internal/parser"
)

// An overview is what the page needs to know of the server.
type overview struct {
	Model string `json:"model"`
	// Examples has a few training sentences, unless the model was saved without them.
	Examples []string `json:"examples"`
	// Forms is "tools", "labels" or "other".
	Forms string      `json:"forms"`
	Tools []data.Tool `json:"tools"`
	Chat  *chatCounts `json:"chat,omitempty"`
}

// chatCounts are this replica's, since it started.
type chatCounts struct {
	Learning  bool  `json:"learning"`
	Local     int64 `json:"local"`
	Forwarded int64 `json:"forwarded"`
	Checked   int64 `json:"checked"`
	Agreed    int64 `json:"agreed"`
}

func (s *Server) overview(r *request) (any, error) {
	const shown = 4
	c := inside.Of(r.model).Contents()
	o := overview{Model: r.hash, Examples: []string{}, Forms: "other", Tools: []data.Tool{}}
	examples, _ := c.TrainingSet() // there may be none
	for i := range min(shown, len(examples)) {
		o.Examples = append(o.Examples, examples[i*len(examples)/min(shown, len(examples))].Sentence)
	}
	if box := c.Pipeline.Tools; box != nil {
		o.Forms, o.Tools = "tools", box.Definitions
	} else if c.Pipeline.Labels() {
		o.Forms = "labels"
	}
	if l := &s.learner; s.config.Fallback != nil {
		o.Chat = &chatCounts{s.config.Learn, l.local.Load(), l.forwarded.Load(), l.checked.Load(), l.agreed.Load()}
	}
	return o, nil
}
