package floating

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/purport/purport/floating/world"
	"github.com/purport/purport/internal/files/records"
	"github.com/purport/purport/internal/language/dates"
)

// Example is an instruction with the state before it and the state that it
// should leave. No call or logical form is needed.
type Example struct {
	ID          string // optional
	App         *world.Application
	Instruction string
	Initial     world.State
	Desired     world.State
	// Calls may stand in place of Desired, and must where methods have no Run.
	Calls []Call
	// Refuse says that the instruction is not to be carried out. Training learns
	// nothing from such an example.
	Refuse bool
	// Now and Previous are as in a [Request].
	Now      time.Time
	Previous []Call
}

// ReadExamples reads a file of JSON objects, usually one a line, with the keys
// "instruction", "initial", "desired" and optionally "id". The states are as
// [world.Application.DecodeState] reads them. In place of "desired" there may be
// "method" and "arguments", or "calls", as in a [Reply]; a null method or no calls
// mean that nothing is to be done. "now" and "previous" are as in a [Request].
func ReadExamples(path string, app *world.Application) ([]Example, error) {
	return ReadExamplesOn(path, app, world.State{})
}

// ReadExamplesOn is [ReadExamples] with a state for the examples that have no "initial".
func ReadExamplesOn(path string, app *world.Application, initial world.State) ([]Example, error) {
	text, err := records.ReadFile(path, records.ReadText)
	if err != nil {
		return nil, err
	}
	var examples []Example
	line, counted := 1, 0
	for decoder := json.NewDecoder(strings.NewReader(text)); ; {
		start := len(text) - len(strings.TrimLeft(text[decoder.InputOffset():], " \t\r\n"))
		if start == len(text) {
			return examples, nil
		}
		line, counted = line+strings.Count(text[counted:start], "\n"), start
		example, err := decodeExample(decoder, app, initial)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, line, err)
		}
		examples = append(examples, example)
	}
}

func decodeExample(decoder *json.Decoder, app *world.Application, initial world.State) (Example, error) {
	var encoded struct {
		ID                         any
		Instruction, Now           string
		Initial, Desired, Previous json.RawMessage
		callsJSON
	}
	const fix = `write one JSON object a line, with "instruction", "initial", and "desired" or "method" and "arguments"`
	if err := decoder.Decode(&encoded); errors.As(err, new(*json.UnmarshalTypeError)) {
		return Example{}, errors.New("the example or its instruction has the wrong JSON type; " + fix)
	} else if err != nil {
		return Example{}, fmt.Errorf("%w; %s", err, fix)
	}
	example := Example{App: app, Instruction: encoded.Instruction, Initial: initial}
	if encoded.ID != nil {
		example.ID = fmt.Sprint(encoded.ID)
	}
	_, err := tokenize(example.Instruction)
	if err != nil {
		return Example{}, err
	}
	if encoded.Initial != nil || initial.Root == nil {
		if example.Initial, err = app.DecodeState(encoded.Initial); err != nil {
			return Example{}, fmt.Errorf(`"initial": %w`, err)
		}
	}
	if example.Now, err = dates.ParseNow(encoded.Now); err != nil && encoded.Now != "" {
		return Example{}, fmt.Errorf(`"now": %w`, err)
	}
	if example.Previous, err = decodePrevious(app, example.Initial, encoded.Previous); err != nil {
		return Example{}, fmt.Errorf(`"previous": %w`, err)
	}
	if encoded.Desired == nil && encoded.given() {
		example.Calls, err = encoded.decode(app, example.Initial, false)
		example.Refuse = example.Calls == nil
		return example, err
	}
	if example.Desired, err = app.DecodeState(encoded.Desired); err != nil {
		return Example{}, fmt.Errorf(`"desired": %w`, err)
	}
	return example, nil
}
