package parser

import (
	"slices"
	"strings"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/lexicon"
	"github.com/purport/purport/internal/language/pipeline"
	"github.com/purport/purport/internal/language/slips"
	"github.com/purport/purport/internal/language/text"
	"github.com/purport/purport/internal/language/vocab"
	"github.com/purport/purport/internal/language/wordclass"
)

// A wording is a sentence as it is read: with its slips mended, and without the fillers
// that the model has no word for.
type wording struct {
	text        string
	tokens      []text.Token
	corrections []slips.Correction
}

func (p *Parser) word(sentence string, lexicons []*data.Lexicon) (w wording, err error) {
	c, ledger := p.contents, p.ledger()
	w.text = sentence
	if w.tokens, err = c.Pipeline.Tokenize(sentence); err != nil || ledger == nil || !c.Spelt || c.Pipeline.Replaced.Found() {
		return w, err
	}
	stem := func(word string) string {
		if word == slips.Name || word == slips.Edge {
			return word
		}
		return c.Pipeline.StemWord(word)
	}
	m := slips.Mender{
		Count: p.count, Alphabet: ledger.Alphabet(),
		Follows: func(first, second string) bool { return ledger.Follows(stem(first), stem(second)) },
	}
	if c.Pretrained != nil {
		m.IsWord = c.Pretrained.IsWord
	}
	for _, names := range append(slices.Clip(lexicons), c.Pipeline.Lexicon(), c.choices()) {
		if names.Len() > 0 {
			m.Names = append(m.Names, lexicon.Of(names))
		}
	}
	if mended, corrections := m.Mend(w.tokens); len(mended) <= pipeline.MaxSentenceWords {
		w.tokens, w.corrections = mended, corrections
	}
	if !c.Copy && c.Pipeline.Echo == nil { // else a filler may be part of a text
		w.dropFillers(&m)
	}
	return w, nil
}

// count returns how often a word occurs in the examples and lessons.
func (p *Parser) count(word string) int {
	c := p.contents
	stem := c.Pipeline.StemWord(word)
	if ledger := p.ledger(); ledger != nil && ledger.Count(stem) > 0 {
		return ledger.Count(stem)
	} else if c.Words.ID(stem) != vocab.Unknown {
		return 1
	}
	return 0
}

// dropFillers leaves those that the examples have, since they may mean something there.
func (w *wording) dropFillers(m *slips.Mender) {
	words := make([]string, len(w.tokens))
	for i, t := range w.tokens {
		words[i] = t.Word
	}
	runs, filled := wordclass.Courtesies(words), 0
	for _, run := range runs {
		filled += run.To - run.From
	}
	if filled == 0 || filled == len(words) {
		return
	}
	named := m.InNames(w.tokens)
	for _, run := range slices.Backward(runs) {
		// Known words in a new order are as strange to a network as new ones.
		strange := m.Count(words[run.From]) == 0 || run.Opener && !m.Follows(slips.Edge, words[run.From])
		for i := run.From + 1; i < run.To; i++ {
			strange = strange || !m.Follows(words[i-1], words[i])
		}
		if start, end := w.tokens[run.From].Start, w.tokens[run.To-1].End; strange && !slices.Contains(named[run.From:run.To], true) {
			end += len(w.text[end:]) - len(strings.TrimLeft(w.text[end:], ",.!"))
			w.text = w.text[:start] + strings.Repeat(" ", end-start) + w.text[end:]
			w.tokens = slices.Concat(w.tokens[:run.From], w.tokens[run.To:])
		}
	}
}

// A Correction is a slip, and what it was read as.
type Correction struct {
	Typed string `json:"typed"`
	Read  string `json:"read"`
}

// listed returns the corrections outside the text that a form copies, which stays as typed.
func (w *wording) listed(sentence string, h *Hypothesis) (corrections []Correction) {
	if w.corrections == nil {
		return nil
	}
	copied := h.copied()
	for _, c := range w.corrections {
		word := slices.IndexFunc(h.Reading.Spans, func(s pipeline.Span) bool { return s.Start < c.End && c.Start < s.End })
		if word < 0 || !copied[word] || c.Name && h.Calls != nil && strings.Contains(h.Form, c.Read) {
			corrections = append(corrections, Correction{sentence[c.Start:c.End], c.Read})
		}
	}
	return corrections
}
