package pipeline

import (
	"slices"
	"strings"

	"github.com/purport/purport/internal/notation"
)

// Write prints symbols in the training data's notation, with the sentence's
// constants and typed text put back. sources[i] is the word that symbol i was
// copied from, or -1; it may be nil. Any symbols give a balanced form. A
// placeholder that the sentence lacks is printed as Plain gives it.
func (p *Pipeline) Write(symbols []string, sources []int, s Sentence) string {
	if len(sources) != len(symbols) {
		sources = slices.Repeat([]int{-1}, len(symbols))
	}
	if p.Echo != nil {
		return p.Notation.Print(p.Echo.restore(symbols, sources, &s))
	}
	restored, at := make([]string, 0, len(symbols)), newCursor()
	for i := 0; i < len(symbols); i++ {
		from := len(restored)
		if argument, ok := s.argument(symbols[i]); ok {
			restored = append(restored, p.constantSymbols(argument.Type, argument.Constant)...)
		} else if n := speltLength(symbols[i:]); n > 0 {
			restored = append(restored, p.unspell(symbols[i:i+n], sources[i:i+n], at.slot, &s))
			i += n - 1
		} else if _, ok := ownPlaceholder(symbols[i]); ok && p.Replaced.Angled {
			restored = append(restored, symbols[i])
		} else if _, isPattern := patternOf(symbols[i]); !isPattern {
			restored = append(restored, Plain(symbols[i]))
		}
		for _, symbol := range restored[from:] {
			at.pass(symbol)
		}
	}
	return p.Notation.Print(restored)
}

// Same reports whether two printed forms are equal, apart from spacing and the
// order of the children of unordered operators. Where forms repeat the sentence,
// its case and punctuation do not count either. A malformed form equals nothing.
func (p *Pipeline) Same(a, b string) bool {
	x, errA := p.Tokens(a)
	y, errB := p.Tokens(b)
	return errA == nil && errB == nil && slices.Equal(p.Canonical(x), p.Canonical(y))
}

// Canonical returns symbols with the children of unordered operators sorted.
func (p *Pipeline) Canonical(symbols []string) []string {
	return notation.Canonical(symbols, p.Unordered)
}

// Tokens returns a printed form as Same sees it: atoms, with their constants and
// whole quoted strings, and balanced brackets with the head first inside.
func (p *Pipeline) Tokens(form string) ([]string, error) {
	symbols, err := p.Notation.Parse(form)
	if err == nil && p.Echo != nil {
		symbols = echoSymbols(symbols)
	}
	return symbols, err
}

// Trees returns the top-level items of a printed form.
func (p *Pipeline) Trees(form string) ([]notation.Tree, error) {
	symbols, err := p.Tokens(form)
	return notation.Trees(symbols), err
}

// Show prints an instance as a line of a benchmark whose arguments are already
// replaced, which can itself be trained on.
func (p *Pipeline) Show(in Instance) (sentence, form string) {
	plain := in.Sentence
	plain.Arguments = nil
	words := make([]string, len(in.Words))
	for i, word := range in.Words {
		words[i] = Plain(word)
	}
	return strings.Join(words, " "), p.Write(in.Symbols, nil, plain)
}
