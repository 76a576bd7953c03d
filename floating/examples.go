package floating

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/purport/purport/floating/world"
)

// maxFileBytes bounds every file that the package reads.
const maxFileBytes = 256 << 20

var errNotText = errors.New("it is not UTF-8 text; save it as UTF-8")

// Example is an instruction with the state before it and the state that it
// should leave. No call or logical form is needed.
type Example struct {
	ID          string
	App         *world.Application
	Instruction string
	Initial     world.State
	Desired     world.State
}

// ReadExamples reads a file of JSON objects, usually one a line, with the keys
// "instruction", "initial", "desired" and optionally "id". The states are as
// [world.Application.DecodeState] reads them.
func ReadExamples(path string, app *world.Application) ([]Example, error) {
	text, err := readFile(path)
	if err != nil {
		return nil, err
	}
	var examples []Example
	line, counted := 1, 0
	for decoder := json.NewDecoder(bytes.NewReader(text)); ; {
		start := len(text) - len(bytes.TrimLeft(text[decoder.InputOffset():], " \t\r\n"))
		if start == len(text) {
			break
		}
		line, counted = line+bytes.Count(text[counted:start], []byte("\n")), start
		example, err := decodeExample(decoder, app)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, line, err)
		}
		examples = append(examples, example)
	}
	if len(examples) == 0 {
		return nil, fmt.Errorf("%s has no examples; write one JSON object a line", path)
	}
	return examples, nil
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

// ReadState reads one state, as [world.Application.DecodeState] does, from text
// in UTF-8 or with a byte order mark.
func ReadState(r io.Reader, app *world.Application) (world.State, error) {
	text, err := readText(r)
	if err != nil {
		return world.State{}, err
	}
	return app.DecodeState(text)
}

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	text, err := readText(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

func readText(r io.Reader) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxFileBytes+1))
	switch {
	case err != nil:
		return nil, err
	case len(text) > maxFileBytes:
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", maxFileBytes>>20)
	case !utf8.Valid(text):
		return nil, errNotText
	}
	return text, nil
}
