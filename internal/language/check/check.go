// Package check finds what is wrong or thin in a training set.
package check

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/notation"
	"github.com/purport/purport/internal/language/paraphrase"
	"github.com/purport/purport/internal/language/pipeline"
	"github.com/purport/purport/internal/language/reading"
	"github.com/purport/purport/internal/language/text"
)

// Report describes a training set as the model will see it. Sentences and forms
// are compared after their arguments are replaced.
type Report struct {
	Notation string `json:"notation"`
	// Labels counts the different labels, if the forms are such.
	Labels int `json:"labels,omitempty"`
	// Tools is set if the forms are calls of them, and Inferred if their schemas are from the examples.
	Tools    []data.Tool `json:"tools,omitempty"`
	Inferred bool        `json:"inferred,omitempty"`
	// Unfound counts the examples with a value that their sentence does not seem to give.
	Unfound int `json:"unfound,omitempty"`
	// Sorted lists the operators whose children are printed sorted; "" is the top level.
	Sorted   []string `json:"sorted,omitempty"`
	Examples int      `json:"examples"`
	// Duplicates counts the examples that repeat an earlier one.
	Duplicates int `json:"duplicates"`
	Forms      int `json:"forms"`
	Words      int `json:"words"`
	// RareWords counts the words seen only once.
	RareWords       int `json:"rare_words"`
	Symbols         int `json:"symbols"`
	LongestSentence int `json:"longest_sentence"`
	LongestForm     int `json:"longest_form"`
	// Pairs counts the ordered pairs of different sentences with one form.
	Pairs int `json:"pairs"`
	// Placeholders counts the arguments of each type.
	Placeholders map[string]int `json:"placeholders"`
	// Conflicts lists equal sentences with different forms, as typed.
	Conflicts []Conflict `json:"conflicts"`
	// Strays lists the symbols that only one form has, and its sentence does not.
	// Many are slips of typing.
	Strays  []Stray   `json:"strays"`
	Lexicon *Coverage `json:"lexicon,omitempty"`
	Test    *Overlap  `json:"test,omitempty"`
}

// Conflict is a sentence with several forms, and the first line of each.
type Conflict struct {
	Sentence string   `json:"sentence"`
	Forms    []string `json:"forms"`
	Lines    []int    `json:"lines"`
}

// Stray is a symbol that a model has little or nothing to learn from.
type Stray struct {
	Symbol string `json:"symbol"`
	Line   int    `json:"line"`
}

// Coverage says how well a lexicon fits the examples.
type Coverage struct {
	// Induced says that none was given, and this one was found in the examples.
	Induced bool `json:"induced"`
	Names   int  `json:"names"`
	// Replaced counts the constants in forms that a placeholder replaces, and
	// Missed those of the lexicon's kinds that none does.
	Replaced int `json:"replaced"`
	Missed   int `json:"missed"`
	// Misses lists the missed constants, the most frequent first.
	Misses []Miss `json:"misses"`
	// FirstReading counts the examples whose likeliest reading is the right one.
	FirstReading int `json:"first_reading"`
}

// Miss is a constant for which a sentence has no known phrase.
type Miss struct {
	Constant string `json:"constant"`
	Count    int    `json:"count"`
	Line     int    `json:"line"` // the first
}

// Overlap counts the test examples by what training has of them.
type Overlap struct {
	Examples int `json:"examples"`
	// Verbatim ones have a training example's words, before any replacement.
	Verbatim      int `json:"verbatim"`
	KnownExample  int `json:"known_example"`
	KnownForm     int `json:"known_form"`
	UnknownWord   int `json:"unknown_word"`
	UnknownSymbol int `json:"unknown_symbol"` // one that cannot be copied either
	// Strays lists those symbols.
	Strays []Stray `json:"strays"`
}

// tally is what a set of instances contains.
type tally struct {
	words, symbols, forms, examples, typed map[string]int
}

func exampleKey(p *pipeline.Pipeline, in pipeline.Instance) string {
	return strings.Join(in.Words, " ") + "\t" + p.FormKey(in.Symbols)
}

