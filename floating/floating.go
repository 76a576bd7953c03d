// Package floating turns an instruction into calls of an application's
// methods, given only a description of the application and its state. It needs
// no examples from that application, and learns from those that it gets without
// being told their calls: the state that each should leave is enough.
//
// Package world holds the description and the state. [Default] is a model that
// is ready to use, and [Train] makes others.
package floating

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/purport/purport/floating/world"
	"github.com/purport/purport/internal/floating/chart"
	"github.com/purport/purport/internal/floating/english"
	"github.com/purport/purport/internal/floating/kb"
	"github.com/purport/purport/internal/floating/learn"
	"github.com/purport/purport/internal/floating/phrasal"
)

// Limits on the input.
const (
	maxTokens           = 128    // words, numbers and punctuation marks in an instruction
	maxEntities         = 10_000 // in a state
	maxInstructionBytes = 4096
	maxPrevious         = 800 // calls
)

const defaultBeam, maxBeam = 200, 10_000

// Parser names a grammar with its features and its training.
type Parser string

// The parsers.
const (
	// Phrasal, the default, reads an instruction from left to right and handles
	// lists, exceptions, ranks and times.
	Phrasal Parser = "phrasal"
	// Chart is the chart parser of Givoli and Reichart (2019), trained by
	// GMDP if there are several applications.
	Chart Parser = "published"
	// Published is the earlier name of Chart.
	//
	// Deprecated: Use Chart.
	Published = Chart
)

// Options configure a model. The zero value is the default.
type Options struct {
	Parser Parser `json:"parser"`
	Beam   int    `json:"beam"` // up to 10,000; 0 means 200
	Seed   uint64 `json:"seed"` // orders the examples, or for GMDP the applications
	// BuiltIn also trains on the examples behind [Default], as a few of one's own
	// teach too little English.
	BuiltIn bool `json:"built_in,omitzero"`
}

// Check reports an option that Train would refuse.
func (o Options) Check() error { return o.complete() }

// complete fills in the defaults and checks the rest.
func (o *Options) complete() error {
	o.Parser, o.Beam = cmp.Or(o.Parser, Phrasal), cmp.Or(o.Beam, defaultBeam)
	if o.Parser != Phrasal && o.Parser != Chart {
		return fmt.Errorf("there is no parser %q; choose %s or %s", o.Parser, Phrasal, Chart)
	}
	if o.Beam < 1 || o.Beam > maxBeam {
		return fmt.Errorf("the beam must be from 1 to %d, not %d", maxBeam, o.Beam)
	}
	return nil
}

func tokenize(instruction string) ([]english.Token, error) {
	if len(instruction) > maxInstructionBytes {
		return nil, fmt.Errorf("the instruction has %d bytes, and the limit is %d", len(instruction), maxInstructionBytes)
	}
	tokens := english.Tokenize(instruction)
	if !slices.ContainsFunc(tokens, func(t english.Token) bool { return t.Part != english.Punctuation }) {
		return nil, errors.New("the instruction is empty; say what to do")
	}
	if len(tokens) > maxTokens {
		return nil, fmt.Errorf("the instruction has %d words and marks, and the limit is %d", len(tokens), maxTokens)
	}
	return tokens, nil
}

// newTurn checks the inputs of an example.
func newTurn(e Example) (turn, error) {
	tokens, err := tokenize(e.Instruction)
	if err != nil {
		return turn{}, err
	}
	if err := e.App.Validate(); err != nil {
		return turn{}, err
	}
	if err := checkState(e.App, e.Initial); err != nil {
		return turn{}, fmt.Errorf("the state does not suit %s: %w", e.App.Name, err)
	}
	for _, call := range slices.Concat(e.Previous, e.Calls) {
		method, err := e.App.MethodNamed(call.Method)
		if err != nil {
			return turn{}, err
		}
		if params := e.App.Methods[method].Params; len(call.Args) != len(params) {
			return turn{}, fmt.Errorf("%s takes %d arguments, not %d", call.Method, len(params), len(call.Args))
		}
	}
	return turn{app: e.App, state: e.Initial, tokens: tokens, occasion: phrasal.Occasion{Now: e.Now, Previous: stepsOf(e.App, e.Previous)}}, nil
}

func (o Options) problem(t turn, v *learn.Vocabulary) (learn.Problem, *kb.Caller) {
	caller := kb.NewCaller(kb.NewGraph(t.app, t.state))
	if o.Parser == Chart {
		return chart.Instruction(t.tokens, caller, t.desired, v, chart.Options{Beam: o.Beam}), caller
	}
	return phrasal.Instruction(t.tokens, caller, t.occasion, t.desired, v, o.Beam), caller
}

func checkState(app *world.Application, state world.State) error {
	if n := len(state.Entities()); n > maxEntities {
		return fmt.Errorf("it has %d entities, and the limit is %d; pass the part that the user sees", n, maxEntities)
	}
	return app.Check(state)
}
