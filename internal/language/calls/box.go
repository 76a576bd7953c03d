package calls

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/schema"
	"github.com/purport/purport/internal/language/text"
)

// A Box is a model's tools, and what its examples show of them. It never changes.
type Box struct {
	stored
	Tools []*schema.Tool
}

type stored struct {
	Definitions []schema.Definition `json:"tools"`
	// Inferred says that the schemas were found in the examples.
	Inferred bool `json:"inferred,omitempty"`
	// Alone says that a single call is written without a list round it.
	Alone bool `json:"alone,omitempty"`
	// Seen counts the examples of each tool, and the values that they give its slots.
	Seen map[string]Seen `json:"seen,omitempty"`
	// Singles counts the examples of one command, and Uncut those among them that have
	// each kind of cut.
	Singles int            `json:"singles,omitempty"`
	Uncut   map[string]int `json:"uncut,omitempty"`
}

// Seen is what examples have of one tool.
type Seen struct {
	Examples int            `json:"examples"`
	Values   map[string]int `json:"values,omitempty"`
	// Common has, sorted, each slot's texts that several examples have, without case or punctuation.
	Common map[string][]string `json:"common,omitempty"`
}

// IsCommon reports whether several examples give a slot some text.
func (s Seen) IsCommon(slot *schema.Slot, typed string) bool {
	_, found := slices.BinarySearch(s.Common[slot.Name], squash(typed))
	return found
}

// A Fault is an example that cannot be learned from.
type Fault struct {
	Example data.Example
	error
}

// Learn returns the box of the given tools or, without any, of those in the examples.
// An error in an example is a Fault.
func Learn(examples []data.Example, given []schema.Definition, names *data.Lexicon) (*Box, error) {
	s, samples := stored{Definitions: given, Inferred: given == nil, Seen: map[string]Seen{}, Uncut: map[string]int{}}, map[string][]schema.Sample{}
	all, alone := make([][]Call, len(examples)), 0
	for i, e := range examples {
		var err error
		if all[i], err = Parse(e.Form); err != nil {
			return nil, Fault{e, err}
		}
		if len(all[i]) == 1 && strings.HasPrefix(strings.TrimSpace(e.Form), "{") {
			alone++
		} else if len(all[i]) == 1 {
			alone--
		}
		if len(all[i]) == 1 {
			s.countCuts(NewSentence(e.Sentence, nil))
		}
		says := func(value string) bool {
			return NewSentence(e.Sentence, e.Turn, names).says(value) || pendingHolds(e.Turn, value)
		}
		for _, c := range all[i] {
			samples[c.Name] = append(samples[c.Name], schema.Sample{Value: c.Arguments, Says: says})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(samples)) {
		if s.Inferred {
			s.Definitions = append(s.Definitions, schema.Infer(name, samples[name]))
		}
	}
	s.Alone = alone > 0
	b, err := s.compile()
	if err != nil {
		return nil, err
	}
	texts := map[[3]string]int{}
	for i, e := range examples {
		for _, c := range all[i] {
			if err := b.Check(c); err != nil {
				return nil, Fault{e, fmt.Errorf("%w; correct the example or the tools", err)}
			}
			seen := b.Seen[c.Name]
			if seen.Examples++; seen.Values == nil {
				seen.Values, seen.Common = map[string]int{}, map[string][]string{}
			}
			for _, v := range b.Tool(c.Name).Flatten(c.Arguments) {
				seen.Values[v.Slot.Name]++
				if typed, ok := v.Value.(string); ok && v.Slot.Type == schema.Text {
					key := [3]string{c.Name, v.Slot.Name, squash(typed)}
					if texts[key]++; texts[key] == 2 {
						at, _ := slices.BinarySearch(seen.Common[key[1]], key[2])
						seen.Common[key[1]] = slices.Insert(seen.Common[key[1]], at, key[2])
					}
				}
			}
			b.Seen[c.Name] = seen
		}
	}
	return b, nil
}

func pendingHolds(turn *data.Turn, value string) bool {
	return turn != nil && slices.ContainsFunc(turn.Pending, func(c data.Call) bool { return strings.Contains(string(c.Arguments), schema.Print(value)) })
}

func (s stored) compile() (*Box, error) {
	s.Definitions = slices.Clone(s.Definitions)
	for i := range s.Definitions { // as it will be stored
		if d := &s.Definitions[i]; json.Valid(d.Parameters) {
			d.Parameters = json.RawMessage(schema.Print(d.Parameters))
		}
	}
	tools, err := schema.CompileAll(s.Definitions)
	return &Box{s, tools}, err
}

// MarshalJSON leaves out what is compiled.
func (b *Box) MarshalJSON() ([]byte, error) { return json.Marshal(b.stored) }

// UnmarshalJSON compiles the tools again.
func (b *Box) UnmarshalJSON(content []byte) error {
	var s stored
	if err := json.Unmarshal(content, &s); err != nil {
		return err
	}
	compiled, err := s.compile()
	*b = *compiled
	return err
}

// With returns the box with more tools, which replace any of the same name.
func (b *Box) With(definitions []schema.Definition) (*Box, error) {
	s := b.stored
	s.Definitions = append(slices.DeleteFunc(slices.Clone(s.Definitions), func(old schema.Definition) bool {
		return slices.ContainsFunc(definitions, func(d schema.Definition) bool { return d.Name == old.Name })
	}), definitions...)
	return s.compile()
}

// Tool returns nil for a name that the box lacks.
func (b *Box) Tool(name string) *schema.Tool {
	if i := slices.IndexFunc(b.Tools, func(t *schema.Tool) bool { return t.Name == name }); i >= 0 {
		return b.Tools[i]
	}
	return nil
}

// Check reports a call of an unknown tool, or one that breaks its schema.
func (b *Box) Check(c Call) error {
	if t := b.Tool(c.Name); t != nil {
		return t.Check(c.Arguments)
	}
	return fmt.Errorf("there is no tool %.60q", c.Name)
}

// Print writes calls as the examples would.
func (b *Box) Print(calls []Call) string {
	if b.Alone && len(calls) == 1 {
		return schema.Print(calls[0])
	}
	return schema.Print(append([]Call{}, calls...))
}

// ErrPending is the cause of all that Pending refuses.
var ErrPending = errors.New("the pending calls are wrong")

const maxPending = 64

// Pending returns a turn's calls, checked.
func (b *Box) Pending(turn *data.Turn) (calls []Call, err error) {
	for i, c := range cmp.Or(turn, new(data.Turn)).Pending {
		if i == maxPending {
			return nil, fmt.Errorf("%w: the limit is %d", ErrPending, maxPending)
		}
		parsed, err := Parse(schema.Print(c))
		if err == nil {
			err = b.Check(parsed[0])
		}
		if err != nil {
			return nil, fmt.Errorf("%w: %w; send those of the last reply", ErrPending, err)
		}
		calls = append(calls, parsed[0])
	}
	return calls, nil
}

// Descriptions returns the sentences that stand for a tool where there are no examples.
func Descriptions(t *schema.Tool) (sentences []string) {
	const mostWords = 48 // beyond which a description says how, not what
	for _, description := range []string{text.InWords(t.Name), t.Description} {
		if tokens := text.Tokenize(description); len(tokens) > 0 {
			sentences = append(sentences, strings.ToValidUTF8(description[:min(tokens[min(mostWords, len(tokens))-1].End, 1000)], ""))
		}
	}
	return sentences
}
