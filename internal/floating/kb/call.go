package kb

import (
	"errors"
	"math"

	"github.com/purport/purport/floating/world"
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
	Fingerprint [32]byte // of the state after it
	Effect      Effect
}

// Caller tries calls on copies of the graph's state and remembers the outcomes.
type Caller struct {
	*Executor
	// Panic is the error of the first method that panicked.
	Panic error

	outcomes map[Call]*Outcome
	before   map[string]*world.Entity
}

// NewCaller returns a caller with an executor of its own.
func NewCaller(g *Graph) *Caller {
	c := &Caller{Executor: NewExecutor(g), outcomes: map[Call]*Outcome{}, before: make(map[string]*world.Entity, len(g.Entities))}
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
	number := x.First(s).Number
	return element == world.Float || number == math.Trunc(number) && math.Abs(number) < 1<<53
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
	if _, isEnum := x.App.Enums[element]; isEnum {
		return world.Enum(x.First(s).Text)
	}
	switch element {
	case world.Int:
		return int(x.First(s).Number)
	case world.Float:
		return x.First(s).Number
	case world.String:
		return x.First(s).Text
	case world.Bool:
		return x.First(s).Text == "true"
	}
	entities := make([]*world.Entity, 0, x.Size(s))
	for member := range x.Members(s) {
		entities = append(entities, x.Entities[member])
	}
	if isSet {
		return entities
	}
	return entities[0]
}

// Try returns the outcome of a call whose arguments fit.
func (c *Caller) Try(call Call) *Outcome {
	if outcome := c.outcomes[call]; outcome != nil {
		return outcome
	}
	if len(c.outcomes)*len(c.Entities) > copyBudget {
		return &Outcome{Err: ErrUntried}
	}
	after, err := c.App.Methods[call.Method].Call(c.State, c.Arguments(call)...)
	outcome := &Outcome{Err: err}
	if err == nil {
		outcome.Fingerprint, outcome.Effect = after.Fingerprint(), c.effect(after)
	} else if c.Panic == nil && errors.Is(err, world.ErrPanic) {
		c.Panic = err
	}
	c.outcomes[call] = outcome
	return outcome
}

// Useful reports whether the call succeeds and changes a triple of the graph,
// or a property of the root.
func (o *Outcome) Useful() bool { return o.Err == nil && o.Effect.Kind != Nothing }

// Reading is a call as a parser understood it.
type Reading struct {
	Call Call
	Form string // in lambda-DCS
	// Unused lists the words of the instruction that the call does not account for.
	Unused []string
	// Objection, if set, says why the call does not fit although it is the best.
	Objection string
}
