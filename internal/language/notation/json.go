package notation

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// The heads of JSON's objects and lists. A member is a node whose head is its key and a colon.
const (
	Object   = "{}"
	jsonList = "[]"
)

// jsonSyntax prints valid JSON whatever the symbols.
type jsonSyntax struct{}

func (jsonSyntax) Kind() Kind { return JSON }

func (jsonSyntax) Recognises(form string) bool {
	return (strings.HasPrefix(form, "{") || strings.HasPrefix(form, "[")) && json.Valid([]byte(form))
}

func (jsonSyntax) HasProse() bool { return false }

func (jsonSyntax) Learn(forms []string) Habits {
	spaced := 0
	for _, form := range forms {
		spaced += 2*strings.Count(form, `": `) - strings.Count(form, `":`)
	}
	return Habits{Padded: spaced > 0}
}

func (jsonSyntax) Parse(form string) (symbols []string, err error) {
	if err := json.Unmarshal([]byte(form), new(json.RawMessage)); err != nil {
		return nil, fmt.Errorf("the form is not JSON, as the others are: %w", err)
	}
	decoder := json.NewDecoder(strings.NewReader(form))
	decoder.UseNumber()
	var value func(depth int) bool
	value = func(depth int) bool {
		token, _ := decoder.Token()
		opening, nests := token.(json.Delim)
		if !nests {
			symbols = append(symbols, encode(token))
			return len(symbols) <= MaxSymbols
		}
		symbols = append(symbols, Open, map[json.Delim]string{'{': Object, '[': jsonList}[opening])
		for decoder.More() {
			if opening == '{' {
				key, _ := decoder.Token()
				symbols = append(symbols, Open, encode(key)+":")
			}
			if depth+2 > MaxDepth || !value(depth+2) {
				return false
			}
			if opening == '{' {
				symbols = append(symbols, Close)
			}
		}
		_, _ = decoder.Token() // the closing bracket
		symbols = append(symbols, Close)
		return len(symbols) <= MaxSymbols
	}
	if !value(0) {
		return nil, errors.New("the form is too long or too deep; split the example")
	}
	return symbols, nil
}

func encode(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it is a scalar
	return strings.TrimSuffix(text.String(), "\n")
}

func (j jsonSyntax) Print(trees []Tree, h *Habits) string {
	if len(trees) == 0 {
		return "null"
	}
	t, space := trees[0], map[bool]string{true: " "}[h.Padded]
	switch {
	case t.IsAtom() && json.Valid([]byte(t.Atom)):
		return t.Atom
	case IsString(t.Atom):
		return encode(new(Notation).Unquote(t.Atom))
	case t.IsAtom():
		return encode(t.Atom)
	}
	var parts, keys []string
	for i := min(1, len(t.Head())); i < len(t.Items); i++ {
		item := t.Items[i]
		key, isMember := strings.CutSuffix(item.Head(), ":")
		if t.Head() != Object {
			parts = append(parts, j.Print(t.Items[i:], h))
		} else if isMember && key != "" && key[0] == '"' && json.Valid([]byte(key)) && len(item.Items) > 1 && !slices.Contains(keys, key) {
			parts, keys = append(parts, key+":"+space+j.Print(item.Items[1:], h)), append(keys, key)
		}
	}
	if t.Head() == Object {
		return "{" + strings.Join(parts, ","+space) + "}"
	}
	return "[" + strings.Join(parts, ","+space) + "]"
}
