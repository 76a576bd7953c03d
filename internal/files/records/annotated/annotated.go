// Package annotated reads sentences that are marked with an intent and its slots, as
// other tools keep them, and writes each one's meaning as a list of tool calls.
package annotated

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// Example is a sentence, its form, and the line on which it starts.
type Example struct {
	Sentence, Form string
	Line           int
}

// Call is a call of a tool as files have it: plain, or wrapped as by OpenAI.
type Call struct {
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
	Function  *Call           `json:"function,omitempty"`
}

// Plain returns the call unwrapped, with a compact JSON object for its arguments.
// They may have been absent, or a string of JSON.
func (c Call) Plain() (Call, error) {
	if c.Function != nil {
		c = *c.Function
	}
	if strings.TrimSpace(c.Name) == "" {
		return c, errors.New(`a call names no tool; give it a "name"`)
	}
	arguments := string(c.Arguments)
	var inner string
	if json.Unmarshal(c.Arguments, &inner) == nil {
		arguments = strings.TrimSpace(inner)
	}
	if arguments == "" {
		arguments = "{}"
	}
	var object bytes.Buffer
	if err := json.Compact(&object, []byte(arguments)); err != nil {
		return c, fmt.Errorf("the arguments of %.40q are not valid JSON (%w); check their quotes, commas and brackets", c.Name, err)
	}
	if object.Bytes()[0] != '{' {
		return c, fmt.Errorf(`the arguments of %.40q are no JSON object; write them as {"name":"value"}`, c.Name)
	}
	return Call{Name: c.Name, Arguments: object.Bytes()}, nil
}

// encode returns the compact JSON of a value that is known to have one.
func encode(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false) // "r&b" stays as it was typed
	_ = encoder.Encode(value)
	return strings.TrimSuffix(out.String(), "\n")
}

// slot is an argument's name and the JSON of its value.
type slot struct{ name, value string }

// formOf returns a list of one call. Arguments keep their order, and one that occurs
// twice has a list.
func formOf(intent string, slots []slot) string {
	var names []string
	values := map[string][]string{}
	for _, s := range slots {
		if values[s.name] == nil {
			names = append(names, s.name)
		}
		values[s.name] = append(values[s.name], s.value)
	}
	arguments := make([]string, len(names))
	for i, name := range names {
		value := strings.Join(values[name], ",")
		if len(values[name]) > 1 {
			value = "[" + value + "]"
		}
		arguments[i] = encode(name) + ":" + value
	}
	return `[{"name":` + encode(intent) + `,"arguments":{` + strings.Join(arguments, ",") + `}}]`
}

func errorAt(name string, line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", name, line, fmt.Errorf(format, args...))
}
