// Package schema reads tools, and the JSON Schemas of their arguments. It flattens a
// schema into slots, which a sentence fills one by one, and nests their values again.
package schema

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// Limits on tools.
const (
	MaxTools    = 1000
	MaxListSize = 8 << 20
	maxSlots    = 256  // of one tool
	maxValues   = 1000 // of one enumeration
	maxDepth    = 8    // of objects within objects
	maxName     = 256
)

// A Definition is a tool as its makers describe it.
type Definition struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	// Parameters is the JSON Schema of its arguments, or empty if it has none.
	Parameters json.RawMessage `json:"parameters,omitempty"`
}

// listed has the keys of all the shapes in which tools are listed.
type listed struct {
	Definition
	Type      string          `json:"type"`
	Function  *listed         `json:"function"` // OpenAI's chat completions
	Anthropic json.RawMessage `json:"input_schema"`
	MCP       json.RawMessage `json:"inputSchema"`

	// What may hold a list: a request's body, or a reply to MCP's tools/list.
	Tools     []listed `json:"tools"`
	Functions []listed `json:"functions"`
	Result    *listed  `json:"result"`
}

// ParseList reads and checks a list of tools, or one tool. The name is for errors.
func ParseList(name string, content []byte) (definitions []Definition, err error) {
	var whole listed
	if bytes.HasPrefix(bytes.TrimSpace(content), []byte("[")) {
		err = json.Unmarshal(content, &whole.Tools)
	} else {
		err = json.Unmarshal(content, &whole)
	}
	line := func(offset int64) int { return 1 + bytes.Count(content[:min(int(offset), len(content))], []byte("\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("%s:%d: %w; it must be a JSON list of tools", name, line(syntax.Offset), err)
	} else if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, fmt.Errorf("%s:%d: a JSON %s cannot stand here; list tools as OpenAI, Anthropic or MCP do", name, line(wrong.Offset), wrong.Value)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	whole = *cmp.Or(whole.Result, &whole)
	tools := slices.Concat(whole.Tools, whole.Functions)
	if whole.Tools == nil && whole.Functions == nil {
		tools = []listed{whole}
	}
	for _, t := range tools {
		t = *cmp.Or(t.Function, &t)
		for _, parameters := range []json.RawMessage{t.Anthropic, t.MCP} {
			if parameters != nil {
				t.Parameters = parameters
			}
		}
		// A provider's own tool, such as its web search, has a type and no function.
		if t.Type == "" || t.Type == "function" || t.Parameters != nil {
			definitions = append(definitions, t.Definition)
		}
	}
	if definitions == nil {
		return nil, fmt.Errorf("%s lists no tools; give each a name, a description and parameters", name)
	}
	if _, err = CompileAll(definitions); err == nil {
		decoded, _ := Decode(content)
		err = strayArguments(decoded)
	}
	if fault, ok := errors.AsType[*toolError](err); ok && fault.name != "" {
		return nil, fmt.Errorf("%s:%d: %w", name, line(int64(max(0, bytes.LastIndex(content, []byte(Print(fault.name)))))), err)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return definitions, nil
}

// strayArguments reports a tool whose arguments are under a key that nothing reads.
func strayArguments(at any) error {
	list, _ := at.([]any)
	object, _ := at.(map[string]any)
	name, isTool := object["name"].(string)
	if !isTool {
		for _, inner := range append(list, object["tools"], object["functions"], object["function"], object["result"]) {
			if inner == nil {
				continue
			} else if err := strayArguments(inner); err != nil {
				return err
			}
		}
		return nil
	}
	holding := func(object map[string]any, inner string, but ...string) string {
		for _, key := range slices.Sorted(maps.Keys(object)) {
			if value, _ := object[key].(map[string]any); value[inner] != nil && !slices.Contains(but, key) {
				return key
			}
		}
		return ""
	}
	for _, key := range []string{"parameters", "input_schema", "inputSchema"} {
		if parameters, ok := object[key].(map[string]any); !ok {
			continue
		} else if stray := holding(parameters, "type", "additionalProperties", "propertyNames"); stray != "" && parameters["properties"] == nil {
			return &toolError{name, fmt.Errorf(`has the argument %.60q outside "properties"; put it inside`, stray)}
		}
		return nil
	}
	if stray := holding(object, "properties", "outputSchema", "output_schema"); stray != "" {
		return &toolError{name, fmt.Errorf(`has its schema under %.60q; call that "parameters"`, stray)}
	}
	return nil
}

type toolError struct {
	name  string
	cause error
}

func (e *toolError) Error() string { return fmt.Sprintf("the tool %.60q %v", e.name, e.cause) }

// CompileAll compiles tools, whose names must differ.
func CompileAll(definitions []Definition) ([]*Tool, error) {
	if len(definitions) > MaxTools {
		return nil, fmt.Errorf("there are %d tools, and the limit is %d; leave some out", len(definitions), MaxTools)
	}
	tools, names := make([]*Tool, len(definitions)), map[string]bool{}
	for i, d := range definitions {
		var err error
		switch {
		case d.Name == "" || len(d.Name) > maxName:
			return nil, fmt.Errorf(`tool number %d needs a "name" of 1 to %d bytes`, i+1, maxName)
		case names[d.Name]:
			err = errors.New("is listed twice; rename or remove one")
		default:
			tools[i], err = compile(d)
		}
		if names[d.Name] = true; err != nil {
			return nil, &toolError{d.Name, err}
		}
	}
	return tools, nil
}