// Examples describes the training examples, and their overlap with test, which may be empty.
func Examples(p *pipeline.Pipeline, train, test []data.Example) (Report, error) {
	instances, err := p.PrepareAll(train)
	if err != nil {
		return Report{}, err
	}
	r := Report{Notation: string(p.Notation.Kind), Examples: len(train), Placeholders: map[string]int{}, Conflicts: conflicts(p, train)}
	t := tally{map[string]int{}, map[string]int{}, map[string]int{}, map[string]int{}, map[string]int{}}
	for _, in := range instances {
		for _, word := range in.Words {
			t.words[word]++
			if kind, ok := p.IsPlaceholder(word); ok {
				r.Placeholders[kind]++
			}
		}
		for _, symbol := range in.Symbols {
			t.symbols[symbol]++
		}
		t.forms[p.FormKey(in.Symbols)]++
		t.examples[exampleKey(p, in)]++
		t.typed[typedKey(in.Text)]++
		r.LongestSentence, r.LongestForm = max(r.LongestSentence, len(in.Words)), max(r.LongestForm, len(in.Symbols))
	}
	r.Duplicates, r.Forms, r.Words, r.Symbols = len(train)-len(t.examples), len(t.forms), len(t.words), len(t.symbols)
	if r.Sorted = p.Sorted; p.Labels() {
		r.Labels = r.Forms
	}
	if box := p.Tools; box != nil {
		r.Notation, r.Tools, r.Inferred, r.Unfound = "tool calls", box.Definitions, box.Inferred, len(box.Unfound(train, p.Lexicon()))
	}
	for _, count := range t.words {
		if count == 1 {
			r.RareWords++
		}
	}
	for _, group := range paraphrase.Groups(instances, p) {
		r.Pairs += len(group) * (len(group) - 1)
	}
	r.Strays = []Stray{}
	for i, in := range instances {
		r.Strays = append(r.Strays, t.strays(in, train[i].Line, 1)...)
	}
	if p.Lexicon() != nil && p.Tools == nil {
		r.Lexicon = coverage(p, train, instances)
	}
	if len(test) > 0 {
		r.Test, err = overlap(p, test, t)
	}
	return r, err
}

// strays returns the symbols of a form that are neither in its sentence nor in the
// tally more than the given number of times.
func (t tally) strays(in pipeline.Instance, line, most int) (strays []Stray) {
	for _, symbol := range in.Symbols {
		if t.symbols[symbol] <= most && !slices.Contains(in.Copies, symbol) {
			strays = append(strays, Stray{symbol, line})
		}
	}
	return strays
}

func typedKey(sentence string) string { return strings.Join(text.NameWords(sentence), " ") }

func conflicts(p *pipeline.Pipeline, examples []data.Example) []Conflict {
	conflicts, places := []Conflict{}, map[string]int{}
	for _, e := range examples {
		key := typedKey(e.Sentence)
		place, seen := places[key]
		if !seen {
			place, places[key], conflicts = len(conflicts), len(conflicts), append(conflicts, Conflict{Sentence: e.Sentence})
		}
		if c := &conflicts[place]; !slices.ContainsFunc(c.Forms, func(form string) bool { return form == e.Form || p.Same(form, e.Form) }) {
			c.Forms, c.Lines = append(c.Forms, e.Form), append(c.Lines, e.Line)
		}
	}
	return slices.DeleteFunc(conflicts, func(c Conflict) bool { return len(c.Forms) < 2 })
}

func coverage(p *pipeline.Pipeline, examples []data.Example, instances []pipeline.Instance) *Coverage {
	c := &Coverage{Induced: p.Induced, Names: p.Lexicon().Len()}
	constants, typed := map[string]bool{}, map[notation.Affixes]bool{}
	for _, name := range p.Lexicon().Names() {
		if symbols := p.Finder().Symbols(name.Type, name.Constant); len(symbols) == 1 {
			around, _ := p.Notation.Split(symbols[0])
			constants[symbols[0]], typed[around] = true, around.IsType()
		}
	}
	misses := map[string]Miss{}
	for i, in := range instances {
		for j, symbol := range in.Symbols {
			if _, ok := reading.PlaceholderKind(symbol); ok {
				c.Replaced++
			} else if around, _ := p.Notation.Split(symbol); notation.IsLeaf(in.Symbols, j) && (constants[symbol] || typed[around]) {
				c.Missed++
				misses[symbol] = Miss{symbol, misses[symbol].Count + 1, cmp.Or(misses[symbol].Line, examples[i].Line)}
			}
		}
		if readings, err := p.Read(in.Text); err == nil && slices.Equal(readings[0].Arguments, in.Arguments) {
			c.FirstReading++
		}
	}
	c.Misses = slices.AppendSeq([]Miss{}, maps.Values(misses))
	slices.SortFunc(c.Misses, func(a, b Miss) int { return cmp.Or(b.Count-a.Count, strings.Compare(a.Constant, b.Constant)) })
	return c
}

func overlap(p *pipeline.Pipeline, test []data.Example, train tally) (*Overlap, error) {
	instances, err := p.PrepareAll(test)
	if err != nil {
		return nil, err
	}
	o := &Overlap{Examples: len(test), Strays: []Stray{}}
	countIf := func(count *int, condition bool) {
		if condition {
			*count++
		}
	}
	for i, in := range instances {
		countIf(&o.Verbatim, train.typed[typedKey(in.Text)] > 0)
		countIf(&o.KnownExample, train.examples[exampleKey(p, in)] > 0)
		countIf(&o.KnownForm, train.forms[p.FormKey(in.Symbols)] > 0)
		countIf(&o.UnknownWord, slices.ContainsFunc(in.Words, func(word string) bool { return train.words[word] == 0 }))
		strays := train.strays(in, test[i].Line, 0)
		countIf(&o.UnknownSymbol, len(strays) > 0)
		o.Strays = append(o.Strays, strays...)
	}
	return o, nil
}
