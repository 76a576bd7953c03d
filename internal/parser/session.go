package parser

import (
	"github.com/purport/purport/decoder"
	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/parser/memory"
	"github.com/purport/purport/internal/parser/network"
)

// A session is the encoders and decoders that parse one sentence at a time.
type session struct {
	*Contents
	device   device.Device
	encoders []*network.Runner
	// A model has either decoder, or both.
	networks decoder.Decoder
	memory   *memory.Recaller
	// These are made when first needed.
	scorer   *scorer
	wordings *memory.Recaller

	// amended is that of the parser at work, and the rest is of the last sentence.
	amended  *Amendment
	votes    []memory.LessonVote
	offTopic float64

	input    decoder.Input
	brackets decoder.Brackets
}

func (p *Parser) newSession() *session {
	s, a := &session{Contents: p.contents, device: p.Fork()}, p.contents.Architecture
	s.brackets = decoder.Brackets{Grammar: s.Decoding.Grammar, Tree: a.Tree, Symbols: a.Symbols}
	for _, member := range p.engine.members {
		s.encoders = append(s.encoders, a.NewRunner(s.device, member))
	}
	if len(s.encoders) > 0 {
		s.networks = a.Decoder().Trained(s.device, p.engine.members, s.Decoding.Smoothing)
	}
	if s.Memory != nil {
		s.memory = memory.NewRecaller()
	}
	return s
}

func (s *session) begin(in *Input) {
	s.input = decoder.Input{
		Sentence: in.Sentence, States: s.input.States[:0], Symbols: len(in.allowed),
		Constraints: append(s.input.Constraints[:0], &in.allowed),
	}
}

func (s *session) decode(in *Input, o decoder.Options) []decoder.Form {
	s.begin(in)
	s.votes = nil
	if s.offTopic = s.weighWordings(in); s.memory == nil {
		return s.heed(s.search(in, o), in)
	}
	wider := o
	if s.networks != nil {
		wider.Beam = max(o.Beam, recalledForms)
	}
	forms := s.memory.Decode(&s.input, wider)
	if s.votes = s.memory.LessonVotes(); s.networks != nil {
		forms = together(s.search(in, o), forms, s.recallShare(s.votes))
	}
	return forms[:min(len(forms), o.Beam)]
}

// recallShare returns the memory's, which grows near lessons: the networks know nothing of them.
func (s *session) recallShare(votes []memory.LessonVote) float64 {
	return s.Decoding.Recall + (1-s.Decoding.Recall)*lessonsShare(votes)
}

// search returns the networks' forms.
func (s *session) search(in *Input, o decoder.Options) []decoder.Form {
	s.brackets.MaxSteps = s.Decoding.MaxSteps + 2*len(in.Copies)
	s.input.Constraints = append(s.input.Constraints, &s.brackets)
	for _, e := range s.encoders {
		s.input.States = append(s.input.States, e.Encode(in.IDs, in.Vectors))
	}
	if s.Reverse != nil || s.memory != nil || s.votes != nil || s.Pipeline.Tools != nil {
		o.Margin = rerankMargin
	}
	forms := s.networks.Decode(&s.input, o)
	s.rerank(forms, in)
	return forms
}

// inSession does work in a session that no other goroutine uses, and returns the
// device's failure.
func (p *Parser) inSession(work func(*session)) error {
	s := p.engine.takeIdle()
	if s == nil {
		s = p.newSession()
	}
	// Views of one engine differ in their tools and lessons.
	if s.Contents, s.amended = p.contents, p.amended; s.memory != nil {
		s.memory.Use(p.memory())
	}
	work(s)
	if err := s.device.Sync(); err != nil {
		s.device.Close()
		return err
	}
	p.engine.mutex.Lock()
	defer p.engine.mutex.Unlock()
	p.engine.idle = append(p.engine.idle, s)
	return nil
}

func (e *engine) takeIdle() (s *session) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if last := len(e.idle) - 1; last >= 0 {
		s, e.idle = e.idle[last], e.idle[:last]
	}
	return s
}
