package model

import (
	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/parser"
)

// Options says how to parse. The zero value asks for the best form.
type Options struct {
	// Beam is the width of the search, up to 256. Zero means the model's own.
	Beam int
	// NBest asks for up to that many different forms, in Result.Alternatives. It
	// has the same limit.
	NBest int
	// Lexicon adds names to the model's.
	Lexicon *data.Lexicon
	// MinConfidence rejects a form with less.
	MinConfidence float64
	// Explain asks for Result.Explanation.
	Explain bool
	// Threads is the most cores that ParseAll and Evaluate use. Zero means all.
	Threads int
}

func (o Options) internal() parser.Options {
	options := parser.Options{Beam: o.Beam, NBest: o.NBest, Attention: o.Explain}
	if o.Lexicon != nil {
		options.Lexicons = []*data.Lexicon{o.Lexicon}
	}
	return options
}

// A Result is what a sentence means.
type Result struct {
	Sentence string `json:"sentence"`
	// Form is in the notation of the training data. It is empty for a sentence
	// that is blank or rejected.
	Form string `json:"form"`
	// Confidence estimates the probability that the form is right.
	Confidence float64 `json:"confidence"`
	// UnknownWords lists the words that the model had to guess round.
	UnknownWords []string `json:"unknown_words"`
	// Alternatives lists the likeliest forms, best first, if NBest asked for them.
	// MinConfidence rejects none of these.
	Alternatives []Alternative `json:"n_best,omitempty"`
	// Explanation is there if Explain asked for it and the sentence has words.
	Explanation *Explanation `json:"explanation,omitempty"`
}

// An Alternative is one of several forms for a sentence.
type Alternative struct {
	Form       string  `json:"form"`
	Confidence float64 `json:"confidence"`
}

// Parse returns the likeliest form of a sentence. Unknown words are no error, but
// a sentence beyond the limits on length is.
func (m *Model) Parse(sentence string) (Result, error) { return m.ParseWith(sentence, Options{}) }

// ParseWith is Parse with options.
func (m *Model) ParseWith(sentence string, o Options) (Result, error) {
	result := Result{Sentence: sentence, UnknownWords: []string{}}
	hypotheses, err := m.parser().Parse(sentence, o.internal())
	if err != nil || len(hypotheses) == 0 {
		return result, err
	}
	best, confidences := &hypotheses[0], m.parser().Confidences(hypotheses)
	result.Confidence, result.UnknownWords = confidences[0], m.parser().UnknownWords(best)
	if result.Confidence >= o.MinConfidence {
		result.Form = best.Form
	}
	for i, h := range hypotheses[:min(o.NBest, len(hypotheses))] {
		result.Alternatives = append(result.Alternatives, Alternative{h.Form, confidences[i]})
	}
	if o.Explain {
		result.Explanation = m.explain(best, result.UnknownWords)
	}
	return result, nil
}
