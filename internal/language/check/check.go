// Package check finds what is wrong or thin in a training set.
package check

import (
	"slices"
	"strings"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/pipeline"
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

func exampleKey(in pipeline.Instance, formKey string) string {
	return strings.Join(in.Words, " ") + "\t" + formKey
}

// Examples describes the training examples, and their overlap with test, which may be empty.
// It keeps no instance, for they take many times the room of their text.
func Examples(p *pipeline.Pipeline, train, test []data.Example) (r Report, err error) {
	r = Report{Notation: string(p.Notation.Kind), Examples: len(train), Placeholders: map[string]int{}, Conflicts: conflicts(p, train), Strays: []Stray{}}
	t := tally{map[string]int{}, map[string]int{}, map[string]int{}, map[string]int{}, map[string]int{}}
	var c *coverer
	if p.Lexicon() != nil && p.Tools == nil {
		c = newCoverer(p)
	}
	for _, e := range train {
		in, err := p.Prepare(e)
		if err != nil {
			return Report{}, err
		}
		for _, word := range in.Words {
			t.words[word]++
			if kind, ok := p.IsPlaceholder(word); ok {
				r.Placeholders[kind]++
			}
		}
		r.Strays = append(r.Strays, t.strays(in, e.Line)...)
		for _, symbol := range in.Symbols {
			t.symbols[symbol]++
		}
		form := p.FormKey(in.Symbols)
		if key := exampleKey(in, form); t.examples[key] == 0 {
			r.Pairs += 2 * t.forms[form]
			t.examples[key], t.forms[form] = 1, t.forms[form]+1
		}
		t.typed[typedKey(in.Text)]++
		r.LongestSentence, r.LongestForm = max(r.LongestSentence, len(in.Words)), max(r.LongestForm, len(in.Symbols))
		if c != nil {
			c.add(in, e.Line)
		}
	}
	r.Strays = slices.DeleteFunc(r.Strays, func(s Stray) bool { return t.symbols[s.Symbol] > 1 })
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
	if c != nil {
		r.Lexicon = c.finish()
	}
	if len(test) > 0 {
		r.Test, err = overlap(p, test, t)
	}
	return r, err
}

// strays returns the symbols of a form that are neither in its sentence nor in the tally.
func (t tally) strays(in pipeline.Instance, line int) (strays []Stray) {
	for _, symbol := range in.Symbols {
		if t.symbols[symbol] == 0 && !slices.Contains(in.Copies, symbol) {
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

func overlap(p *pipeline.Pipeline, test []data.Example, train tally) (*Overlap, error) {
	o := &Overlap{Examples: len(test), Strays: []Stray{}}
	countIf := func(count *int, condition bool) {
		if condition {
			*count++
		}
	}
	for _, e := range test {
		in, err := p.Prepare(e)
		if err != nil {
			return nil, err
		}
		form := p.FormKey(in.Symbols)
		countIf(&o.Verbatim, train.typed[typedKey(in.Text)] > 0)
		countIf(&o.KnownExample, train.examples[exampleKey(in, form)] > 0)
		countIf(&o.KnownForm, train.forms[form] > 0)
		countIf(&o.UnknownWord, slices.ContainsFunc(in.Words, func(word string) bool { return train.words[word] == 0 }))
		strays := train.strays(in, e.Line)
		countIf(&o.UnknownSymbol, len(strays) > 0)
		o.Strays = append(o.Strays, strays...)
	}
	return o, nil
}
