package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
)

func compileSchema(parameters json.RawMessage) (*jsonschema.Schema, error) {
	const address = "tool:///parameters"
	document, err := Decode(parameters)
	if len(parameters) == 0 || err == nil && document == nil {
		document = map[string]any{}
	} else if err != nil {
		return nil, fmt.Errorf("has parameters that are not JSON: %w", err)
	}
	c := jsonschema.NewCompiler()
	c.UseLoader(jsonschema.SchemeURLLoader{}) // a $ref may not name a file or an address
	c.UseRegexpEngine(func(pattern string) (jsonschema.Regexp, error) {
		compiled, err := regexp.Compile(pattern)
		if err != nil {
			compiled = regexp.MustCompile("") // Zod writes lookaheads, which Go lacks
		}
		return compiled, nil
	})
	c.AssertFormat()
	// A user who gave no zone gets none, though RFC 3339 asks for one.
	for _, t := range []Type{Time, DateTime} {
		c.RegisterFormat(&jsonschema.Format{Name: string(t), Validate: func(value any) error {
			if text, ok := value.(string); ok && !formats[t].MatchString(text) {
				return errors.New("it is not written as in RFC 3339")
			}
			return nil
		}})
	}
	var compiled *jsonschema.Schema
	if err = c.AddResource(address, document); err == nil {
		compiled, err = c.Compile(address)
	}
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		err = invalid.Err
	}
	if err != nil {
		return nil, fmt.Errorf("has parameters that are no JSON Schema that stands alone (%s); correct them", describe(err))
	}
	return compiled, nil
}

const clockPattern = `\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[-+]\d\d:\d\d)?$`

var formats = map[Type]*regexp.Regexp{
	Date:     regexp.MustCompile(`^\d{4}-\d\d-\d\d$`),
	Time:     regexp.MustCompile(`^` + clockPattern),
	DateTime: regexp.MustCompile(`^\d{4}-\d\d-\d\dT` + clockPattern),
	Duration: regexp.MustCompile(`^P(T?\d+[YMWDHS])+$`),
}

// describe returns the innermost of an error's first causes, on one line.
func describe(err error) string {
	if e, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		for len(e.Causes) > 0 {
			e = e.Causes[0]
		}
		err = e
	}
	return fmt.Sprintf("%.300s", strings.Join(strings.Fields(err.Error()), " "))
}

// Decode reads one JSON value, and keeps its numbers as they are written.
func Decode(content []byte) (any, error) { return jsonschema.UnmarshalJSON(bytes.NewReader(content)) }

// Print returns a decoded value as JSON on one line.
func Print(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // what was decoded can be encoded
	return strings.TrimSuffix(text.String(), "\n")
}

// Check reports arguments that break the schema. That some are left out is no fault.
func (t *Tool) Check(arguments map[string]any) error {
	for _, key := range slices.Sorted(maps.Keys(arguments)) {
		if _, declared := t.keys[key]; !declared {
			return fmt.Errorf("the tool %q has no argument %.60q", t.Name, key)
		}
	}
	if fault, _ := t.validate(arguments, false); fault != nil {
		return fmt.Errorf("the arguments break the schema of %q (%s)", t.Name, describe(fault))
	}
	return nil
}

// Missing returns the required arguments that are left out. The keys of a nested one,
// and its place in any list, are joined by full stops.
func (t *Tool) Missing(arguments map[string]any) []string {
	_, missing := t.validate(arguments, false)
	return missing
}

// Accepts reports whether a value suits a slot, whatever the others hold.
func (t *Tool) Accepts(slot *Slot, value any) bool {
	fault, _ := t.validate(nest([]Value{{Slot: slot, Value: value}}), true)
	return fault == nil
}

// validate returns the first fault but what is missing. In a part, lists may be short.
func (t *Tool) validate(arguments map[string]any, part bool) (fault *jsonschema.ValidationError, missing []string) {
	var sift func(e *jsonschema.ValidationError) (*jsonschema.ValidationError, []string)
	sift = func(e *jsonschema.ValidationError) (fault *jsonschema.ValidationError, missing []string) {
		oneSuffices := false
		switch k := e.ErrorKind.(type) {
		case *kind.Required:
			missing = k.Missing
		case *kind.DependentRequired:
			missing = k.Missing
		case *kind.AnyOf, *kind.OneOf:
			oneSuffices = true
		case *kind.MinItems:
			if part {
				return nil, nil
			}
		case *kind.Contains, *kind.MinContains, *kind.PropertyNames:
			return e, nil
		}
		if missing = slices.Clone(missing); missing == nil && len(e.Causes) == 0 {
			return e, nil
		}
		for i, key := range missing {
			missing[i] = strings.Join(append(slices.Clip(e.InstanceLocation), key), ".")
		}
		for _, cause := range e.Causes {
			inner, lacking := sift(cause)
			if oneSuffices && inner == nil {
				return nil, lacking
			}
			if missing = append(missing, lacking...); fault == nil {
				fault = inner
			}
		}
		return fault, missing
	}
	if e, ok := errors.AsType[*jsonschema.ValidationError](t.schema.Validate(arguments)); ok {
		fault, missing = sift(e)
	}
	return fault, missing
}
