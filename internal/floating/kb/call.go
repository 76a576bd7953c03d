package kb

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/purport/purport/floating/world"
	"github.com/purport/purport/internal/language/doubt"
)

// copyBudget bounds the entities that one search copies in order to try calls.
// It matters only in states of hundreds of entities.
const copyBudget = 500_000

// ErrUntried is the outcome of a call that the search had no time left for.
var ErrUntried = errors.New("the state is too large to try every call")

// Call is a method, by its place in the application, with its arguments.
type Call struct {
	Method int32
	Args   [world.MaxParams]Set
}

// Outcome is what a call does.
type Outcome struct {
	Err         error
	Fingerprint [32]byte // see [Run]
	Effect      Effect
}

// Caller tries calls on copies of the graph's state and remembers the outcomes.
type Caller struct {
	*Executor
	// Panic is the error of the first method that panicked.
	Panic error

	outcomes map[Call]*Outcome
	series   map[string]*Outcome
	copies   int // of entities, so far
	before   map[string]*world.Entity
}

// NewCaller returns a caller with an executor of its own.
func NewCaller(g *Graph) *Caller {
	c := &Caller{Executor: NewExecutor(g), outcomes: map[Call]*Outcome{}, series: map[string]*Outcome{}, before: make(map[string]*world.Entity, len(g.Entities))}
	for _, e := range g.Entities {
		c.before[e.ID] = e
	}
	return c
}

// Fits reports whether s can be the argument for a parameter.
func (x *Executor) Fits(s Set, param world.Type) bool {
	element, isSet := param.Element()
	if !isSet && x.Size(s) != 1 {
		return false
	}
	if element != world.Int && element != world.Float {
		return x.Sort(s) == element
	}
	if x.Sort(s) != Number {
		return false
	}
	for member := range x.Members(s) {
		number := x.Node(member).Number
		if math.IsInf(number, 0) || element == world.Int && (number != math.Trunc(number) || math.Abs(number) >= 1<<53) {
			return false
		}
	}
	return true
}

// Arguments returns the Go values of a call's arguments, which must fit.
func (x *Executor) Arguments(call Call) []any {
	params := x.App.Methods[call.Method].Params
	args := make([]any, len(params))
	for i, param := range params {
		args[i] = x.argument(call.Args[i], param)
	}
	return args
}

func (x *Executor) argument(s Set, param world.Type) any {
	element, isSet := param.Element()
	var entities []*world.Entity
	var values []any
	for member := range x.Members(s) {
		if int(member) < len(x.Entities) {
			entities = append(entities, x.Entities[member])
		} else {
			values = append(values, valueOf(x.Node(member), element))
		}
	}
	switch {
	case entities != nil && isSet:
		return entities
	case entities != nil:
		return entities[0]
	case isSet:
		return values
	}
	return values[0]
}

func valueOf(n Node, t world.Type) any {
	switch t {
	case world.Int:
		return int(n.Number)
	case world.Float:
		return n.Number
	case world.String:
		return n.Text
	case world.Bool:
		return n.Text == "true"
	case world.Time:
		at, _ := time.Parse(time.RFC3339, n.Text) // as NodeOf wrote it
		return at
	}
	return world.Enum(n.Text)
}

// Steps returns calls with the Go values of their arguments, which must fit.
func (x *Executor) Steps(calls ...Call) []Step {
	steps := make([]Step, len(calls))
	for i, call := range calls {
		steps[i] = Step{&x.App.Methods[call.Method], x.Arguments(call)}
	}
	return steps
}

// Try returns the outcome of some calls, one after another. Their arguments must fit.
func (c *Caller) Try(calls ...Call) *Outcome {
	if len(calls) > 1 {
		return try(c, c.series, fmt.Sprint(calls), calls)
	}
	return try(c, c.outcomes, calls[0], calls)
}

func try[K comparable](c *Caller, outcomes map[K]*Outcome, key K, calls []Call) *Outcome {
	if outcome := outcomes[key]; outcome != nil {
		return outcome
	}
	if c.App.Methods[calls[0].Method].Run != nil {
		if c.copies > copyBudget {
			return &Outcome{Err: ErrUntried}
		}
		c.copies += len(calls) * len(c.Entities)
	}
	after, fingerprint, err := Run(c.State, c.Steps(calls...))
	outcome := &Outcome{Err: err, Fingerprint: fingerprint}
	switch {
	case err == nil && after.Root == nil:
		outcome.Effect.Kind = Unknown
	case err == nil:
		outcome.Effect = c.effect(after)
	case c.Panic == nil && errors.Is(err, world.ErrPanic):
		c.Panic = err
	}
	outcomes[key] = outcome
	return outcome
}

// Useful reports whether the call succeeds and changes a triple of the graph,
// or a property of the root.
func (o *Outcome) Useful() bool { return o.Err == nil && o.Effect.Kind != Nothing }

// Reading is an instruction as a parser understood it.
type Reading struct {
	// Calls has one call, or one for each entity where a method cannot take them together.
	Calls []Call
	Form  string // in lambda-DCS
	// Unused lists the words of the instruction that the calls do not account for.
	Unused []string
	// Doubts say why the calls should not be made even if they are the best.
	Doubts []doubt.Doubt
}

// The kinds of doubt that only a call on a state can have.
const (
	NothingToDo = "nothing_to_do"
	NotAllowed  = "not_allowed"
)

// Doubt returns a list of one doubt, which concerns all the words.
func Doubt(kind, format string, args ...any) []doubt.Doubt {
	return []doubt.Doubt{{Kind: kind, Words: []string{}, Message: fmt.Sprintf(format, args...)}}
}
