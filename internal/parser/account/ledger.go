// Package account asks whether a form accounts for its sentence: whether it explains every
// word that could change the meaning, and whether the words call for all of it.
//
// A ledger has which symbols the examples' words stand for, and how often an example that is
// left out has each kind of thing unaccounted for. A finding weighs the more, the rarer its
// kind is there. So a new word means much where examples keep to a small vocabulary, and
// little where each brings new ones.
package account

import (
	"hash/fnv"
	"maps"
	"slices"

	"github.com/purport/purport/internal/parser/confidence"
)

// A Ledger never changes, and is safe for concurrent use.
type Ledger struct {
	entries map[string]entry
	symbols map[string]int32 // their numbers, from 1
	stored
	// An amended ledger has only the differences from its base.
	base *Ledger
	// turns has the marked terms of lessons that nothing else explained.
	turns []turn
}

// A turn is some terms that stand for a symbol only together: "don't turn off" may mean "turn
// on", which says nothing of any other "don't".
type turn struct {
	keys   []string
	symbol int32
	words  []string // the lesson's others
}

// An entry is how often a term occurs, and how those occurrences are shared among symbols.
type entry struct {
	count float32
	links []link
	// companion is a symbol that all its examples have, or nothing.
	companion int32
}

type link struct {
	symbol int32
	weight float32
}

// nothing is the symbol of words that are mere wording.
const nothing = 0

func (l *Ledger) entry(key string) entry {
	e := l.entries[key]
	if l.base != nil {
		below := l.base.entry(key)
		if e.links == nil && e.count == 0 {
			return below
		}
		return entry{below.count + e.count, slices.Concat(below.links, e.links), below.companion}
	}
	return e
}

// number returns -1 for a symbol that no example has.
func (l *Ledger) number(symbol string) int32 {
	if n, ok := l.symbols[symbol]; ok {
		return n
	} else if l.base != nil {
		return l.base.number(symbol)
	}
	return -1
}

// numbers returns those of a form's symbols, and last that of nothing.
func (l *Ledger) numbers(p *Parse) []int32 {
	numbers := make([]int32, len(p.Symbols)+1)
	for i, s := range p.Symbols {
		numbers[i] = l.number(s.Text)
	}
	return numbers
}

// Count returns how often the examples have a stemmed word.
func (l *Ledger) Count(word string) int { return int(l.entry(word).count + 0.5) }

// Follows reports whether they have two in a row.
func (l *Ledger) Follows(first, second string) bool { return l.has(hashOf(first, " ", second)) }

// Alphabet returns the commonest letters of their words.
func (l *Ledger) Alphabet() []rune { return []rune(l.Letters) }

func (l *Ledger) has(hash uint32) bool {
	_, found := slices.BinarySearch(l.Seen, hash)
	return found || l.base != nil && l.base.has(hash)
}

func hashOf(first, between, second string) uint32 {
	h := fnv.New32a()
	h.Write([]byte(first + between + second))
	return h.Sum32()
}

func pairingHash(p [2]string) uint32 { return hashOf(p[0], "\t", p[1]) }

// seen appends the hashes of a parse's pairs of words, and of its pairings.
func (p *Parse) seen(hashes []uint32) []uint32 {
	for i := range len(p.Words) + 1 {
		hashes = append(hashes, hashOf(p.neighbour(i-1), " ", p.neighbour(i)))
	}
	for _, pairing := range p.Pairings {
		hashes = append(hashes, pairingHash(pairing))
	}
	return hashes
}

func (l *Ledger) amended() *Ledger {
	a := &Ledger{entries: map[string]entry{}, stored: l.stored, base: l}
	a.Seen = nil
	return a
}

