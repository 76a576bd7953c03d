package floating

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/purport/purport/floating/world"
	"github.com/purport/purport/internal/floating/kb"
	"github.com/purport/purport/internal/language/doubt"
)

// Request is an instruction as a program in any language gives it.
type Request struct {
	App *world.Application
	// State is JSON that [world.Application.DecodeState] reads.
	State       json.RawMessage
	Instruction string
	// Now is the time against which dates are resolved. Zero means the clock's.
	Now time.Time
	// Previous, if set, is what "it" and "the same" refer to: the JSON of an
	// earlier Reply, or of one of its calls.
	Previous json.RawMessage
	// Lessons that name another application are passed over.
	Lessons Lessons
}

// Invocation is a call as JSON.
type Invocation struct {
	Call   string `json:"call,omitzero"` // for people
	Method string `json:"method,omitzero"`
	// Arguments has a value for each parameter, with entities as their ids.
	Arguments  []any   `json:"arguments,omitzero"`
	Form       string  `json:"form,omitzero"`
	Confidence float64 `json:"confidence"`
}

// Reply is the object that "purport instruct run --json" prints.
type Reply struct {
	// Status is "ok", or "no_fit" or "ambiguous" if there are doubts.
	Status string `json:"status"`
	// Invocation is the call if there is exactly one. Otherwise it has only the
	// confidence, which is 0 with doubts.
	Invocation
	// Calls are to be carried out in their order. There are none with doubts.
	Calls []Invocation `json:"calls"`
	// State is the new state, if every method called says what it does.
	State       json.RawMessage `json:"state,omitzero"`
	UnusedWords []string        `json:"unused_words"`
	Doubts      []doubt.Doubt   `json:"doubts"`
	// Reason joins the doubts' messages, and Candidates are the best calls despite them.
	Reason     string       `json:"reason,omitzero"`
	Candidates []Invocation `json:"candidates,omitzero"`
}

// Err returns a [*Doubt] with the reply's reason, or nil if it has no doubts.
func (r Reply) Err() error {
	if len(r.Doubts) == 0 {
		return nil
	}
	return newDoubt(r.Doubts, nil)
}

// Instruct finds the calls that an instruction asks for. Unlike Parse, it takes
// several in one sentence, and a doubt is part of the reply: an error means that
// the request is bad, or that a method or the encoder failed.
func (m *Model) Instruct(ctx context.Context, r Request) (Reply, error) {
	if err := r.App.Validate(); err != nil {
		return Reply{}, err
	}
	state, err := r.App.DecodeState(r.State)
	if err != nil {
		return Reply{}, fmt.Errorf("the state does not suit %s: %w", r.App.Name, err)
	}
	previous, err := decodePrevious(r.App, state, r.Previous)
	if err != nil {
		return Reply{}, fmt.Errorf("the previous call: %w", err)
	}
	t, err := newTurn(Example{App: r.App, Initial: state, Instruction: r.Instruction, Now: r.Now, Previous: previous})
	if err == nil {
		err = r.Lessons.apply(&t)
	}
	if err != nil {
		return Reply{}, err
	}
	u, err := m.understand(ctx, t)
	if err != nil {
		return Reply{}, err
	}
	return newReply(t, u)
}

func newReply(t turn, u understanding) (Reply, error) {
	reply := Reply{Status: "ok", Calls: []Invocation{}, UnusedWords: append([]string{}, u.unused...), Doubts: append([]doubt.Doubt{}, u.doubts...)}
	if u.doubts != nil {
		d := newDoubt(u.doubts, nil)
		if reply.Status, reply.Reason, reply.Candidates = "no_fit", d.Reason, invocations(u.candidates); d.Ambiguous {
			reply.Status = "ambiguous"
		}
		return reply, nil
	}
	if reply.Calls, reply.Confidence = invocations(u.calls), u.confidence; len(u.calls) == 1 {
		reply.Invocation = reply.Calls[0]
	}
	after, err := stateAfter(t, u.calls)
	if err == nil && after.Root != nil {
		reply.State, err = json.Marshal(after)
	}
	return reply, err
}

func invocations(calls []Call) []Invocation {
	all := []Invocation{}
	for _, call := range calls {
		args := append([]any{}, call.Args...)
		for i, arg := range args {
			var ids []string
			for _, e := range kb.Entities(arg) {
				ids = append(ids, e.OwnID())
			}
			if _, isOne := arg.(*world.Entity); isOne {
				args[i] = ids[0]
			} else if ids != nil {
				args[i] = ids
			}
		}
		all = append(all, Invocation{call.String(), call.Method, args, call.Form, call.Confidence})
	}
	return all
}

// callsJSON is one call, or several under "calls".
type callsJSON struct {
	Method    json.RawMessage
	Arguments json.RawMessage
	Calls     []callsJSON
}

func (c callsJSON) given() bool { return c.Method != nil || c.Calls != nil }

// decode leaves nil, if lenient, for an argument that is no longer in the state.
func (c callsJSON) decode(app *world.Application, state world.State, lenient bool) (calls []Call, err error) {
	list := c.Calls
	if list == nil && string(c.Method) != "null" {
		list = []callsJSON{c}
	}
	for _, encoded := range list {
		var call Call
		if json.Unmarshal(encoded.Method, &call.Method) != nil {
			return nil, errors.New(`a call needs the name of its "method", and its "arguments"`)
		}
		method, err := app.MethodNamed(call.Method)
		if err != nil {
			return nil, err
		}
		call.Args, err = app.DecodeArguments(&app.Methods[method], state, encoded.Arguments)
		if err != nil && (!lenient || !errors.Is(err, world.ErrNoEntity)) {
			return nil, err
		}
		calls = append(calls, call)
	}
	return calls, nil
}

func decodePrevious(app *world.Application, state world.State, text []byte) ([]Call, error) {
	if len(text) == 0 || slices.Equal(text, []byte("null")) {
		return nil, nil
	}
	var encoded callsJSON
	if json.Unmarshal(text, &encoded) != nil && json.Unmarshal(text, &encoded.Calls) != nil {
		return nil, errors.New(`it is not a JSON object with "method" and "arguments"; pass the last reply, or a call of it`)
	}
	if len(encoded.Calls) > maxPrevious {
		return nil, fmt.Errorf("it has %d calls, and the limit is %d; pass those of the last reply", len(encoded.Calls), maxPrevious)
	}
	return encoded.decode(app, state, true)
}
