package calls

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/notation"
	"github.com/purport/purport/internal/language/schema"
)

// A model's symbols. They hold a space, so that no word is one.
const (
	toolPrefix  = "tool "
	slotPrefix  = "argument "
	itemPrefix  = "next " // a slot that begins an object of a list
	valuePrefix = "value "

	// NoTool heads a sentence that no tool fits, and Answer one that goes on with a
	// pending call.
	NoTool = "no tool"
	Answer = "an answer"
)

// Head returns a tool's symbol.
func Head(t *schema.Tool) string { return toolPrefix + t.Name }

// ToolOf is the inverse of Head. It returns nil for any other symbol.
func (b *Box) ToolOf(symbol string) *schema.Tool {
	if name, ok := strings.CutPrefix(symbol, toolPrefix); ok {
		return b.Tool(name)
	}
	return nil
}

// SlotOf returns the name in a slot's symbol, or "", and whether it begins an item.
func SlotOf(symbol string) (name string, next bool) {
	if name, next = strings.CutPrefix(symbol, itemPrefix); next {
		return name, true
	} else if name, ok := strings.CutPrefix(symbol, slotPrefix); ok {
		return name, false
	}
	return "", false
}

// ValueOf returns the JSON in a value's symbol.
func ValueOf(symbol string) (encoded string, ok bool) { return strings.CutPrefix(symbol, valuePrefix) }

// A Filling is a slot's value, and the words that give it. It has none if the sentence
// gives it as a whole.
type Filling struct {
	schema.Value
	From, To  int
	Ambiguous bool
}

// A Draft is one command: its head, and its fillings in the order of the sentence. A
// slot that takes one value and has several makes a call for each.
type Draft struct {
	Head     string
	Fillings []Filling
	// Adds says that its values go after those of earlier lists, and not in their place.
	Adds bool
}

// Symbols returns a draft as a model writes it, and the word that each symbol repeats, or -1.
func (d Draft) Symbols(s *Sentence) (symbols []string, sources []int) {
	write := func(source int, more ...string) {
		symbols, sources = append(symbols, more...), append(sources, slices.Repeat([]int{source}, len(more))...)
	}
	write(-1, notation.Open, d.Head)
	item := 0
	for _, f := range d.Fillings {
		prefix := slotPrefix
		if f.Slot.Grouped() && f.Item != item {
			prefix, item = itemPrefix, f.Item
		}
		if write(-1, notation.Open, prefix+f.Slot.Name); f.From == f.To {
			write(-1, valuePrefix+schema.Print(f.Value.Value))
		}
		for word := f.From; word < f.To; word++ {
			write(word, s.Tokens[word].Word)
		}
		write(-1, notation.Close)
	}
	write(-1, notation.Close)
	return symbols, sources
}

// Calls returns a draft's valid calls of a tool. Its values replace those of any earlier arguments.
func (d Draft) Calls(t *schema.Tool, earlier map[string]any) (calls []Call) {
	var before, kept []schema.Value
	for _, v := range t.Flatten(earlier) {
		if !slices.ContainsFunc(d.Fillings, func(f Filling) bool { return f.Slot == v.Slot && f.Item == v.Item }) {
			kept = append(kept, v)
		} else if d.Adds && v.Slot.List {
			before = append(before, v)
		}
	}
	single, times := map[*schema.Slot]int{}, 1
	for _, f := range d.Fillings {
		if !f.Slot.List && !f.Slot.Grouped() {
			single[f.Slot]++
			times = max(times, single[f.Slot])
		}
	}
	for round := range times {
		values, passed := slices.Clone(before), map[*schema.Slot]int{}
		for _, f := range d.Fillings {
			if passed[f.Slot]++; single[f.Slot] == 0 || passed[f.Slot] == min(round+1, single[f.Slot]) {
				values = append(values, f.Value)
			}
		}
		arguments := t.Nest(append(values, kept...))
		// What no slot can hold stays as it was, if it still can.
		whole := map[string]any{}
		maps.Copy(whole, earlier)
		if maps.Copy(whole, arguments); t.Check(whole) == nil {
			arguments = whole
		}
		calls = append(calls, Call{t.Name, arguments})
	}
	return calls
}

