package floating

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/purport/purport/floating/world"
	"github.com/purport/purport/internal/floating/kb"
	"github.com/purport/purport/internal/language/doubt"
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
		case time.Time:
			args[i] = v.Format(time.RFC3339)
		default:
			args[i] = fmt.Sprint(v)
		}
	}
	return c.Method + "(" + strings.Join(args, ", ") + ")"
}

// Result is the call that an instruction asks for.
type Result struct {
	Call
	// State is what the call makes of a copy of the given state. It is zero if
	// the method has no Run.
	State world.State
	// Unused lists words that the call does not account for, but that seem not
	// to matter. The Chart parser lists none.
	Unused []string
}

// Doubt is the error of an instruction that gives no one call.
type Doubt struct {
	// Ambiguous means that the best calls disagree. Otherwise none fits.
	Ambiguous bool
	Reason    string
	// Candidates are the best calls, each leaving a different state.
	Candidates []Call
	// Doubts are the parts of Reason, with their kinds and words.
	Doubts []doubt.Doubt
}

func newDoubt(doubts []doubt.Doubt, candidates []Call) *Doubt {
	var messages []string
	for _, d := range doubts {
		messages = append(messages, d.Message)
	}
	return &Doubt{Ambiguous: doubts[0].Kind == doubt.Ambiguous, Reason: strings.Join(messages, "; "), Candidates: candidates, Doubts: doubts}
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
// 10,000 entities. [Model.Instruct] takes several calls, and earlier ones.
func (m *Model) Parse(app *world.Application, state world.State, instruction string) (Result, error) {
	t, err := newTurn(Example{App: app, Instruction: instruction, Initial: state})
	if err != nil {
		return Result{}, err
	}
	u, err := m.understand(context.Background(), t)
	switch {
	case err != nil:
		return Result{}, err
	case u.doubts != nil:
		return Result{}, newDoubt(u.doubts, u.candidates)
	case len(u.calls) > 1:
		return Result{}, newDoubt(kb.Doubt(doubt.Unsupported, "it takes %d calls; give one instruction at a time, or use Instruct", len(u.calls)), nil)
	}
	after, err := stateAfter(t, u.calls)
	if err != nil {
		return Result{}, err
	}
	return Result{Call: u.calls[0], State: after, Unused: u.unused}, nil
}

// stateAfter returns the zero State if a method does not say what it does.
func stateAfter(t turn, calls []Call) (world.State, error) {
	after, _, err := kb.Run(t.state, stepsOf(t.app, calls))
	if err == nil && after.Root != nil {
		err = t.app.Check(after)
	}
	if err != nil {
		return world.State{}, fmt.Errorf("%s leaves no valid state: %w", calls[len(calls)-1], err)
	}
	return after, nil
}
