package pipeline

import (
	"slices"
	"strings"

	"github.com/purport/purport/internal/notation"
	"github.com/purport/purport/internal/text"
)

// echo describes forms, such as TOP's, whose leaves are the sentence's words.
// The model sees them as it sees the sentence; case and punctuation are put
// back from what was typed.
type echo struct {
	// Punctuated says that forms repeat punctuation that stands by itself.
	Punctuated bool `json:"punctuated,omitempty"`
	// Lower says that forms are in lower case whatever the sentence.
	Lower bool `json:"lower,omitempty"`
}

// learnEcho returns nil unless nearly all leaves are words of their sentence.
func learnEcho(n *notation.Notation, samples []sample) *echo {
	if n.Kind != notation.Bracket {
		return nil
	}
	var words, echoed, punctuation, capitals, lowered int
	for _, s := range samples {
		for i, leaf := range s.symbols {
			if !s.isLeaf(i) {
				continue
			}
			tokens := text.Tokenize(leaf)
			if len(tokens) == 0 {
				punctuation++
			}
			if leaf != strings.ToLower(leaf) {
				capitals++
			} else if !strings.Contains(s.text, leaf) {
				lowered++
			}
			for _, token := range tokens {
				if words++; s.hasWord(token.Word) {
					echoed++
				}
			}
		}
	}
	if words == 0 || 10*echoed < 8*words {
		return nil
	}
	return &echo{Punctuated: punctuation > 0, Lower: lowered > capitals}
}

// echoSymbols turns each leaf into the words that a sentence would give.
func echoSymbols(symbols []string) []string {
	folded := make([]string, 0, len(symbols))
	for i, symbol := range symbols {
		if isStructure(symbols, i) {
			folded = append(folded, symbol)
		} else {
			folded = append(folded, text.Words(symbol)...)
		}
	}
	return folded
}

func isStructure(symbols []string, i int) bool {
	return symbols[i] == notation.Open || symbols[i] == notation.Close || i > 0 && symbols[i-1] == notation.Open
}

// restore undoes echoSymbols. Punctuation that touches a word stays with it.
// That which stands alone goes between slots, not inside them.
func (e *echo) restore(symbols []string, sources []int, s *Sentence) []string {
	restored := make([]string, 0, len(symbols)+4)
	settled := 0 // where loose punctuation goes: after the last word and the brackets that close on it
	previous, depth := -1, 0
	addLoose := func(marks []string) {
		if e.Punctuated && settled > 0 {
			restored = slices.Insert(restored, settled, marks...)
		}
	}
	for i, symbol := range symbols {
		if isStructure(symbols, i) {
			restored = append(restored, symbol)
			depth += nesting(symbol)
			if symbol == notation.Close && depth > 0 && settled == len(restored)-1 || i == 1 {
				settled = len(restored)
			}
			continue
		}
		source := s.source(symbol, sources[i], previous+1)
		if source < 0 {
			restored = append(restored, symbol)
			settled = len(restored)
			continue
		}
		before, after := s.gapBefore(source), s.gapBefore(source+1)
		typed := before.opening + s.Surface[source] + after.closing
		if e.Lower {
			typed = strings.ToLower(typed)
		}
		if source == previous+1 {
			addLoose(before.loose)
		}
		if source == previous+1 && before.tight && i > 0 && !isStructure(symbols, i-1) {
			restored[len(restored)-1] += typed
		} else {
			restored = append(restored, typed)
		}
		previous, settled = source, len(restored)
	}
	if previous >= 0 && previous == len(s.spans)-1 {
		addLoose(s.gapBefore(previous + 1).loose)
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
func (s *Sentence) gapBefore(i int) gap {
	start, end := 0, len(s.Text)
	if i > 0 {
		start = s.spans[i-1].end
	}
	if i < len(s.spans) {
		end = s.spans[i].start
	}
	between := s.Text[start:end]
	if between == " " {
		return gap{}
	}
	// Letters stand for the words, and show what touches them.
	between = strings.NewReplacer("[", "", "]", "").Replace(between)
	if i == 0 {
		between = " " + between
	}
	fields := strings.Fields("a" + between + "a")
	if len(fields) == 1 {
		return gap{closing: between, tight: true}
	}
	last := fields[len(fields)-1]
	g := gap{closing: fields[0][1:], loose: fields[1 : len(fields)-1], opening: last[:len(last)-1]}
	if i == len(s.spans) && g.opening != "" {
		g.loose = append(g.loose, g.opening)
	}
	g.loose = slices.DeleteFunc(g.loose, func(mark string) bool { return mark == notation.Open || mark == notation.Close })
	return g
}
