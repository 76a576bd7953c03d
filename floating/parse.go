package floating

import (
	"fmt"
	"strings"

	"github.com/purport/purport/floating/world"
	"github.com/purport/purport/internal/floating/kb"
	"github.com/purport/purport/internal/floating/learn"
)

const (
	// lead is how many times as probable as the next the best result must be.
	lead = 2
	// maxCandidates is the most calls that a Doubt lists.
	maxCandidates = 3
)

// Call is a method with its arguments.
type Call struct {
	Method string
	// Args suit the method's parameters. Entities belong to the state that was
	// given to Parse.
	Args []any
	// Form is the logical form that selects the arguments, in lambda-DCS.
	Form string
	// Confidence is the probability, among the candidates, of the state that
	// the call leaves.
	Confidence float64
}

// String writes the call with each entity as its ID.
func (c Call) String() string {
	args := make([]string, len(c.Args))
	for i, arg := range c.Args {
		switch v := arg.(type) {
		case *world.Entity:
			args[i] = v.ID
		case []*world.Entity:
			ids := make([]string, len(v))
			for j, e := range v {
				ids[j] = e.ID
			}
			args[i] = "{" + strings.Join(ids, ", ") + "}"
		case string:
			args[i] = fmt.Sprintf("%q", v)
		default:
			args[i] = fmt.Sprint(v)
		}
	}
	return c.Method + "(" + strings.Join(args, ", ") + ")"
}

// Result is the call that an instruction asks for.
type Result struct {
	Call
	// State is what the call makes of a copy of the given state.
	State world.State
	// Unused lists words that the call does not account for. Show them before
	// doing what cannot be undone. The Chart parser lists none.
	Unused []string
}

// Doubt is the error of an instruction that gives no one call.
type Doubt struct {
	// Ambiguous means that the best calls disagree. Otherwise none fits.
	Ambiguous bool
	Reason    string
	// Candidates are the best calls, each leaving a different state.
	Candidates []Call
}

func (d *Doubt) Error() string {
	if d.Ambiguous {
		return "the best calls disagree: " + d.Reason
	}
	return "no call fits: " + d.Reason
}

// Parse finds the call that an instruction asks for. The error is a [*Doubt] if
// there is none or several, and wraps [world.ErrPanic] if a method panics. The
// state never changes. An instruction may have 128 words and marks, and a state
// 10,000 entities.
func (m *Model) Parse(app *world.Application, state world.State, instruction string) (Result, error) {
	p, caller, err := m.file.Options.prepare(Example{App: app, Instruction: instruction, Initial: state}, m.vocabulary)
	if err != nil {
		return Result{}, err
	}
	var calls []Call
	var readings []kb.Reading
	var doubted *Doubt
	p.Search(m.weights, func(ranking learn.Ranking) {
		choices := ranking.Choices()
		doubted = doubt(choices, ranking.Read)
		for _, choice := range choices[:min(len(choices), maxCandidates)] {
			reading := ranking.Read(choice.Candidate)
			calls = append(calls, Call{app.Methods[reading.Call.Method].Name, caller.Arguments(reading.Call), reading.Form, min(1, choice.Probability)})
			readings = append(readings, reading)
		}
	})
	if caller.Panic != nil {
		return Result{}, caller.Panic
	}
	if doubted != nil {
		doubted.Candidates = calls
		return Result{}, doubted
	}
	after, err := app.Methods[readings[0].Call.Method].Call(state, calls[0].Args...)
	if err == nil {
		err = app.Check(after)
	}
	if err != nil {
		return Result{}, fmt.Errorf("%s leaves no valid state: %w", calls[0], err)
	}
	return Result{Call: calls[0], State: after, Unused: readings[0].Unused}, nil
}

// doubt returns nil if the first choice can be acted on.
func doubt(choices []learn.Choice, read func(int) kb.Reading) *Doubt {
	if len(choices) == 0 {
		return &Doubt{Reason: "every call that its words allow fails or changes nothing"}
	}
	best := read(choices[0].Candidate)
	if best.Objection != "" {
		return &Doubt{Reason: best.Objection}
	}
	for _, rival := range choices[1:] {
		if choices[0].Probability < lead*rival.Probability {
			return &Doubt{Ambiguous: true, Reason: fmt.Sprintf("%s (%.2f) or %s (%.2f)",
				best.Form, choices[0].Probability, read(rival.Candidate).Form, rival.Probability)}
		}
	}
	return nil
}
