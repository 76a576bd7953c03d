// Package pipeline stands between a user's text and the neural model. It turns
// sentences into words with typed placeholders for names and numbers, forms
// into one uniform sequence of symbols, and symbols back into forms.
//
// All that it knows of a data set is learned from the training examples, by the
// packages beside this one; it calls them in turn, and stores what they learn.
package pipeline

import (
	"errors"
	"fmt"
	"slices"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/calls"
	"github.com/purport/purport/internal/language/corpus"
	"github.com/purport/purport/internal/language/echo"
	"github.com/purport/purport/internal/language/induction"
	"github.com/purport/purport/internal/language/lattice"
	"github.com/purport/purport/internal/language/notation"
	"github.com/purport/purport/internal/language/numeral"
	"github.com/purport/purport/internal/language/order"
	"github.com/purport/purport/internal/language/reading"
	"github.com/purport/purport/internal/language/schema"
	"github.com/purport/purport/internal/language/spell"
	"github.com/purport/purport/internal/language/text"
)

// Pipeline never changes once learned or loaded, and is safe for concurrent use.
type Pipeline struct {
	learned
	names    *data.Lexicon // the user's lexicon, or one induced from the examples
	stem     func(string) string
	warnings []string // of Learn; they are not stored
}

// learned is the part of a pipeline that is stored as it is.
type learned struct {
	Notation  *notation.Notation `json:"notation"`
	Unordered []string           `json:"unordered"`
	Stem      string             `json:"stem,omitempty"`
	// Replaced describes the placeholders of data that came with them.
	Replaced reading.Replaced `json:"replaced,omitzero"`
	// Echo is set where forms repeat the sentence's words as their leaves.
	Echo *echo.Echo `json:"echo,omitempty"`
	// Wrappers holds, by type, what forms put around the lexicon's constants.
	Wrappers map[string]string `json:"wrappers,omitempty"`
	// Induced says that the lexicon was found in the examples.
	Induced   bool                       `json:"induced,omitempty"`
	Numerals  []numeral.Numeral          `json:"numerals,omitempty"`
	Spellings map[string]*spell.Spelling `json:"spellings,omitempty"`
	Prior     lattice.Weights            `json:"prior,omitempty"`
	// Sorted lists the heads whose children are printed in the order of their text.
	Sorted []string `json:"sorted,omitempty"`
	// Tools is set where forms are calls of them.
	Tools *calls.Box `json:"tools,omitempty"`
	// Dated lists the types of dates that other forms have as constants.
	Dated []schema.Type `json:"dated,omitempty"`
}

// Options is what a pipeline cannot learn.
type Options struct {
	Lexicon *data.Lexicon
	// Stem names the language to stem words in, if any.
	Stem string
	// Unordered lists the operators whose children may come in any order. Nil
	// means "and" and "or".
	Unordered []string
	// NoInducedNames keeps Learn from finding names in the examples where there is no lexicon.
	NoInducedNames bool
	// Tools, if any, are those that the forms call. With them, there need be no examples.
	Tools []data.Tool
}