// With returns the ledger with some more examples. A word that is new to a form is put down
// to the form's first symbol, so that it stays unexplained under any other.
func (l *Ledger) With(parses []Parse) *Ledger {
	with := l.amended()
	if with.symbols = map[string]int32{}; l.base != nil { // one layer serves all lessons
		with.base, with.entries, with.symbols = l.base, maps.Clone(l.entries), maps.Clone(l.symbols)
		with.Seen, with.turns = slices.Clone(l.Seen), slices.Clip(l.turns)
	}
	for i := range parses {
		p := &parses[i]
		for _, s := range p.Symbols {
			if with.number(s.Text) < 0 {
				with.symbols[s.Text] = int32(len(l.Floors) + len(with.symbols))
			}
		}
		with.add(p)
		with.Seen = p.seen(with.Seen)
	}
	slices.Sort(with.Seen)
	with.Seen = slices.Compact(with.Seen)
	return with
}

func (l *Ledger) add(p *Parse) {
	numbers := l.numbers(p)
	odd := slices.DeleteFunc(p.terms(), func(t term) bool { return l.explains(numbers, l.entry(t.key)) })
	reverses := slices.ContainsFunc(odd, func(t term) bool { return t.kind == Negation || t.kind == Exception })
	together := turn{symbol: numbers[0]}
	for _, t := range odd {
		e, known := l.entries[t.key], l.entry(t.key)
		switch {
		case reverses && (t.kind == Negation || t.kind == Exception || t.kind == Misplaced && known.known() && known.standsBeyond(numbers)):
			together.keys = append(together.keys, t.key)
		case known.known() && !t.marked() && !known.standsBeyond(numbers):
		default:
			weight := 1 + 2*leastShare*known.count
			e.count, e.links = e.count+weight, append(slices.Clip(e.links), link{numbers[0], weight})
			l.entries[t.key] = e
		}
	}
	for _, t := range p.terms() {
		if reverses && t.kind == Misplaced {
			together.words = append(together.words, t.key)
		}
	}
	if reverses {
		l.turns = append(l.turns, together)
	}
}

// unturned reports whether a form is that of a turn, whose lesson's other words the sentence has
// without any negation.
func (l *Ledger) unturned(terms []term, symbols []int32) bool {
	has := func(key string) bool { return slices.ContainsFunc(terms, func(t term) bool { return t.key == key }) }
	return !slices.ContainsFunc(terms, func(t term) bool { return t.kind == Negation || t.kind == Exception || t.kind == Undoing }) &&
		slices.ContainsFunc(l.turns, func(t turn) bool {
			lacking := func(key string) bool { return !has(key) }
			return t.symbol == symbols[0] && t.words != nil && !slices.ContainsFunc(t.words, lacking) && !slices.ContainsFunc(terms, func(own term) bool {
				return own.kind == Misplaced && !slices.Contains(t.words, own.key) && l.explains(symbols[:1], l.entry(own.key))
			})
		})
}

// turned reports whether a term is one of a turn that the sentence has whole.
func (l *Ledger) turned(key string, terms []term, symbols []int32) bool {
	lacks := func(key string) bool { return !slices.ContainsFunc(terms, func(t term) bool { return t.key == key }) }
	return slices.ContainsFunc(l.turns, func(t turn) bool {
		return slices.Contains(symbols, t.symbol) && slices.Contains(t.keys, key) && !slices.ContainsFunc(t.keys, lacks)
	})
}

// Without returns the ledger as if it had not been learned from one of its examples, apart
// from the pairs that it has seen.
func (l *Ledger) Without(p *Parse) *Ledger {
	without, numbers := l.amended(), l.numbers(p)
	for _, t := range p.terms() {
		e, total := without.entries[t.key], float32(0)
		own := slices.DeleteFunc(slices.Clone(l.entry(t.key).links), func(k link) bool { return !slices.Contains(numbers, k.symbol) })
		for i, k := range own {
			own[i].weight = k.weight / l.Masses[k.symbol]
			total += own[i].weight
		}
		for _, k := range own {
			e.links = append(e.links, link{k.symbol, -k.weight / total})
		}
		e.count--
		without.entries[t.key] = e
	}
	return without
}

func isPlain(w Word) bool { return w.Role == confidence.Plain }
