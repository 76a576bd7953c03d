package pipeline

import (
	"fmt"
	"math"
	"unicode/utf8"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/text"
)

// Limits on one sentence.
const (
	MaxSentenceBytes = 8 << 10
	MaxSentenceWords = 256
)

const (
	// maxReadings is how many readings of one sentence the model may have to parse.
	maxReadings = 4
	// maxGap drops a reading whose log prior is so far below the best one's.
	maxGap = 4
)

// Sentence is one reading of a sentence.
type Sentence struct {
	// Text is the sentence as typed.
	Text string
	// Words is the encoder's input: normalised words, with a placeholder such
	// as <city0> for each argument.
	Words []string
	// Copies[i] is the symbol that pointing at word i yields.
	Copies []string
	// Surface[i] is word i as typed, the whole phrase for an argument.
	Surface []string
	// Arguments are the names and numbers found, from left to right.
	Arguments []Argument
	// LogPrior is the log probability of this reading among the sentence's.
	LogPrior float64

	spans []span // the bytes of Text that each word covers
}

type span struct{ start, end int }

// Argument is a name or number that a placeholder stands for. Mentions of one
// constant share a placeholder.
type Argument struct {
	Placeholder string `json:"placeholder"`
	Type        string `json:"type"`
	Constant    string `json:"constant"`
	Phrase      string `json:"phrase"`
	// Word is its index in Words.
	Word int `json:"word"`
}

func (p *Pipeline) tokenize(sentence string) ([]text.Token, error) {
	if len(sentence) > MaxSentenceBytes {
		return nil, fmt.Errorf("the sentence has %d bytes, and the limit is %d; split it", len(sentence), MaxSentenceBytes)
	}
	tokens := text.Tokenize(sentence)
	if p.Replaced.Angled {
		tokens = joinAngled(sentence, tokens)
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
	tokens, err := p.tokenize(sentence)
	if err != nil {
		return nil, err
	}
	mentions := p.findMentions(tokens, extra)
	if len(mentions) == 0 {
		return []Sentence{p.sentenceOf(sentence, tokens, nil)}, nil
	}
	p.score(tokens, mentions)
	paths := bestPaths(len(tokens), mentions, maxReadings)
	total := 0.0
	for i, path := range paths {
		if path.score < paths[0].score-maxGap {
			paths = paths[:i]
			break
		}
		total += math.Exp(path.score - paths[0].score)
	}
	readings := make([]Sentence, len(paths))
	for i, path := range paths {
		readings[i] = p.sentenceOf(sentence, tokens, path.mentions())
		readings[i].LogPrior = path.score - paths[0].score - math.Log(total)
	}
	return readings, nil
}

// sentenceOf replaces the chosen mentions, which are in order and do not overlap.
func (p *Pipeline) sentenceOf(sentence string, tokens []text.Token, chosen []*mention) Sentence {
	n := len(tokens)
	room := make([]string, 3*n)
	s := Sentence{Text: sentence, Words: room[:0:n], Copies: room[n : n : 2*n], Surface: room[2*n : 2*n], spans: make([]span, 0, n)}
	if len(chosen) > 0 {
		s.Arguments = make([]Argument, 0, len(chosen))
	}
	for i := 0; i < n; {
		token := tokens[i]
		if len(chosen) == 0 || chosen[0].start != i {
			if symbol, ok := p.Replaced.symbolFor(token.Word); ok {
				s.add(symbol, symbol, token.Start, token.End)
			} else {
				s.add(p.stem(token.Word), token.Word, token.Start, token.End)
			}
			i++
			continue
		}
		m := chosen[0]
		end := tokens[m.end-1].End
		nameEnd := end
		for range len(m.rest) { // it is ASCII, however it was typed
			_, size := utf8.DecodeLastRuneInString(sentence[token.Start:nameEnd])
			nameEnd -= size
		}
		placeholder := placeholderFor(m, s.Arguments)
		s.Arguments = append(s.Arguments, Argument{placeholder, m.kind, m.constant, sentence[token.Start:nameEnd], len(s.Words)})
		s.add(placeholder, placeholder, token.Start, nameEnd)
		if m.rest != "" {
			s.add(p.stem(m.rest), m.rest, nameEnd, end)
		}
		i, chosen = m.end, chosen[1:]
	}
	return s
}

func (s *Sentence) add(word, symbol string, start, end int) {
	s.Words, s.Copies = append(s.Words, word), append(s.Copies, symbol)
	s.Surface, s.spans = append(s.Surface, s.Text[start:end]), append(s.spans, span{start, end})
}

// argument returns the argument that a placeholder stands for.
func (s *Sentence) argument(placeholder string) (Argument, bool) {
	for _, a := range s.Arguments {
		if a.Placeholder == placeholder {
			return a, true
		}
	}
	return Argument{}, false
}

// source returns the word that a symbol was copied from, or -1. It believes a
// claim that fits, and else takes the first equal word from a position on,
// wrapping round.
func (s *Sentence) source(symbol string, claimed, from int) int {
	if len(s.spans) != len(s.Copies) || len(s.Surface) != len(s.Copies) {
		return -1 // not made by Read
	}
	if claimed >= 0 && claimed < len(s.Copies) && s.Copies[claimed] == symbol {
		return claimed
	}
	for offset := range s.Copies {
		if i := (from + offset) % len(s.Copies); s.Copies[i] == symbol {
			return i
		}
	}
	return -1
}
