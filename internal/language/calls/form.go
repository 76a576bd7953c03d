// Package calls is the notation of tool calls. To a model, a call is a tool and the
// words that fill its slots; this package finds those in an example, and makes valid
// JSON of them again.
package calls

import (
	"encoding/json"
	"errors"
	"maps"
	"math/big"
	"slices"
	"strings"
	"unicode"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/schema"
	"github.com/purport/purport/internal/language/text"
)

// A Call has its arguments decoded.
type Call struct {
	Name      string         `json:"name"`
	Arguments map[string]any `json:"arguments"`
}

var errNoCall = errors.New(`the form is no tool call; write {"name": …, "arguments": {…}}, a list of such, or []`)

// Parse reads one call or a list of them. As in OpenAI's replies, a call may lie under
// "function", and its arguments may be a string that holds their JSON.
func Parse(form string) (calls []Call, err error) {
	whole, err := schema.Decode([]byte(form))
	if err != nil {
		return nil, errNoCall
	}
	list, isList := whole.([]any)
	if !isList {
		list = []any{whole}
	}
	calls = make([]Call, len(list))
	for i, item := range list {
		object, _ := item.(map[string]any)
		if function, ok := object["function"].(map[string]any); ok {
			object = function
		}
		arguments, given := object["arguments"]
		if encoded, ok := arguments.(string); ok {
			arguments, _ = schema.Decode([]byte(encoded))
		} else if !given && len(object) == 1 || given && arguments == nil {
			arguments = map[string]any{}
		}
		calls[i].Name, _ = object["name"].(string)
		if calls[i].Arguments, _ = arguments.(map[string]any); calls[i].Name == "" || calls[i].Arguments == nil {
			return nil, errNoCall
		}
	}
	return calls, nil
}

// Recognises reports whether most of some forms are calls with arguments, even if empty.
func Recognises(forms []string) bool {
	calls, others := 0, 0
	for _, form := range forms {
		if !strings.Contains(form, `"arguments"`) && strings.TrimSpace(form) != "[]" {
			others++
		} else if found, err := Parse(form); err != nil {
			others++
		} else if len(found) > 0 {
			calls++
		}
	}
	return calls > others
}

// Public returns calls as package data has them.
func Public(calls []Call) []data.Call {
	public := make([]data.Call, len(calls))
	for i, c := range calls {
		public[i] = data.Call{Name: c.Name, Arguments: json.RawMessage(schema.Print(c.Arguments))}
	}
	return public
}

// Facts returns each argument of a call as text, sorted, with a list's values apart.
// Equal arguments give equal facts: case, punctuation and how a number is written do
// not count, nor does an argument that is null.
func (c Call) Facts() (facts []string) {
	for key, value := range c.Arguments {
		list, isList := value.([]any)
		if !isList {
			list = []any{value}
		}
		for _, item := range list {
			if item != nil {
				facts = append(facts, schema.Print(key)+" "+plain(item))
			}
		}
	}
	slices.Sort(facts)
	return facts
}

func plain(value any) string {
	switch value := value.(type) {
	case string:
		return schema.Print(squash(value))
	case json.Number:
		// A large exponent would take long to write out.
		if n, _, err := big.ParseFloat(value.String(), 10, 256, big.ToNearestEven); err == nil && !strings.ContainsAny(value.String(), "eE") {
			return n.Text('f', -1)
		}
	case []any:
		items := make([]string, len(value))
		for i, item := range value {
			items[i] = plain(item)
		}
		return "[" + strings.Join(items, ",") + "]"
	case map[string]any:
		return "{" + strings.Join(Call{Arguments: value}.Facts(), ",") + "}"
	}
	return schema.Print(value)
}

// squash returns a text's letters and digits, folded.
func squash(phrase string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPunct(r) || unicode.IsSpace(r) {
			return -1
		}
		return r
	}, text.Fold(phrase))
}

// Same reports whether two lists have the same calls in the same order.
func Same(a, b []Call) bool {
	return slices.EqualFunc(a, b, func(a, b Call) bool { return a.Name == b.Name && slices.Equal(a.Facts(), b.Facts()) })
}

// Key returns a text that calls share if they are the Same.
func Key(calls []Call) string {
	var lines []string // facts are JSON, which has no line breaks
	for _, c := range calls {
		lines = append(append(lines, "", c.Name), c.Facts()...)
	}
	return strings.Join(lines, "\n")
}

// Tokens returns calls as a tree of symbols, for showing and comparing.
func Tokens(calls []Call) (symbols []string) {
	for _, c := range calls {
		symbols = append(symbols, "(", c.Name)
		for _, key := range slices.Sorted(maps.Keys(c.Arguments)) {
			symbols = append(symbols, "(", key, schema.Print(c.Arguments[key]), ")")
		}
		symbols = append(symbols, ")")
	}
	return symbols
}
