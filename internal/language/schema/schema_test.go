package schema

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const pydantic = `{"$defs": {
	"Size": {"enum": ["small", "large"], "type": "string"},
	"Item": {"type": "object", "required": ["drink"], "properties": {"drink": {"type": "string"}, "size": {"$ref": "#/$defs/Size"}}},
	"Place": {"type": "object", "required": ["city"], "properties": {"city": {"type": "string"}, "zip": {"type": "string", "pattern": "^[0-9]{5}$"}, "within": {"$ref": "#/$defs/Place"}}}},
	"type": "object", "required": ["items"], "properties": {
	"items": {"type": "array", "items": {"$ref": "#/$defs/Item"}},
	"when": {"anyOf": [{"type": "string", "format": "date-time"}, {"type": "null"}], "description": "Pick-up"},
	"tip": {"type": ["integer", "null"], "exclusiveMinimum": 0, "maximum": 50},
	"to": {"anyOf": [{"$ref": "#/$defs/Place"}, {"type": "null"}]},
	"notes": {"type": "array", "minItems": 2, "items": {"type": "string", "pattern": "^(?!x)"}},
	"hot": {"type": "boolean"}}}`

func order(t *testing.T) *Tool {
	t.Helper()
	tools, err := CompileAll([]Definition{{Name: "order", Parameters: []byte(pydantic)}})
	if err != nil {
		t.Fatal(err)
	}
	return tools[0]
}

func arguments(t *testing.T, encoded string) map[string]any {
	t.Helper()
	decoded, err := Decode([]byte(encoded))
	if err != nil {
		t.Fatal(err)
	}
	return decoded.(map[string]any)
}

func TestEveryShapeOfListGivesTheSameTool(t *testing.T) {
	const head = `"name": "order", "description": "Buy", `
	for _, list := range []string{
		`[{"type": "function", "function": {` + head + `"parameters": %s}}]`,
		`{"model": "any", "tools": [{"type": "web_search"}, {"type": "function", ` + head + `"parameters": %s}]}`,
		`[{` + head + `"input_schema": %s}]`,
		`{"jsonrpc": "2.0", "result": {"tools": [{` + head + `"inputSchema": %s}]}}`,
		`{` + head + `"parameters": %s}`,
	} {
		got, err := ParseList("tools", fmt.Appendf(nil, list, pydantic))
		if err != nil || len(got) != 1 || got[0].Name != "order" || got[0].Description != "Buy" || string(got[0].Parameters) != pydantic {
			t.Errorf("%s: got %.80q (%v)", list, got, err)
		}
	}
}

func TestBadListsAreRefusedWithTheirPlace(t *testing.T) {
	for list, want := range map[string]string{
		"[\n{,":             "tools:2: ",
		"[\n{\"name\": 3}]": "tools:2: a JSON number",
		`[{"function": {"name": "a", "params": {"properties": {}}}}]`: `under "params"`,
		`{"name": "a", "parameters": {"city": {"type": "string"}}}`:   `"city" outside "properties"`,
		`[]`:                                    "lists no tools",
		`[{"description": "x"}]`:                `number 1 needs a "name"`,
		"[{\"name\":\"a\"},\n{\"name\":\"a\"}]": `tools:2: the tool "a" is listed twice`,
		`{"name": "a", "parameters": {"type": "string"}}`:                                                                    "no object",
		`{"name": "a", "parameters": {"properties": {"b": {"type": "str"}}}}`:                                                "no JSON Schema",
		`{"name": "a", "parameters": {"properties": {"b": {"$ref": "b.json"}}}}`:                                             "stands alone",
		`{"name": "a", "parameters": ` + strings.Repeat(`{"properties": {"b": `, 10) + `{}` + strings.Repeat(`}}`, 10) + `}`: "8 deep",
	} {
		if _, err := ParseList("tools", []byte(list)); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%s: got error %v", list, err)
		}
	}
}

func TestSlots(t *testing.T) {
	var got []string
	for _, s := range order(t).Slots {
		got = append(got, fmt.Sprintln(s.Name, s.Type, s.Required, s.List, s.Grouped(), s.Values, s.Description))
	}
	want := `items.drink text true false true [] 
items.size choice false false true [small large] 
when date-time false false false [] Pick-up
tip number false false false [] 
to.city text false false false [] 
to.zip text false false false [] 
notes text false true false [] 
hot boolean false false false [true false] 
`
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(strings.Lines(want))) {
		t.Errorf("got\n%s", strings.Join(got, ""))
	}
}

func TestNestUndoesFlattenAndLeavesOutWhatIsInvalid(t *testing.T) {
	tool := order(t)
	const valid = `{"hot":false,"items":[{"drink":"tea"},{"drink":"mocha","size":"large"}],"notes":["a","b"],"to":{"zip":"01234"},"when":"2027-01-05T06:30:00"}`
	for given, want := range map[string]string{
		valid: valid,
		`{"tip":0,"hot":true,"notes":["a"],"to":{"city":"Ely","zip":"1"},"when":"soon"}`: `{"hot":true,"to":{"city":"Ely"}}`,
	} {
		if got := Print(tool.Nest(tool.Flatten(arguments(t, given)))); got != want {
			t.Errorf("%s became %s", given, got)
		}
	}
}

func TestWhatIsMissingIsNoFault(t *testing.T) {
	tool := order(t)
	for given, want := range map[string][]string{
		`{}`: {"items"},
		`{"items":[{"drink":"tea"},{"size":"small"}],"to":{"zip":"01234"}}`: {"items.1.drink", "to.city"},
	} {
		a := arguments(t, given)
		if got := slices.Sorted(slices.Values(tool.Missing(a))); !slices.Equal(got, want) || tool.Check(a) != nil {
			t.Errorf("%s lacks %q (%v)", given, got, tool.Check(a))
		}
	}
	for given, want := range map[string]string{`{"tip":51}`: "maximum", `{"colour":1}`: "no argument", `{"items":[{"size":"huge"}]}`: "/items/0/size"} {
		if err := tool.Check(arguments(t, given)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got error %v", given, err)
		}
	}
}

func TestInfer(t *testing.T) {
	var samples []Sample
	for _, given := range []string{`{"who":"said","day":"2027-01-05","n":1,"mode":"eco"}`, `{"who":["said","said"],"mode":"fast","at":{"on":true}}`} {
		samples = append(samples, Sample{arguments(t, given), func(text string) bool { return text == "said" }})
	}
	tools, err := CompileAll([]Definition{Infer("go", samples)})
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]Type{"who": Text, "day": Date, "n": Number, "mode": Choice, "at.on": Boolean} {
		if slot := tools[0].Slot(name); slot == nil || slot.Type != want || slot.Bare != (name == "who") {
			t.Errorf("%s is %+v", name, slot)
		}
	}
}

func FuzzParseList(f *testing.F) {
	f.Add(`{"name": "order", "parameters": ` + pydantic + `}`)
	f.Add(`{"name": "a", "parameters": {"$ref": "#", "properties": {"b": {"enum": [[1], {"c": null}]}}}}`)
	f.Fuzz(func(t *testing.T, list string) {
		definitions, _ := ParseList("tools", []byte(list))
		tools, err := CompileAll(definitions)
		if err != nil {
			t.Fatal(err)
		}
		for _, tool := range tools {
			var values []Value
			for _, slot := range tool.Slots {
				values = append(values, Value{Slot: slot, Value: append(slices.Clip(slot.Values), "text")[0]})
			}
			if nested := tool.Nest(values); len(nested) > 0 && tool.Check(nested) != nil {
				t.Errorf("%s is invalid", Print(nested))
			}
		}
	})
}
