package floating

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/purport/purport/floating/world"
	"github.com/purport/purport/internal/files/records"
)

// Example is an instruction with the state before it and the state that it
// should leave. No call or logical form is needed.
type Example struct {
	ID          string // optional
	App         *world.Application
	Instruction string
	Initial     world.State
	Desired     world.State
}

// ReadExamples reads a file of JSON objects, usually one a line, with the keys
// "instruction", "initial", "desired" and optionally "id". The states are as
// [world.Application.DecodeState] reads them.
func ReadExamples(path string, app *world.Application) ([]Example, error) {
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
		example, err := decodeExample(decoder, app)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, line, err)
		}
		examples = append(examples, example)
	}
}

func decodeExample(decoder *json.Decoder, app *world.Application) (Example, error) {
	var encoded struct {
		ID               any
		Instruction      string
		Initial, Desired json.RawMessage
	}
	const fix = `write one JSON object a line, with "instruction", "initial" and "desired"`
	if err := decoder.Decode(&encoded); errors.As(err, new(*json.UnmarshalTypeError)) {
		return Example{}, errors.New("the example or its instruction has the wrong JSON type; " + fix)
	} else if err != nil {
		return Example{}, fmt.Errorf("%w; %s", err, fix)
	}
	example := Example{App: app, Instruction: encoded.Instruction}
	if encoded.ID != nil {
		example.ID = fmt.Sprint(encoded.ID)
	}
	_, err := tokenize(example.Instruction)
	if err != nil {
		return Example{}, err
	}
	if example.Initial, err = app.DecodeState(encoded.Initial); err != nil {
		return Example{}, fmt.Errorf(`"initial": %w`, err)
	}
	if example.Desired, err = app.DecodeState(encoded.Desired); err != nil {
		return Example{}, fmt.Errorf(`"desired": %w`, err)
	}
	return example, nil
}
