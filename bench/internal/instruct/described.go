package instruct

import (
	"bytes"
	"context"
	"encoding/json"

	"github.com/purport/purport/floating"
	"github.com/purport/purport/floating/world"
	"github.com/purport/purport/internal/floating/kb"
)

// describe writes an application as a file that says nothing of what its methods do, and reads that.
func describe(app *world.Application) (*world.Application, error) {
	var methods []any
	for _, m := range app.Methods {
		methods = append(methods, map[string]any{"name": m.Name, "phrases": m.Phrases, "params": m.Params})
	}
	text, err := json.Marshal(map[string]any{"name": app.Name, "root": app.Root, "entities": app.Entities, "enums": app.Enums, "methods": methods})
	if err != nil {
		return nil, err
	}
	return world.DecodeApplication(app.Name+".json", bytes.NewReader(text))
}

// evaluateDescribed parses against the bare description, and carries the calls
// out with the examples' own application, as a caller would.
func evaluateDescribed(ctx context.Context, model *floating.Model, examples []floating.Example) (floating.Score, error) {
	score := floating.Score{Examples: len(examples)}
	for _, e := range examples {
		app, err := describe(e.App)
		if err != nil {
			return score, err
		}
		state, err := json.Marshal(e.Initial)
		if err != nil {
			return score, err
		}
		reply, err := model.Instruct(ctx, floating.Request{App: app, State: state, Instruction: e.Instruction})
		if err != nil {
			return score, err
		}
		calls := reply.Calls
		if len(calls) == 0 {
			calls = reply.Candidates[:min(1, len(reply.Candidates))]
		} else {
			score.Answered++
		}
		if achieves(calls, e) {
			score.Correct++
			score.AnsweredCorrectly += min(1, len(reply.Calls))
		}
	}
	return score, nil
}

func achieves(calls []floating.Invocation, e floating.Example) bool {
	var steps []kb.Step
	for _, call := range calls {
		method, _ := e.App.MethodNamed(call.Method) // the description has the same methods
		encoded, _ := json.Marshal(call.Arguments)
		args, err := e.App.DecodeArguments(&e.App.Methods[method], e.Initial, encoded)
		if err != nil {
			return false
		}
		steps = append(steps, kb.Step{Method: &e.App.Methods[method], Args: args})
	}
	_, fingerprint, err := kb.Run(e.Initial, steps)
	return steps != nil && err == nil && fingerprint == e.Desired.Fingerprint()
}
