package schema

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// A Sample is a value that an example has.
type Sample struct {
	Value any
	// Says reports whether the example's sentence holds some text.
	Says func(text string) bool
}

// Infer returns the tool whose arguments the samples are.
func Infer(name string, arguments []Sample) Definition {
	return Definition{Name: name, Parameters: json.RawMessage(Print(infer(arguments, 0)))}
}

func infer(samples []Sample, depth int) map[string]any {
	var types []string
	var all, texts []Sample
	members, objects, lists := map[string][]Sample{}, 0, 0
	for _, s := range samples {
		kind := "null"
		switch value := s.Value.(type) {
		case map[string]any:
			kind, objects = "object", objects+1
			for key, member := range value {
				members[key] = append(members[key], Sample{member, s.Says})
			}
		case []any:
			for _, element := range value {
				all = append(all, Sample{element, s.Says})
			}
			lists++
			continue
		case string:
			kind, texts = "string", append(texts, s)
		case bool:
			kind = "boolean"
		case json.Number:
			if kind = "integer"; strings.ContainsAny(value.String(), ".eE") {
				kind = "number"
			}
		}
		all, types = append(all, s), append(types, kind)
	}
	switch {
	case depth >= maxDepth-1 || len(samples) == 0:
		return map[string]any{}
	case lists == len(samples):
		return map[string]any{"type": "array", "items": infer(all, depth+1)}
	case lists > 0:
		item := infer(all, depth+1)
		return map[string]any{"anyOf": []any{item, map[string]any{"type": "array", "items": item}}}
	}
	// Examples with whole numbers only do not show that a fraction is wrong, unless they are many.
	const many = 10
	if len(samples) < many || slices.Contains(types, "number") {
		types = strings.Fields(strings.ReplaceAll(strings.Join(types, " "), "integer", "number"))
	}
	types = slices.Compact(slices.Sorted(slices.Values(types)))
	inferred := map[string]any{"type": types}
	if len(types) == 1 {
		inferred["type"] = types[0]
	}
	if objects > 0 {
		properties, required := map[string]any{}, []string{}
		for _, key := range slices.Sorted(maps.Keys(members)) {
			if properties[key] = infer(members[key], depth+1); len(members[key]) == objects && objects >= many {
				required = append(required, key)
			}
		}
		inferred["properties"], inferred["required"] = properties, required
	}
	if len(texts) > 0 {
		inferText(inferred, texts, samples)
	}
	return inferred
}

// dateLike values are no closed set, though sentences seldom spell them so.
var dateLike = regexp.MustCompile(`\d\D+\d`)

// inferText adds a format that all texts have, or lists the values if sentences often lack them.
func inferText(inferred map[string]any, texts, all []Sample) {
	for format, pattern := range formats {
		if !slices.ContainsFunc(texts, func(s Sample) bool { return !pattern.MatchString(s.Value.(string)) }) {
			inferred["format"] = format
			return
		}
	}
	unsaid, values := 0, map[string]any{}
	for _, s := range texts {
		if text := s.Value.(string); !s.Says(text) && !dateLike.MatchString(text) {
			unsaid++
		}
	}
	for _, s := range all {
		values[Print(s.Value)] = s.Value
	}
	if 4*unsaid > len(texts) && len(values) <= maxValues {
		var listed []any
		for _, key := range slices.Sorted(maps.Keys(values)) {
			listed = append(listed, values[key])
		}
		inferred["enum"] = listed
	}
}
