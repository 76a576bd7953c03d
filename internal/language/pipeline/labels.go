package pipeline

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/corpus"
	"github.com/purport/purport/internal/language/label"
	"github.com/purport/purport/internal/language/notation"
	"github.com/purport/purport/internal/language/reading"
	"github.com/purport/purport/internal/language/text"
)

// Labels reports whether the forms are plain labels. Each is then one symbol, and a
// sentence has one reading, with no placeholders.
func (p *Pipeline) Labels() bool { return p.Notation.Kind == notation.Label }

// asLabels returns the pipeline that takes the examples' forms for labels, or nil if
// they are not. So far p has only its notation and options.
func (p *Pipeline) asLabels(examples []data.Example) *Pipeline {
	labelled := &Pipeline{learned: p.learned, stem: p.stem, warnings: p.warnings}
	labelled.Notation = &notation.Notation{Kind: notation.Label}
	wholes, err := labelled.samplesOf(examples)
	if err != nil || !label.Fits(wholes) {
		return nil
	}
	if samples, err := p.samplesOf(examples); err == nil {
		if _, named := p.Finder().LearnWrappers(samples); named || reading.LearnReplaced(samples).Found() {
			return nil
		}
	}
	if p.names.Len() > 0 {
		labelled.warnings = append(labelled.warnings, "the lexicon is not used: these forms are labels, and no example has both a phrase of the lexicon and its constant")
	}
	if first := examples[0]; first.File != "" && onlyFirstIsAlone(wholes) {
		labelled.warnings = append(labelled.warnings, fmt.Sprintf("%s:%d is read as an example, though every other label has several; if it is a header, name the columns \"text\" and \"label\"", first.File, first.Line))
	}
	return labelled
}

// seemSwapped reports whether there are twice as many different forms as sentences, as
// when a file with no header has its labels first.
func seemSwapped(examples []data.Example) bool {
	sentences, forms := map[string]bool{}, map[string]bool{}
	for _, e := range examples {
		sentences[e.Sentence], forms[e.Form] = true, true
	}
	return len(forms) >= 2*len(sentences)
}

// onlyFirstIsAlone reports whether the first label alone has a single example, as when
// a header's names were not recognised.
func onlyFirstIsAlone(samples []corpus.Sample) bool {
	counts := map[string]int{}
	for _, s := range samples {
		counts[s.Symbols[0]]++
	}
	for label, count := range counts {
		if (count == 1) != (label == samples[0].Symbols[0]) {
			return false
		}
	}
	return len(counts) > 2
}

// NameOf returns an instance whose sentence is the name of another's label, if that has letters.
func (p *Pipeline) NameOf(labelled Instance) (name Instance, ok bool) {
	label := p.Write(labelled.Symbols, nil, labelled.Sentence)
	readings, err := p.Read(text.InWords(label))
	if err != nil || len(readings[0].Words) == 0 || !strings.ContainsFunc(label, unicode.IsLetter) {
		return name, false
	}
	return Instance{readings[0], labelled.Symbols}, true
}
