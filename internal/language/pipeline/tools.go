package pipeline

import (
	"errors"
	"fmt"
	"slices"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/calls"
	"github.com/purport/purport/internal/language/notation"
	"github.com/purport/purport/internal/language/schema"
)

// learnTools makes p the pipeline of tool calls.
func (p *Pipeline) learnTools(examples []data.Example, given []data.Tool) (err error) {
	p.Notation = &notation.Notation{Kind: notation.JSON}
	for _, e := range examples {
		if _, err := p.Tokenize(e.Sentence); err != nil {
			return Locate(e, err)
		}
	}
	p.Tools, err = calls.Learn(examples, given, p.names)
	if fault, ok := errors.AsType[calls.Fault](err); ok {
		return Locate(fault.Example, err)
	}
	return err
}

// Commands returns the examples to train on. For tool calls, each has one command, and a
// tool that has none gets its descriptions. It warns of those that it leaves out.
func (p *Pipeline) Commands(examples []data.Example) (_ []data.Example, warnings []string) {
	if p.Tools == nil {
		return examples, nil
	}
	examples, leftOut := p.Tools.Separate(examples, p.names)
	if leftOut > 0 {
		warnings = append(warnings, fmt.Sprintf("%d examples with several tools are left out, since no pause or conjunction parts their commands; split them", leftOut))
	}
	if unfound := p.Tools.Unfound(examples, p.names); len(unfound) > 0 {
		warnings = append(warnings, Locate(unfound[0], fmt.Errorf(`a value is not found in the sentence, and teaches nothing (examples like it: %d); `+
			`write text as it is typed or list it in a lexicon, and write dates as 2027-01-04T17:30:00 beside a "now"`, len(unfound))).Error())
	}
	for _, t := range p.Tools.Tools {
		for _, sentence := range calls.Descriptions(t) {
			if p.Tools.Seen[t.Name].Examples == 0 {
				examples = append(examples, data.Example{Sentence: sentence, Form: p.Tools.Print([]calls.Call{{Name: t.Name, Arguments: map[string]any{}}})})
			}
		}
	}
	return examples, warnings
}

func (p *Pipeline) prepareCall(e data.Example) (Instance, error) {
	tokens, err := p.Tokenize(e.Sentence)
	if err != nil {
		return Instance{}, Locate(e, err)
	}
	s := calls.NewSentence(e.Sentence, e.Turn, p.names)
	draft, err := p.Tools.Align(e, s)
	if err != nil {
		return Instance{}, Locate(e, err)
	}
	symbols, _ := draft.Symbols(s)
	return Instance{p.sentenceOf(e.Sentence, tokens, nil), symbols}, nil
}

// WithTools returns the pipeline with more tools, which replace any of the same name.
func (p *Pipeline) WithTools(tools []schema.Definition) (_ *Pipeline, err error) {
	if p.Tools == nil {
		return nil, errors.New("the model's forms are not tool calls; train one with --tools")
	}
	with := *p
	with.Tools, err = p.Tools.With(slices.Clone(tools))
	return &with, err
}

func (p *Pipeline) sameCalls(a, b string) bool {
	x, errA := calls.Parse(a)
	y, errB := calls.Parse(b)
	return errA == nil && errB == nil && calls.Same(x, y)
}
