// Package echo handles forms, such as TOP's, whose leaves are the sentence's words.
// The model sees them as it sees the sentence; case and punctuation are put
// back from what was typed.
package echo

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/purport/purport/internal/language/corpus"
	"github.com/purport/purport/internal/language/notation"
	"github.com/purport/purport/internal/language/reading"
	"github.com/purport/purport/internal/language/text"
)

// Echo is what such forms keep of the sentence.
type Echo struct {
	// Punctuated says that forms repeat punctuation that stands by itself.
	Punctuated bool `json:"punctuated,omitempty"`
	// Lower says that forms are in lower case whatever the sentence.
	Lower bool `json:"lower,omitempty"`
	// Joints holds, for each kind of place inside a word where forms cut it, what they
	// write there.
	Joints map[string]string `json:"joints,omitempty"`
}

// Learn returns nil unless nearly all leaves are words of their sentence.
func Learn(n *notation.Notation, samples []corpus.Sample) *Echo {
	if !n.Syntax().HasProse() {
		return nil
	}
	var words, echoed, punctuation, capitals, lowered int
	for _, s := range samples {
		runs := corpus.Sample{Tokens: cut(s.Text, s.Tokens)}
		for _, leaf := range notation.Leaves(s.Symbols) {
			tokens := text.Tokenize(leaf)
			if len(tokens) == 0 {
				punctuation++
			}
			if leaf != strings.ToLower(leaf) {
				capitals++
			} else if !strings.Contains(s.Text, leaf) {
				lowered++
			}
			for _, token := range tokens {
				if words++; s.HasWord(token.Word) || runs.HasWord(token.Word) {
					echoed++
				}
			}
		}
	}
	if words == 0 || 10*echoed < 8*words {
		return nil
	}
	return &Echo{Punctuated: punctuation > 0, Lower: lowered > capitals, Joints: learnJoints(samples)}
}

// Symbols turns each leaf into the words that a sentence would give.
func (e *Echo) Symbols(symbols []string) []string {
	folded := make([]string, 0, len(symbols))
	for i, symbol := range symbols {
		if !notation.IsLeaf(symbols, i) {
			folded = append(folded, symbol)
		} else {
			for _, token := range e.Cut(symbol, text.Tokenize(symbol)) {
				folded = append(folded, token.Word)
			}
		}
	}
	return folded
}

// Restore undoes Symbols. Punctuation that touches a word stays with it.
// That which stands alone goes between slots, not inside them.
func (e *Echo) Restore(symbols []string, sources []int, s *reading.Sentence) []string {
	restored := make([]string, 0, len(symbols)+4)
	settled := 0 // where loose punctuation goes: after the last word and the brackets that close on it
	previous, depth := -1, 0
	addLoose := func(marks []string) {
		if e.Punctuated && settled > 0 {
			restored = slices.Insert(restored, settled, marks...)
		}
	}
	for i, symbol := range symbols {
		if !notation.IsLeaf(symbols, i) {
			restored = append(restored, symbol)
			depth += notation.Nesting(symbol)
			if symbol == notation.Close && depth > 0 && settled == len(restored)-1 || i == 1 {
				settled = len(restored)
			}
			continue
		}
		source := s.Source(symbol, sources[i], previous+1)
		if source < 0 {
			restored = append(restored, symbol)
			settled = len(restored)
			continue
		}
		before, after := e.gapBefore(s, source), e.gapBefore(s, source+1)
		typed := before.opening + s.Surface[source] + after.closing
		if e.Lower {
			typed = strings.ToLower(typed)
		}
		if source == previous+1 {
			addLoose(before.loose)
		}
		if source == previous+1 && before.tight && i > 0 && notation.IsLeaf(symbols, i-1) {
			restored[len(restored)-1] += typed
		} else {
			restored = append(restored, typed)
		}
		previous, settled = source, len(restored)
	}
	if previous >= 0 && previous == len(s.Spans)-1 {
		addLoose(e.gapBefore(s, previous+1).loose)
	}
	return restored
}

// gap is the punctuation between two words.
type gap struct {
	closing string   // touches the word before
	loose   []string // stands alone
	opening string   // touches the word after
	tight   bool     // there is no space at all
}

// gapBefore returns the gap before word i, which may be one past the last.
func (e *Echo) gapBefore(s *reading.Sentence, i int) gap {
	start, end := 0, len(s.Text)
	if i > 0 {
		start = s.Spans[i-1].End
	}
	if i < len(s.Spans) {
		end = s.Spans[i].Start
	}
	between := s.Text[start:end]
	if between == " " {
		return gap{}
	}
	if i > 0 && i < len(s.Spans) {
		between = cmp.Or(e.Joints[jointKind(s.Copies[i-1], between, s.Copies[i])], between)
	}
	between = strings.Map(echoable, between)
	if i == 0 {
		between = " " + between
	}
	// Letters stand for the words, and show what touches them.
	fields := strings.Fields("a" + between + "a")
	if len(fields) == 1 {
		return gap{closing: between, tight: true}
	}
	last := fields[len(fields)-1]
	g := gap{closing: fields[0][1:], loose: fields[1 : len(fields)-1], opening: last[:len(last)-1]}
	if i == len(s.Spans) && g.opening != "" {
		g.loose = append(g.loose, g.opening)
	}
	g.loose = slices.DeleteFunc(g.loose, func(mark string) bool { return mark == notation.Open || mark == notation.Close })
	return g
}

// echoable returns what a form may hold of a character between words, or -1.
func echoable(r rune) rune {
	switch {
	case r == '[' || r == ']':
		return -1
	case unicode.IsControl(r):
		return ' '
	}
	return r
}