// Learn returns the pipeline for a training set.
func Learn(examples []data.Example, o Options) (*Pipeline, error) {
	if len(examples) == 0 && len(o.Tools) == 0 {
		return nil, errors.New("there are no examples to learn from")
	}
	stem, err := text.Stemmer(o.Stem)
	if err != nil {
		return nil, err
	}
	forms := make([]string, len(examples))
	for i, e := range examples {
		forms[i] = e.Form
	}
	p := &Pipeline{names: o.Lexicon, stem: stem}
	p.Notation, p.Stem, p.Unordered = notation.Detect(forms), o.Stem, append([]string{}, o.Unordered...)
	if o.Unordered == nil {
		p.Unordered = []string{"and", "or"}
	}
	if len(o.Tools) > 0 || calls.Recognises(forms) {
		return p, p.learnTools(examples, o.Tools)
	}
	if p.Notation.Kind == notation.JSON {
		p.Unordered = append(p.Unordered, notation.Object)
	}
	if notation.MayBeLabels(forms) {
		if file := examples[0].File; file != "" && seemSwapped(examples) {
			p.warnings = append(p.warnings, file+" repeats its sentences far more than its forms; if the labels come first, add the header \"label\" and \"text\"")
		}
		if labelled := p.asLabels(examples); labelled != nil {
			return labelled, nil
		}
	}
	samples, err := p.samplesOf(examples)
	if err != nil {
		return nil, err
	}
	if first := examples[0]; first.File != "" && startsWithHeadings(samples) {
		p.warnings = append(p.warnings, fmt.Sprintf("%s:%d is read as an example, though no other form lacks brackets; if it is a header, name the columns \"sentence\" and \"form\"", first.File, first.Line))
	}

	if p.Echo = echo.Learn(p.Notation, samples); p.Echo != nil {
		if p.names = nil; o.Lexicon.Len() > 0 {
			p.warnings = append(p.warnings, "the lexicon is not used: these forms repeat the sentence's words, and have no constants")
		}
		return p, nil
	}
	p.learnDates(examples, samples)
	p.Replaced = reading.LearnReplaced(samples)
	// With no list of names from anywhere, the examples are all there is.
	unaided := o.Lexicon.Len() == 0 && !p.Replaced.Found()
	var used bool
	if p.Wrappers, used = p.Finder().LearnWrappers(samples); !used && o.Lexicon.Len() > 0 {
		p.warnings = append(p.warnings, "no example has both a phrase of the lexicon and its constant; its columns should be phrase, constant and type")
	}
	if !p.Replaced.Found() {
		p.Numerals = p.Finder().LearnNumerals(corpus.Thinned(samples))
	}
	if unaided && !o.NoInducedNames {
		p.names = induction.Lexicon(p.Notation, corpus.Thinned(samples))
		p.Induced = p.names != nil
	}
	p.Prior = p.Finder().LearnPrior(samples)
	p.Spellings = spell.Learn(p.Notation, samples, func(s corpus.Sample) []string {
		_, placeholders := p.replace(s)
		return placeholders
	}, unaided)
	p.Sorted = order.Sorted(p.Notation, samples, p.places)
	return p, nil
}

// startsWithHeadings reports whether the first form alone has no brackets, as when a
// header's names were not recognised. Only the user can tell, for "stop" is a form too.
func startsWithHeadings(samples []corpus.Sample) bool {
	const fewest = 5 // other forms
	flat := func(s corpus.Sample) bool { return !slices.Contains(s.Symbols, notation.Open) }
	return len(samples) > fewest && flat(samples[0]) && !slices.ContainsFunc(samples[1:], flat)
}

func (p *Pipeline) samplesOf(examples []data.Example) (samples []corpus.Sample, err error) {
	samples = make([]corpus.Sample, len(examples))
	for i, e := range examples {
		if samples[i], err = p.sampleOf(e); err != nil {
			return nil, err
		}
		samples[i].Tokens = slices.Clone(samples[i].Tokens) // without their spare room
	}
	return samples, nil
}

func (p *Pipeline) sampleOf(e data.Example) (corpus.Sample, error) {
	tokens, err := p.Tokenize(e.Sentence)
	if err != nil {
		return corpus.Sample{}, Locate(e, err)
	}
	symbols, err := p.Notation.Parse(e.Form)
	if err != nil {
		return corpus.Sample{}, Locate(e, err)
	}
	s := corpus.Sample{Text: e.Sentence, Tokens: tokens, Symbols: symbols, Places: notation.Places(symbols)}
	s.Dates = p.datesOf(e, s, p.Dated)
	return s, nil
}

// Locate puts an example's file and line before an error, or else its sentence.
func Locate(e data.Example, err error) error {
	switch {
	case e.File != "":
		return fmt.Errorf("%s:%d: %w", e.File, e.Line, err)
	case e.Sentence != "":
		return fmt.Errorf("example %.40q: %w", e.Sentence, err)
	}
	return err
}

// Lexicon returns the names that the pipeline knows, given or induced. It may be nil.
func (p *Pipeline) Lexicon() *data.Lexicon { return p.names }

// Finder returns the part of the pipeline that finds names and numbers.
func (p *Pipeline) Finder() lattice.Finder {
	return lattice.Finder{Notation: p.Notation, Names: p.names, Wrappers: p.Wrappers, Numerals: p.Numerals, Prior: p.Prior}
}

func (p *Pipeline) speller() spell.Speller {
	return spell.Speller{Notation: p.Notation, Spellings: p.Spellings}
}

// IsPlaceholder reports whether a word or symbol stands for an argument, and of which kind.
func (p *Pipeline) IsPlaceholder(symbol string) (kind string, ok bool) {
	return p.Replaced.IsPlaceholder(symbol)
}

// Warnings returns what Learn found suspect in its input, for the user to read.
func (p *Pipeline) Warnings() []string { return p.warnings }

// StemWord returns a normalised word as the encoder sees it.
func (p *Pipeline) StemWord(word string) string { return p.stem(word) }
