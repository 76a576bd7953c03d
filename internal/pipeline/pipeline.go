// Package pipeline stands between a user's text and the neural model. It turns
// sentences into words with typed placeholders for names and numbers, forms
// into one uniform sequence of symbols, and symbols back into forms.
//
// All that it knows of a data set is learned from the training examples.
package pipeline

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/lexicon"
	"github.com/purport/purport/internal/notation"
	"github.com/purport/purport/internal/text"
)

// formatVersion is the version of a pipeline's JSON.
const formatVersion = 1

// Pipeline never changes once learned or loaded, and is safe for concurrent use.
type Pipeline struct {
	learned
	names    *lexicon.Index // the user's lexicon, or one induced from the examples
	stem     func(string) string
	warnings []string // of Learn; they are not stored
}

// learned is the part of a pipeline that is stored as it is.
type learned struct {
	Notation  *notation.Notation `json:"notation"`
	Unordered []string           `json:"unordered"`
	Stem      string             `json:"stem,omitempty"`
	// Replaced describes the placeholders of data that came with them.
	Replaced replaced `json:"replaced,omitzero"`
	// Echo is set where forms repeat the sentence's words as their leaves.
	Echo *echo `json:"echo,omitempty"`
	// Wrappers holds, by type, what forms put around the lexicon's constants.
	Wrappers map[string]string `json:"wrappers,omitempty"`
	// Induced says that the lexicon was found in the examples.
	Induced   bool                 `json:"induced,omitempty"`
	Numerals  []numeral            `json:"numerals,omitempty"`
	Spellings map[string]*spelling `json:"spellings,omitempty"`
	Prior     weights              `json:"prior,omitempty"`
}

// Options is what a pipeline cannot learn.
type Options struct {
	Lexicon *data.Lexicon
	// Stem names the language to stem words in, if any.
	Stem string
	// Unordered lists the operators whose children may come in any order. Nil
	// means "and" and "or".
	Unordered []string
}

// sample is an example, cut into tokens and symbols.
type sample struct {
	text    string
	tokens  []text.Token
	symbols []string
	slots   []slot // where each symbol stands
}