// Align returns an example's draft. Values that its sentence does not give are left out,
// unless they are among a few that the schema lists.
func (b *Box) Align(e data.Example, s *Sentence) (Draft, error) {
	calls, err := Parse(e.Form)
	if err != nil {
		return Draft{}, err
	}
	pending, err := b.Pending(e.Turn)
	if len(calls) == 0 || err != nil {
		return Draft{Head: NoTool}, err
	}
	d, taken := Draft{Head: toolPrefix + calls[0].Name}, make([]bool, len(s.Tokens))
	var known []string // values that need no words, since a pending call or an earlier one has them
	key := func(t *schema.Tool, v schema.Value) string {
		return schema.Print([]any{t.Name, v.Slot.Name, v.Item, v.Value})
	}
	for _, c := range pending {
		if t := b.Tool(c.Name); slices.ContainsFunc(calls, func(own Call) bool { return own.Name == c.Name }) {
			d.Head = Answer
			for _, v := range t.Flatten(c.Arguments) {
				known = append(known, key(t, v))
			}
		}
	}
	for _, c := range calls {
		t := b.Tool(c.Name)
		if t == nil {
			return d, b.Check(c)
		}
		values := slices.DeleteFunc(t.Flatten(c.Arguments), func(v schema.Value) bool { return slices.Contains(known, key(t, v)) })
		// A value may be part of a longer one, which takes its words first.
		slices.SortStableFunc(values, func(a, b schema.Value) int { return len(schema.Print(b.Value)) - len(schema.Print(a.Value)) })
		for _, v := range values {
			known = append(known, key(t, v))
			if f := s.place(v, taken); f.From < f.To || v.Slot.Values != nil {
				d.Fillings = append(d.Fillings, f)
			}
		}
	}
	slices.SortStableFunc(d.Fillings, func(a, b Filling) int {
		return cmp.Or(min(b.To, 1)-min(a.To, 1), a.From-b.From, cmp.Compare(a.Slot.Name, b.Slot.Name))
	})
	return d, nil
}

// place gives a value the strongest of its mentions whose words are not taken yet.
func (s *Sentence) place(v schema.Value, taken []bool) Filling {
	mentions := s.Mentions(v.Slot)
	if value, ok := v.Value.(string); ok && v.Slot.Type == schema.Text {
		mentions = append(mentions, s.spelling(value)...)
	}
	best := Mention{Strength: -1}
	for _, m := range mentions {
		if m.Strength > best.Strength && !slices.Contains(taken[m.From:m.To], true) && slices.ContainsFunc(m.Values, func(reading any) bool { return gives(v, reading) }) {
			best = m
		}
	}
	for word := best.From; word < best.To; word++ {
		taken[word] = true
	}
	return Filling{Value: v, From: best.From, To: best.To}
}

// gives reports whether a reading is a value, which may lack a time's seconds or have its zone.
func gives(v schema.Value, reading any) bool {
	a, b := plain(v.Value), plain(reading)
	if minutes := map[schema.Type]int{schema.Time: len(`"1504`), schema.DateTime: len(`"20060102t1504`)}[v.Slot.Type]; minutes > 0 && min(len(a), len(b)) >= minutes {
		return a[:minutes] == b[:minutes]
	}
	return a == b
}

// Spellings returns a value, and then the other ways in which a schema may want it written.
func Spellings(v schema.Value) []any {
	spellings := []any{v.Value}
	written, _ := v.Value.(string)
	switch v.Slot.Type {
	case schema.DateTime:
		if at, err := time.Parse(time.RFC3339, written); err == nil {
			spellings = append(spellings, at.UTC().Format(time.RFC3339))
		}
	case schema.Text:
		spellings = append(spellings, strings.ToUpper(written), strings.ToLower(written))
	}
	return spellings
}

// Unfound returns the examples, with no pending calls, of which Align leaves a value out.
func (b *Box) Unfound(examples []data.Example, names *data.Lexicon) []data.Example {
	examples, _ = b.Separate(examples, names)
	return slices.DeleteFunc(examples, func(e data.Example) bool {
		calls, _ := Parse(e.Form)
		d, err := b.Align(e, NewSentence(e.Sentence, e.Turn, names))
		return err != nil || len(calls) != 1 || d.Head == Answer || len(d.Fillings) == len(b.Tool(calls[0].Name).Flatten(calls[0].Arguments))
	})
}
