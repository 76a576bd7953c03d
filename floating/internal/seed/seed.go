// Package seed holds the examples that the default model is trained on. A
// language model wrote both the instructions and their calls, and no person has
// checked them. Their four applications are none of those in package apps.
package seed

import (
	_ "embed" // for the examples
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/purport/purport/floating/world"
)

// Each line is an application, an instruction, a method and its arguments.
//
//go:embed examples.tsv
var lines string

// Example has the main fields of floating.Example.
type Example struct {
	App         *world.Application
	Instruction string
	Initial     world.State
	Desired     world.State
}

// Examples makes each desired state by running the example's call.
func Examples() []Example {
	scenes := []scene{playlist(), greenhouse(), planner(), depot()}
	var examples []Example
	for line := range strings.Lines(lines) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		s := scenes[slices.IndexFunc(scenes, func(s scene) bool { return s.app.Name == fields[0] })]
		desired, err := s.call(fields[2], fields[3:])
		if err != nil {
			panic(fmt.Sprintf("seed: %q: %v", fields[1], err))
		}
		examples = append(examples, Example{App: s.app, Instruction: fields[1], Initial: s.state, Desired: desired})
	}
	return examples
}

// scene is an application with the state that all its examples start from.
type scene struct {
	app   *world.Application
	state world.State
}

func (s scene) call(name string, texts []string) (world.State, error) {
	method := s.app.Methods[slices.IndexFunc(s.app.Methods, func(m world.Method) bool { return m.Name == name })]
	args := make([]any, len(texts))
	for i, text := range texts {
		ids := strings.Fields(text)
		entities := slices.DeleteFunc(s.state.Entities(), func(e *world.Entity) bool { return !slices.Contains(ids, e.ID) })
		switch param, isSet := method.Params[i].Element(); {
		case isSet:
			args[i] = entities
		case param == world.String:
			args[i] = text
		case param == world.Int:
			args[i], _ = strconv.Atoi(text)
		case s.app.Enums[param] != nil:
			args[i] = world.Enum(text)
		default:
			args[i] = entities[0]
		}
	}
	return method.Call(s.state, args...)
}