// Learn returns the pipeline for a training set.
func Learn(examples []data.Example, o Options) (*Pipeline, error) {
	if len(examples) == 0 {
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
	p := &Pipeline{names: (*lexicon.Index)(o.Lexicon), stem: stem}
	p.Notation, p.Stem, p.Unordered = notation.Detect(forms), o.Stem, append([]string{}, o.Unordered...)
	if o.Unordered == nil {
		p.Unordered = []string{"and", "or"}
	}
	samples := make([]sample, len(examples))
	for i, e := range examples {
		if samples[i], err = p.sampleOf(e); err != nil {
			return nil, err
		}
	}
	if first := examples[0]; first.File != "" && startsWithHeadings(samples) {
		p.warnings = append(p.warnings, fmt.Sprintf("%s:%d is read as an example, though no other form lacks brackets; if it is a header, name the columns \"sentence\" and \"form\"", first.File, first.Line))
	}

	if p.Echo = learnEcho(p.Notation, samples); p.Echo != nil {
		if p.names = nil; o.Lexicon.Len() > 0 {
			p.warnings = append(p.warnings, "the lexicon is not used: these forms repeat the sentence's words, and have no constants")
		}
		return p, nil
	}
	p.Replaced = learnReplaced(samples)
	// With no list of names from anywhere, the examples are all there is.
	unaided := o.Lexicon.Len() == 0 && !p.Replaced.found()
	var used bool
	if p.Wrappers, used = p.learnWrappers(samples); !used && o.Lexicon.Len() > 0 {
		p.warnings = append(p.warnings, "no example has both a phrase of the lexicon and its constant; its columns should be phrase, constant and type")
	}
	if !p.Replaced.found() {
		p.Numerals = p.learnNumerals(thinned(samples))
	}
	if unaided {
		p.names = p.induceLexicon(thinned(samples))
		p.Induced = p.names != nil
	}
	p.Prior = p.learnPrior(samples)
	p.Spellings = p.learnSpellings(samples, unaided)
	return p, nil
}

// startsWithHeadings reports whether the first form alone has no brackets, as when a
// header's names were not recognised. Only the user can tell, for "stop" is a form too.
func startsWithHeadings(samples []sample) bool {
	const fewest = 5 // other forms
	flat := func(s sample) bool { return !slices.Contains(s.symbols, notation.Open) }
	return len(samples) > fewest && flat(samples[0]) && !slices.ContainsFunc(samples[1:], flat)
}

// thinned returns evenly spaced samples, few enough to count all their phrases.
func thinned(samples []sample) []sample {
	const most = 20000
	if len(samples) <= most {
		return samples
	}
	kept := make([]sample, most)
	for i := range kept {
		kept[i] = samples[i*len(samples)/most]
	}
	return kept
}

func (p *Pipeline) sampleOf(e data.Example) (sample, error) {
	tokens, err := p.tokenize(e.Sentence)
	if err != nil {
		return sample{}, Locate(e, err)
	}
	symbols, err := p.Notation.Parse(e.Form)
	if err != nil {
		return sample{}, Locate(e, err)
	}
	return sample{e.Sentence, tokens, symbols, slotsOf(symbols)}, nil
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
func (p *Pipeline) Lexicon() *data.Lexicon { return (*data.Lexicon)(p.names) }

// Warnings returns what Learn found suspect in its input, for the user to read.
func (p *Pipeline) Warnings() []string { return p.warnings }

// UnknownTypes returns the types of an extra lexicon, sorted, that neither the
// pipeline's names nor its numbers have. The model has never seen their placeholders.
func (p *Pipeline) UnknownTypes(extra *data.Lexicon) []string {
	unknown := map[string]bool{}
	for name := range (*lexicon.Index)(extra).All() {
		unknown[name.Type] = true
	}
	for name := range p.names.All() {
		delete(unknown, name.Type)
	}
	for _, n := range p.Numerals {
		delete(unknown, n.Type)
	}
	return slices.Sorted(maps.Keys(unknown))
}

// StemWord returns a normalised word as the encoder sees it.
func (p *Pipeline) StemWord(word string) string { return p.stem(word) }

// stored is a pipeline's JSON.
type stored struct {
	Version int `json:"version"`
	learned
	// Lexicon is one string, phrase|constant|type a line with tabs for the bars,
	// which loads several times faster than an array.
	Lexicon string `json:"lexicon,omitempty"`
}

// MarshalJSON gives the same bytes for the same pipeline.
func (p *Pipeline) MarshalJSON() ([]byte, error) {
	var rows strings.Builder
	for name := range p.names.All() {
		rows.WriteString(name.Phrase + "\t" + name.Constant + "\t" + name.Type + "\n")
	}
	return json.Marshal(stored{formatVersion, p.learned, rows.String()})
}

// UnmarshalJSON loads and checks a pipeline.
func (p *Pipeline) UnmarshalJSON(content []byte) error {
	var s stored
	err := json.Unmarshal(content, &s)
	if s.Version > formatVersion {
		return fmt.Errorf("the text pipeline has format version %d, and this purport reads up to %d; upgrade purport", s.Version, formatVersion)
	}
	loaded := Pipeline{learned: s.learned}
	if err == nil {
		err = loaded.restore(s)
	}
	if err != nil {
		return fmt.Errorf("the text pipeline is damaged: %w", err)
	}
	*p = loaded
	return nil
}

func (p *Pipeline) restore(s stored) (err error) {
	if s.Version < 1 || p.Notation == nil {
		return errors.New("it has no version or no notation")
	}
	if err := p.Notation.Validate(); err != nil {
		return err
	}
	if p.stem, err = text.Stemmer(p.Stem); err != nil {
		return err
	}
	for _, n := range p.Numerals {
		if err := n.validate(); err != nil {
			return err
		}
	}
	if s.Lexicon != "" {
		p.names = lexicon.New(strings.Count(s.Lexicon, "\n"))
	}
	for row := range strings.Lines(s.Lexicon) {
		var name lexicon.Name
		name.Phrase, row, _ = strings.Cut(row, "\t")
		name.Constant, name.Type, _ = strings.Cut(row, "\t")
		if err := p.names.Add(name); err != nil {
			return err
		}
	}
	return nil
}
