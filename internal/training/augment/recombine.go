package augment

import (
	"slices"
	"strings"

	"github.com/purport/purport/internal/language/pipeline"
)

// A substitution says that a phrase and its part of a form can stand where a
// shorter phrase and its one symbol do.
type substitution struct {
	oldWords  []string
	oldSymbol string
	new       pipeline.Instance
}

// Bounds on a substitution, in words, and on the work.
const (
	longestOld, longestNew, leastShared = 3, 8, 3
	mostSources, mostSubstitutions      = 1500, 2000
	mostRecombined                      = 20_000
)

// recombine returns new examples. Two that differ in one phrase and in one part of
// the form show that these can replace each other: "the capital of s0" and "the
// capital of the largest state". The replacement is then made in every other
// example that it fits, if the result looks like the training set.
func recombine(p *pipeline.Pipeline, instances []pipeline.Instance) (made []pipeline.Instance) {
	known := map[string]bool{}
	var sources []pipeline.Instance
	for _, instance := range instances {
		if k := key(instance.Words); !known[k] {
			known[k], sources = true, append(sources, instance)
		}
	}
	habits := newHabits(p, sources)
	sources = sources[:min(len(sources), mostSources)]
	for _, s := range substitutions(sources) {
		for _, host := range sources {
			if instance, ok := s.apply(host); ok && !known[key(instance.Words)] && habits.allow(instance, host, s) {
				if known[key(instance.Words)], made = true, append(made, instance); len(made) == mostRecombined {
					return made
				}
			}
		}
	}
	return made
}

func key(lists ...[]string) string { return strings.Join(slices.Concat(lists...), "\x00") }

func substitutions(sources []pipeline.Instance) (found []substitution) {
	known := map[string]bool{}
	for _, a := range sources {
		for _, b := range sources {
			from, aTo, bTo := difference(a.Words, b.Words)
			if aTo == from || bTo == from || aTo-from > longestOld || bTo-from > longestNew || len(a.Words)-(aTo-from) < leastShared {
				continue
			}
			at, aEnd, bEnd := difference(a.Symbols, b.Symbols)
			if aEnd != at+1 || bEnd == at || !balanced(a.Symbols[at:aEnd]) || !balanced(b.Symbols[at:bEnd]) {
				continue
			}
			s := substitution{a.Words[from:aTo], a.Symbols[at], pipeline.Instance{
				Sentence: pipeline.Sentence{Words: b.Words[from:bTo], Copies: b.Copies[from:bTo]}, Symbols: b.Symbols[at:bEnd],
			}}
			if b.Vectors != nil {
				s.new.Vectors = b.Vectors[from:bTo]
			}
			if k := key(s.oldWords, []string{"", s.oldSymbol}, s.new.Words, []string{""}, s.new.Symbols); !known[k] {
				if known[k], found = true, append(found, s); len(found) == mostSubstitutions {
					return found
				}
			}
		}
	}
	return found
}

// difference returns where two lists begin to differ, and where each ceases to.
func difference(a, b []string) (from, aTo, bTo int) {
	aTo, bTo = len(a), len(b)
	for from < aTo && from < bTo && a[from] == b[from] {
		from++
	}
	for from < aTo && from < bTo && a[aTo-1] == b[bTo-1] {
		aTo, bTo = aTo-1, bTo-1
	}
	return from, aTo, bTo
}

func balanced(symbols []string) bool {
	depth := 0
	for _, symbol := range symbols {
		switch symbol {
		case "(":
			depth++
		case ")":
			if depth--; depth < 0 {
				return false
			}
		}
	}
	return depth == 0
}

// only returns where part occurs in whole, or -1 unless that is exactly once.
func only(whole, part []string) int {
	at := -1
	for i := 0; i+len(part) <= len(whole); i++ {
		if slices.Equal(whole[i:i+len(part)], part) {
			if at >= 0 {
				return -1
			}
			at = i
		}
	}
	return at
}

func (s substitution) apply(host pipeline.Instance) (made pipeline.Instance, ok bool) {
	word := only(host.Words, s.oldWords)
	if word < 0 {
		return made, false
	}
	symbol, rest := only(host.Symbols, []string{s.oldSymbol}), word+len(s.oldWords)
	if symbol < 0 {
		return made, false
	}
	made.Words = slices.Concat(host.Words[:word], s.new.Words, host.Words[rest:])
	made.Copies = slices.Concat(host.Copies[:word], s.new.Copies, host.Copies[rest:])
	if host.Vectors != nil {
		made.Vectors = slices.Concat(host.Vectors[:word], s.new.Vectors, host.Vectors[rest:])
	}
	made.Symbols = slices.Concat(host.Symbols[:symbol], s.new.Symbols, host.Symbols[symbol+1:])
	return made, true
}

// habits is what all the training examples have in common.
type habits struct {
	pipeline *pipeline.Pipeline
	bigrams  map[[2]string]bool // of words
	trigrams map[[3]string]bool // of symbols
	// single has the symbols that some form holds just once. The others, brackets
	// aside, are taken for variables.
	single map[string]bool
	// generated has the symbols that some form holds without its sentence.
	generated map[string]bool
}

func newHabits(p *pipeline.Pipeline, instances []pipeline.Instance) habits {
	h := habits{p, map[[2]string]bool{}, map[[3]string]bool{}, map[string]bool{"(": true, ")": true}, map[string]bool{}}
	for _, instance := range instances {
		for i := 1; i < len(instance.Words); i++ {
			h.bigrams[[2]string(instance.Words[i-1:])] = true
		}
		for i, symbol := range instance.Symbols {
			if i >= 2 {
				h.trigrams[[3]string(instance.Symbols[i-2:])] = true
			}
			h.single[symbol] = h.single[symbol] || only(instance.Symbols, []string{symbol}) >= 0
			h.generated[symbol] = h.generated[symbol] || !slices.Contains(instance.Copies, symbol)
		}
	}
	return h
}

// allow reports whether an instance, made from host by s, keeps the habits.
func (h habits) allow(made, host pipeline.Instance, s substitution) bool {
	for i, word := range made.Words {
		_, placeholder := h.pipeline.IsPlaceholder(word)
		if i > 0 && !h.bigrams[[2]string(made.Words[i-1:])] || placeholder && slices.Contains(made.Words[:i], word) {
			return false
		}
	}
	for i, symbol := range made.Symbols {
		if i >= 2 && !h.trigrams[[3]string(made.Symbols[i-2:])] || !h.generated[symbol] && !slices.Contains(made.Copies, symbol) {
			return false
		}
	}
	// A variable of the new part must not capture one of the host's.
	return !slices.ContainsFunc(s.new.Symbols, func(symbol string) bool { return !h.single[symbol] && slices.Contains(host.Symbols, symbol) })
}
