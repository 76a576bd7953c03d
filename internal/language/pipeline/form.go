package pipeline

import (
	"slices"
	"strings"

	"github.com/purport/purport/internal/language/calls"
	"github.com/purport/purport/internal/language/notation"
	"github.com/purport/purport/internal/language/reading"
	"github.com/purport/purport/internal/language/spell"
)

// Write prints symbols in the training data's notation, with the sentence's
// constants and typed text put back. sources[i] is the word that symbol i was
// copied from, or -1; it may be nil. Any symbols give a balanced form. A
// placeholder that the sentence lacks is printed as reading.Plain gives it.
func (p *Pipeline) Write(symbols []string, sources []int, s Sentence) string {
	if p.Labels() {
		return p.Notation.Print(symbols)
	}
	if p.Tools != nil {
		return strings.Join(symbols, " ") // only the search makes calls
	}
	if len(sources) != len(symbols) {
		sources = slices.Repeat([]int{-1}, len(symbols))
	}
	if p.Echo != nil {
		return p.Notation.Print(p.Echo.Restore(symbols, sources, &s))
	}
	restored, at := make([]string, 0, len(symbols)), notation.NewCursor()
	for i := 0; i < len(symbols); i++ {
		from := len(restored)
		if argument, ok := s.Argument(symbols[i]); ok {
			restored = append(restored, p.Finder().Symbols(argument.Type, p.Finder().Placed(argument, at.Slot))...)
		} else if n := spell.Length(symbols[i:]); n > 0 {
			restored = append(restored, p.speller().Atom(symbols[i:i+n], sources[i:i+n], at.Slot, &s))
			i += n - 1
		} else if _, ok := reading.PlaceholderKind(symbols[i]); ok && p.Replaced.Angled {
			restored = append(restored, symbols[i])
		} else if _, isHead := notation.AffixesOf(symbols[i]); !isHead {
			restored = append(restored, reading.Plain(symbols[i]))
		}
		for _, symbol := range restored[from:] {
			at.Pass(symbol)
		}
	}
	return p.Notation.Print(p.Notation.SortPrinted(restored, p.Sorted))
}

// Same reports whether two printed forms are equal, apart from spacing and the
// order of the children of unordered operators. Where forms repeat the sentence,
// its case and punctuation do not count either. A malformed form equals nothing.
func (p *Pipeline) Same(a, b string) bool {
	if p.Tools != nil {
		return p.sameCalls(a, b)
	}
	x, errA := p.Tokens(a)
	y, errB := p.Tokens(b)
	if p.Labels() {
		x, y = strings.Fields(a), strings.Fields(b)
		return errA == nil && errB == nil && slices.Equal(x, y)
	}
	return errA == nil && errB == nil && slices.Equal(p.Canonical(x), p.Canonical(y))
}

// Canonical returns symbols with the children of unordered operators sorted.
func (p *Pipeline) Canonical(symbols []string) []string {
	return notation.Canonical(symbols, p.Unordered)
}

// FormKey is equal for symbols that differ only as Canonical allows.
func (p *Pipeline) FormKey(symbols []string) string {
	return strings.Join(p.Canonical(symbols), "\x00")
}

// Tokens returns a printed form as Same sees it: atoms, with their constants and
// whole quoted strings, and balanced brackets with the head first inside.
func (p *Pipeline) Tokens(form string) ([]string, error) {
	if p.Tools != nil {
		parsed, err := calls.Parse(form)
		return calls.Tokens(parsed), err
	}
	symbols, err := p.Notation.Parse(form)
	if err == nil && p.Echo != nil {
		symbols = p.Echo.Symbols(symbols)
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
		words[i] = reading.Plain(word)
	}
	return strings.Join(words, " "), p.Write(in.Symbols, nil, plain)
}
