package rewrite

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
)

// A Rule replaces one wording by another. It is a phrase, replaced wherever it
// occurs, or a template, which has to match a whole sentence and may have slots.
type Rule struct {
	From []Part `json:"from"`
	To   []Part `json:"to,omitempty"`
	// Whole marks a template, and Final one whose result the other rules of its
	// lesson leave alone.
	Whole bool `json:"whole,omitempty"`
	Final bool `json:"final,omitempty"`
	// Yields says that it leaves the sentences of earlier lessons alone.
	Yields bool `json:"yields,omitempty"`
	// Name is set for a phrase that is the user's own name for a thing.
	Name *Name `json:"name,omitempty"`
}

// A Part is fixed text or a slot. In From, text is a key.
type Part struct {
	Text string
	// Slot counts from 1. Where a number recurs in From, so must its content.
	Slot int
	// Kind limits a slot to one name of that kind, or with AnyName of any. Without
	// it, the slot takes one unit or more, as few as it can.
	Kind string
}

// MarshalJSON writes text as a string, and a slot as its number or as [number, kind].
func (p Part) MarshalJSON() ([]byte, error) {
	switch {
	case p.Slot == 0:
		return json.Marshal(p.Text)
	case p.Kind == "":
		return json.Marshal(p.Slot)
	}
	return json.Marshal([]any{p.Slot, p.Kind})
}

// UnmarshalJSON undoes MarshalJSON.
func (p *Part) UnmarshalJSON(content []byte) error {
	switch content[0] {
	case '"':
		return json.Unmarshal(content, &p.Text)
	case '[':
		return json.Unmarshal(content, &[]any{&p.Slot, &p.Kind})
	}
	return json.Unmarshal(content, &p.Slot)
}

// AnyName is the Kind that all names have.
const AnyName = "*"

// Limits on a template. That on slots without a kind bounds the cost of matching.
const (
	MaxSlots     = 256
	MaxFreeSlots = 3
)

// Phrase returns the rule that replaces the units with the given key by text.
func Phrase(key, text string) Rule { return Rule{From: []Part{{Text: key}}, To: []Part{{Text: text}}} }

// Check reports a rule that could not be applied.
func (r *Rule) Check() error {
	free := 0
	for _, part := range r.From {
		if part.Slot < 0 || part.Slot > MaxSlots || (part.Slot == 0) == (part.Text == "") {
			return errors.New("a rule has a part that is neither words nor a slot")
		}
		if part.Slot > 0 && part.Kind == "" {
			free++
		}
	}
	if len(r.From) == 0 || free > MaxFreeSlots || !r.Whole && (len(r.From) > 1 || r.From[0].Slot > 0) {
		return errors.New("a rule has no pattern, or too many slots")
	}
	for _, part := range r.To {
		if part.Slot != 0 && !slices.ContainsFunc(r.From, func(p Part) bool { return p.Slot == part.Slot }) {
			return errors.New("a rule uses a slot that it does not fill")
		}
	}
	return nil
}

// Find returns the places, which do not overlap, where the rule applies.
func (r *Rule) Find(s Sentence) (found []Span) {
	if r.Whole {
		if _, ok := r.Match(s); ok {
			return []Span{s.All()}
		}
		return nil
	}
	for i := 0; i < len(s.Units); i++ {
		if end := matchText(s.Units, i, r.From[0].Text); end >= 0 {
			found, i = append(found, Span{i, end}), end-1
		}
	}
	return found
}

// matchText returns the end of the units from i on that spell a key, or -1.
func matchText(units []Unit, i int, key string) int {
	for ; i < len(units); i++ {
		rest, ok := strings.CutPrefix(key, units[i].Key)
		if !ok || rest != "" && rest[0] != ' ' {
			break
		}
		if rest == "" {
			return i + 1
		}
		key = rest[1:]
	}
	return -1
}

// Match returns what each slot of a template takes from a sentence, by number.
func (r *Rule) Match(s Sentence) (slots []Span, ok bool) {
	count := 0
	for _, part := range r.From {
		if count = max(count, part.Slot); part.Slot == 0 && !holds(s.Units, part.Text) {
			return nil, false
		}
	}
	slots = make([]Span, count+1)
	return slots, match(s, r.From, 0, slots)
}

func holds(units []Unit, key string) bool {
	for i := range units {
		if matchText(units, i, key) >= 0 {
			return true
		}
	}
	return false
}

func match(s Sentence, parts []Part, at int, slots []Span) bool {
	if len(parts) == 0 || at == len(s.Units) {
		return len(parts) == 0 && at == len(s.Units)
	}
	part, rest := parts[0], parts[1:]
	if part.Slot == 0 {
		end := matchText(s.Units, at, part.Text)
		return end >= 0 && match(s, rest, end, slots)
	}
	if taken := slots[part.Slot]; taken.Len() > 0 {
		return s.Units[at].Same(s.Units[taken.From]) && match(s, rest, at+1, slots)
	}
	first, last := at+1, len(s.Units)
	if part.Kind != "" {
		last = first
		if !slices.ContainsFunc(s.Units[at].Names, func(n Name) bool { return part.Kind == AnyName || n.Kind == part.Kind }) {
			return false
		}
	} else if len(rest) == 0 {
		first = last
	}
	for end := first; end <= last; end++ {
		if slots[part.Slot] = (Span{at, end}); match(s, rest, end, slots) {
			return true
		}
	}
	slots[part.Slot] = Span{}
	return false
}

// Replace returns the sentence's text with the rule applied at places from Find.
func (r *Rule) Replace(s Sentence, places []Span) string {
	var (
		slots []Span
		text  []byte
		done  int
	)
	if r.Whole {
		slots, _ = r.Match(s)
	}
	for _, place := range places {
		if !r.Whole {
			text = join(text, s.Text[done:s.Units[place.From].Start])
		}
		for _, part := range r.To {
			if part.Slot > 0 {
				part.Text = s.Typed(slots[part.Slot])
			}
			text = join(text, part.Text)
		}
		done = s.Units[place.To-1].End
	}
	if !r.Whole {
		text = join(text, s.Text[done:])
	}
	return string(text)
}
