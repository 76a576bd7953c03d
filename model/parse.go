package model

import (
	"context"
	"iter"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/dates"
	"github.com/purport/purport/internal/language/doubt"
	"github.com/purport/purport/internal/parser"
	"github.com/purport/purport/internal/threads"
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
	// Turn, if set, says when the sentence is said, and after which calls.
	Turn *data.Turn
	// Dates says how to read a date or time that is ambiguous.
	Dates DateSettings
}

// DateSettings has the fields DayFirst, Past and EarliestHour. Its zero value reads 3/4 as
// March 4th, and a bare weekday as the next such.
type DateSettings = dates.Settings

func (o Options) internal() parser.Options {
	options := parser.Options{Beam: o.Beam, NBest: o.NBest, Explain: o.Explain, Turn: o.Turn, Dates: o.Dates}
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
	// Calls is the form again, if forms are tool calls. It is empty if no tool fits, and
	// nil where Form is empty.
	Calls []data.Call `json:"calls,omitzero"`
	// Missing lists the required arguments that the calls lack. It is nil where they are.
	Missing []Missing `json:"missing,omitzero"`
	// Confidence estimates the probability that the form is right.
	Confidence float64 `json:"confidence"`
	// UnknownWords lists the words that the model had to guess round.
	UnknownWords []string `json:"unknown_words"`
	// Doubts says why the confidence is below 0.7, or below MinConfidence if that is more,
	// or else why no tool fits.
	Doubts []Doubt `json:"doubts"`
	// Corrections lists the slips that were mended.
	Corrections []Correction `json:"corrections"`
	// Alternatives lists the likeliest forms, best first, if NBest asked for them.
	// MinConfidence rejects none of these.
	Alternatives []Alternative `json:"n_best,omitempty"`
	// Explanation is there if Explain asked for it and the sentence has words.
	Explanation *Explanation `json:"explanation,omitempty"`
}

// A Doubt is one reason for a low confidence. It has the fields Kind, Words and Message. The
// kinds are "off_topic", "unknown_name", "negation", "question", "condition", "unused_words",
// "unsupported" and "ambiguous", and a later release may add more.
type Doubt = doubt.Doubt

// A Correction has the fields Typed and Read.
type Correction = parser.Correction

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
	result := Result{Sentence: sentence, UnknownWords: []string{}, Doubts: []Doubt{}, Corrections: []Correction{}}
	if err := o.Dates.Check(); err != nil {
		return result, err
	}
	hypotheses, err := m.parser().Parse(sentence, o.internal())
	if err != nil || len(hypotheses) == 0 {
		return result, err
	}
	best := &hypotheses[0]
	confidences, doubts := m.parser().Confidences(hypotheses, max(doubt.ActsAt, o.MinConfidence))
	result.Doubts, result.Corrections = append(result.Doubts, doubts...), append(result.Corrections, best.Corrections...)
	result.Confidence, result.UnknownWords = confidences[0], m.parser().UnknownWords(best)
	if result.Confidence >= o.MinConfidence {
		result.Form = best.Form
		result.Calls, result.Missing = m.callsOf(best)
	}
	for i, h := range hypotheses[:min(o.NBest, len(hypotheses))] {
		result.Alternatives = append(result.Alternatives, Alternative{h.Form, confidences[i]})
	}
	if o.Explain {
		result.Explanation = m.explain(best, result.UnknownWords)
	}
	return result, nil
}

// ParseAll parses a stream of sentences, several at once. It yields each result as
// soon as it and all before it are ready. A sentence that fails yields its error,
// and the stream goes on. If the context ends, so does the stream, with its error.
//
// The sentences are read on another goroutine. If the loop ends early, that one
// ends when its next sentence arrives.
func (m *Model) ParseAll(ctx context.Context, sentences iter.Seq[string], o Options) iter.Seq2[Result, error] {
	return threads.Stream(ctx, sentences, o.Threads, func(sentence string) (Result, error) { return m.ParseWith(sentence, o) })
}
