package pipeline

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/lattice"
	"github.com/purport/purport/internal/language/reading"
	"github.com/purport/purport/internal/language/text"
)

// Limits on one sentence.
const (
	MaxSentenceBytes = 8 << 10
	MaxSentenceWords = 256
)

// Sentence is one reading of a sentence.
type Sentence = reading.Sentence

// Span is some of its bytes.
type Span = reading.Span

// Tokenize returns a sentence's words. Only one beyond the limits is an error.
func (p *Pipeline) Tokenize(sentence string) ([]text.Token, error) {
	if len(sentence) > MaxSentenceBytes {
		return nil, fmt.Errorf("the sentence has more than %d bytes, which is the limit; split it", MaxSentenceBytes)
	}
	tokens := p.Echo.Cut(sentence, text.Tokenize(sentence))
	if p.Replaced.Angled {
		tokens = reading.JoinAngled(sentence, tokens)
	}
	if len(tokens) > MaxSentenceWords {
		return nil, fmt.Errorf("the sentence has %d words, and the limit is %d; split it", len(tokens), MaxSentenceWords)
	}
	return tokens, nil
}

// Read returns the readings of a sentence, likeliest first: one, or up to four
// where a name is ambiguous. Extra lexicons add names, and outrank the
// pipeline's own. Only a sentence beyond the limits is an error.
func (p *Pipeline) Read(sentence string, extra ...*data.Lexicon) ([]Sentence, error) {
	tokens, err := p.Tokenize(sentence)
	if err != nil {
		return nil, err
	}
	return p.ReadTokens(sentence, tokens, nil, extra...), nil
}

// ReadTokens is Read for words that may have been mended. An extra name that consists of
// everyday words has a reading without it too.
func (p *Pipeline) ReadTokens(sentence string, tokens []text.Token, everyday func(word string) bool, extra ...*data.Lexicon) []Sentence {
	if p.Echo != nil || p.Labels() || p.Tools != nil {
		return []Sentence{p.sentenceOf(sentence, tokens, nil)}
	}
	finder := p.Finder()
	finder.Everyday = everyday
	choices := finder.Likeliest(tokens, extra)
	readings := make([]Sentence, len(choices))
	for i, choice := range choices {
		readings[i] = p.sentenceOf(sentence, tokens, choice.Mentions)
		readings[i].LogPrior = choice.LogPrior
	}
	return readings
}

// Plain returns the reading of some words that has no names.
func (p *Pipeline) Plain(sentence string, tokens []text.Token) Sentence {
	return p.sentenceOf(sentence, tokens, nil)
}

// sentenceOf replaces the chosen mentions, which are in order and do not overlap.
func (p *Pipeline) sentenceOf(sentence string, tokens []text.Token, chosen []*lattice.Mention) Sentence {
	n := len(tokens)
	room := make([]string, 3*n)
	s := Sentence{Text: sentence, Words: room[:0:n], Copies: room[n : n : 2*n], Surface: room[2*n : 2*n], Spans: make([]reading.Span, 0, n)}
	for _, token := range tokens {
		if token.Mended {
			s.Mended = append(s.Mended, reading.Mending{Span: reading.Span{Start: token.Start, End: token.End}, Word: token.Word})
		}
	}
	for i := 0; i < n; {
		token := tokens[i]
		if len(chosen) == 0 || chosen[0].Start != i {
			if symbol, ok := p.Replaced.SymbolFor(token.Word); ok {
				s.Add(symbol, symbol, token.Start, token.End)
			} else if token.Mended { // what is copied stays as typed
				s.Add(p.stem(token.Word), strings.Join(text.Words(sentence[token.Start:token.End]), ""), token.Start, token.End)
			} else {
				s.Add(p.stem(token.Word), token.Word, token.Start, token.End)
			}
			i++
			continue
		}
		m := chosen[0]
		end := tokens[m.End-1].End
		nameEnd := end
		for range len(m.Rest) { // it is ASCII, however it was typed
			_, size := utf8.DecodeLastRuneInString(sentence[token.Start:nameEnd])
			nameEnd -= size
		}
		s.AddName(m.Kind, m.Constant, token.Start, nameEnd)
		if m.Rest != "" {
			s.Add(p.stem(m.Rest), m.Rest, nameEnd, end)
		}
		i, chosen = m.End, chosen[1:]
	}
	return s
}
