package parser

import (
	"math"
	"slices"

	"github.com/purport/purport/internal/language/pipeline"
	"github.com/purport/purport/internal/language/vocab"
	"github.com/purport/purport/internal/parser/memory"
)

// The roots of Contents.Wordings. Every vocabulary has both.
const onTopic, offTopic = vocab.Open, vocab.Close

// RememberWordings returns the value of Contents.Wordings. The sentences have their vectors, if
// there is an encoder.
func (c *Codec) RememberWordings(instances []pipeline.Instance, others []pipeline.Sentence) *memory.Memory {
	var examples []memory.Example
	add := func(s *pipeline.Sentence, root int32) {
		e := memory.Example{Symbols: []int32{root}}
		e.Words, e.Vector = s.Words, s.Vector
		examples = append(examples, e)
	}
	stride := 1 + (len(instances)+len(others))/memory.MaxExamples
	for i := 0; i < len(instances); i += stride {
		add(&instances[i].Sentence, onTopic)
	}
	for i := 0; i < len(others); i += stride {
		add(&others[i], offTopic)
	}
	return memory.Flat(examples)
}

// wordings returns the memory in which lessons meet the sentences of a model that has networks
// alone. It is nil for one that was saved without them.
func (c *Contents) wordings() *memory.Memory {
	c.wordingsOnce.Do(func() {
		if c.ownWordings = c.Wordings; c.Wordings != nil || c.Pretrained != nil {
			return
		}
		examples, _ := c.TrainingSet()
		if instances, err := c.Pipeline.PrepareAll(examples); err == nil && len(instances) > 0 {
			c.ownWordings = c.RememberWordings(instances, nil)
		}
	})
	if c.ownWordings == nil {
		return nil
	}
	return c.ownWordings.Ready()
}

// trained reports whether a training sentence has some wording.
func (c *Contents) trained(wording string) bool {
	c.trainedOnce.Do(func() {
		examples, _ := c.TrainingSet()
		c.trainedWordings = make(map[string]bool, len(examples))
		for _, e := range examples {
			c.trainedWordings[c.wording(e.Sentence)] = true
		}
	})
	return c.trainedWordings[wording]
}

// PrepareLessons does now what the first taught example would otherwise have to.
func (p *Parser) PrepareLessons() {
	if p.contents.trained(""); p.contents.Memory == nil {
		p.contents.wordings()
	}
}

// weighWordings notes the lessons' votes on a sentence that networks decode, and returns the
// probability that it is one of those that were given as off topic.
func (s *session) weighWordings(in *Input) float64 {
	var m *memory.Memory
	if a := s.amended; a != nil && s.Memory == nil && a.memory != nil {
		m = a.memory
	} else if s.Wordings != nil && len(s.Wordings.Frames) > 1 {
		m = s.Wordings.Ready()
	} else {
		return 0
	}
	if s.wordings == nil {
		s.wordings = memory.NewRecaller()
	}
	off := float32(0)
	for _, vote := range s.wordings.Use(m).RootVotes(&in.Sentence, 0) {
		if slices.Equal(vote.Symbols, []int32{offTopic}) {
			off += vote.Weight
		}
	}
	if s.Memory == nil {
		s.votes = s.wordings.LessonVotes()
	}
	if off <= 0 {
		return 0
	}
	const even, steepness = 0.4, 15
	return 1 / (1 + math.Exp(steepness*(even-float64(off))))
}
