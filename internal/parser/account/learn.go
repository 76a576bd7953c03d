package account

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/purport/purport/internal/language/text"
	"github.com/purport/purport/internal/language/wordclass"
)

// Learn returns the ledger of a training set.
func Learn(parses []Parse) *Ledger {
	l := &Ledger{entries: map[string]entry{}, symbols: map[string]int32{}}
	holders, paired := map[string]int{}, map[uint32]int{}
	for i := range parses {
		for _, s := range parses[i].Symbols {
			if holders[s.Text]++; holders[s.Text] == 1 {
				l.Symbols = append(l.Symbols, s.Text)
				l.symbols[s.Text] = int32(len(l.Symbols))
			}
		}
		for _, pairing := range parses[i].Pairings {
			paired[pairingHash(pairing)]++
		}
		l.Seen = parses[i].seen(l.Seen)
	}
	slices.Sort(l.Seen)
	l.Seen, l.Floors = slices.Clip(slices.Compact(l.Seen)), make([]float32, len(l.Symbols)+1)
	l.align(parses)
	l.learnLetters()

	// Each example in turn is left out, and audited as a new one.
	supports, alone := make([][]float32, len(l.Floors)), 0
	var found, used [kinds]float64
	for i := range parses {
		p := &parses[i]
		without := l.Without(p)
		for _, f := range without.Audit(p, false).Findings {
			found[f.Kind]++
		}
		terms := p.terms()
		for _, t := range terms {
			if t.marked() {
				used[t.kind]++
			}
		}
		for k, support := range without.supports(p, terms) {
			if n := l.number(p.Symbols[k].Text); !p.Symbols[k].Filled {
				supports[n] = append(supports[n], support)
			}
		}
		if slices.ContainsFunc(p.Pairings, func(pairing [2]string) bool { return paired[pairingHash(pairing)] == 1 }) {
			found[Unpaired]++
		}
		if slices.ContainsFunc(p.Symbols, func(s Symbol) bool { return holders[s.Text] == 1 }) {
			alone++
		}
	}
	for n, all := range supports {
		if slices.Sort(all); len(all) > 0 {
			l.Floors[n] = max(0, all[len(all)/40]/2)
			below, _ := slices.BinarySearch(all, l.Floors[n])
			found[Unsupported] += float64(below)
		}
	}
	for kind, count := range found {
		l.Rates[kind] = (count + 0.2) / float64(len(parses)+20) // so that nothing is impossible
	}
	// Loosely worded examples show only a few of the turns that each form is said with.
	looseness := min(1, l.Rates[Unknown]+l.Rates[Misplaced])
	for _, kind := range []Kind{Exception, Undoing, Condition, Question} {
		l.Rates[kind] += looseness * 0.4 * used[kind] / float64(len(parses))
	}
	for kind, most := range map[Kind]float64{Statement: 0.04, Unsupported: 0.04, Unpaired: 0.04, Relation: 0.012, Unit: 0.01} {
		l.Rates[kind] += math.Sqrt(max(0, looseness-0.02)) * most
	}
	l.Rates[Misplaced] = max(l.Rates[Misplaced], l.Rates[Unknown]/4) // a few examples have few words to misplace
	l.learnNames()
	l.Unseen = float64(alone) / (float64(len(parses)) + 0.5)
	return l
}

// align shares each occurrence of a term among its form's symbols and nothing, by the EM of
// IBM's Model 1. A symbol that explains a word well thereby takes it from those that merely
// come with it.
func (l *Ledger) align(parses []Parse) {
	const rounds, least, fewest = 15, 0.02, 4
	type cell struct {
		key    string
		symbol int32
	}
	var (
		cells       []cell
		together    []float32 // how often the two of each cell occur so
		occurrences [][]int32 // the cells that each may go to
		numbers     = map[cell]int32{}
	)
	for i := range parses {
		symbols := l.numbers(&parses[i])
		for _, t := range parses[i].terms() {
			l.entries[t.key] = entry{count: l.entries[t.key].count + 1}
			choices := make([]int32, 0, len(symbols))
			for _, symbol := range symbols {
				c := cell{t.key, symbol}
				if symbol == nothing && t.marked() && len(symbols) > 1 {
					continue
				}
				n, known := numbers[c]
				if !known {
					n, cells, together = int32(len(cells)), append(cells, c), append(together, 0)
					numbers[c] = n
				}
				choices, together[n] = append(choices, n), together[n]+1
			}
			occurrences = append(occurrences, choices)
		}
	}
	probabilities, counts := slices.Repeat([]float32{1}, len(cells)), make([]float32, len(cells))
	l.Masses = make([]float32, len(l.Floors))
	for range rounds {
		clear(counts)
		for _, choices := range occurrences {
			total := float32(0)
			for _, n := range choices {
				total += probabilities[n]
			}
			for _, n := range choices {
				counts[n] += probabilities[n] / total
			}
		}
		for i := range l.Masses {
			l.Masses[i] = 1 // keeps a rare symbol from taking all the words of its example
		}
		for n, c := range cells {
			l.Masses[c.symbol] += counts[n]
		}
		for n, c := range cells {
			probabilities[n] = counts[n]/l.Masses[c.symbol] + 1e-12
		}
	}
	for n, c := range cells {
		e := l.entries[c.key]
		if together[n] == e.count && e.count >= fewest && c.symbol != nothing && (e.companion == nothing || counts[n] > e.weightOn(e.companion)) {
			e.companion = c.symbol
		}
		if counts[n] >= least {
			e.links = append(e.links, link{c.symbol, counts[n]})
		}
		l.entries[c.key] = e
	}
}

// learnNames has the words of each symbol's name stand for it, where no example has them.
func (l *Ledger) learnNames() {
	named := map[string][]link{}
	for i, symbol := range l.Symbols {
		for _, word := range text.Words(text.InWords(symbol[strings.LastIndexByte(symbol, ' ')+1:])) {
			if !l.entry(word).known() && len(word) > 3 && !wordclass.IsWord(word) {
				named[word] = append(named[word], link{int32(i + 1), 1})
			}
		}
	}
	for word, links := range named {
		l.entries[word] = entry{count: float32(len(links)), links: links}
	}
}

func (l *Ledger) learnLetters() {
	const most = 40
	counts := map[rune]int{}
	for key := range l.entries {
		for _, r := range key {
			if unicode.IsLetter(r) {
				counts[r]++
			}
		}
	}
	for r := 'a'; r <= 'z' && counts['e'] > 0; r++ {
		counts[r]++
	}
	letters := slices.SortedFunc(maps.Keys(counts), func(a, b rune) int { return cmp.Or(counts[b]-counts[a], int(a-b)) })
	l.Letters = string(letters[:min(most, len(letters))])
}
