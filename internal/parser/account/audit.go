package account

import (
	"slices"
	"strings"

	"github.com/purport/purport/internal/language/slips"
	"github.com/purport/purport/internal/language/wordclass"
)

// A Kind is a way in which a form fails to account for its sentence.
type Kind int

// The kinds. Models store a rate for each, in this order.
const (
	Unknown   Kind = iota // a word of no example
	Misplaced             // a word that stands for something which the form lacks
	Ignored               // a name or number that the form lacks
	Negation
	Exception
	Undoing
	Condition
	Question
	Statement
	Relation    // a number that is brought in as in no example of the form
	Unit        // a word after a number that no example of the form has there
	Unsupported // a symbol that no word calls for
	Unpaired    // an operator applied to what it never was
	kinds
)

// telling has, for each kind, the rate among examples at which one finding leaves even odds.
var telling = [kinds]float64{
	Unknown: 0.018, Misplaced: 0.015, Ignored: 0.01, Negation: 0.1, Exception: 0.04, Undoing: 0.02, Condition: 0.025,
	Question: 0.025, Statement: 0.015, Relation: 0.015, Unit: 0.016, Unsupported: 0.015, Unpaired: 0.012,
}

// A Finding is one thing that is unaccounted for.
type Finding struct {
	Kind Kind
	// Word is its place in the sentence, or -1 where Symbol names it.
	Word   int
	Symbol string
	// Odds are those that it makes the form wrong.
	Odds float64
}

// An Audit is what a ledger makes of a parse.
type Audit struct {
	Findings []Finding
	// Odds are those that the form is wrong for any such reason.
	Odds float64
	// Explained and New are the shares of the words that stand for a part of the form, and
	// that no example has. Fillers, articles, names and copied text do not count.
	Explained, New float64
	// Harmless marks the words that are fillers, or are like a known one.
	Harmless []bool
}

const (
	// A term is explained by so many of its occurrences, if they are that share of them, or
	// that part of all the words for a symbol.
	leastWeight, leastShare, leastPart = 0.3, 0.06, 0.005
	// specific is the share of a word's occurrences from which it stands for a symbol.
	specific = 0.5
)

func (e entry) weightOn(symbols ...int32) (sum float32) {
	for _, k := range e.links {
		if slices.Contains(symbols, k.symbol) {
			sum += k.weight
		}
	}
	return sum
}

func (e entry) known() bool { return e.count > 0.5 }

func (l *Ledger) explains(symbols []int32, e entry) bool {
	return e.weightOn(symbols...) >= max(leastWeight, leastShare*e.count) || slices.ContainsFunc(symbols, func(s int32) bool {
		return s > nothing && int(s) < len(l.Masses) && e.weightOn(s) >= max(leastWeight, leastPart*l.Masses[s])
	})
}

// standsBeyond reports whether a term that some symbols do not explain stands for another.
func (e entry) standsBeyond(symbols []int32) bool {
	return !slices.Contains(symbols, e.companion) || slices.ContainsFunc(e.links, func(k link) bool { return k.weight >= specific*e.count && e.weightOn(k.symbol) >= specific*e.count })
}

// mostOdds is what one finding can show.
const mostOdds = 20

// Audit checks a parse. Understood says that the decoder knows something of words that no
// example has.
func (l *Ledger) Audit(p *Parse, understood bool) Audit {
	a := Audit{Harmless: make([]bool, len(p.Words))}
	find := func(kind Kind, word int, symbol string) {
		ratio := telling[kind] / max(l.Rates[kind], 1e-4)
		odds := min(ratio*ratio, mostOdds)
		if kind == Unknown && understood && l.leads(p, word) {
			odds, a.Harmless[word] = odds/100, true
		}
		a.Findings, a.Odds = append(a.Findings, Finding{kind, word, symbol, odds}), a.Odds+odds
	}
	terms, numbers, counted := p.terms(), l.numbers(p), 0.0
	for i, t := range terms {
		e := l.entry(t.key)
		if t.kind == Misplaced && !e.known() {
			if terms[i].key = l.otherNumber(t.key); terms[i].key != t.key {
				e, a.Harmless[t.word] = l.entry(terms[i].key), true
			}
		}
		switch {
		case t.kind == free:
			a.Harmless[t.word] = isPlain(p.Words[t.word]) && (i == 0 || terms[i-1].word != t.word)
			continue
		case t.kind == Unit:
			if !l.explains(numbers, e) && !l.explains(numbers, l.entry(p.Words[t.word].Stem)) {
				// A number with the wrong words on both sides is far less likely chance.
				if last := len(a.Findings) - 1; last >= 0 && a.Findings[last].Kind == Relation && a.Findings[last].Word == t.word-2 {
					a.Odds, a.Findings[last].Odds = a.Odds+3*a.Findings[last].Odds, 4*a.Findings[last].Odds
				}
				find(Unit, t.word, "")
			}
			continue
		case t.kind == Ignored:
			if !t.marked() || !l.explains(numbers, e) {
				find(Ignored, t.word, "")
			}
			continue
		case t.kind == Misplaced && !e.known() && l.opposes(t.key, numbers):
			find(Negation, t.word, "")
		case t.kind == Misplaced && !e.known():
			a.New++
			find(Unknown, t.word, "")
		case !l.explains(numbers, e) && (t.marked() || e.standsBeyond(numbers)) && !l.turned(t.key, terms, numbers):
			find(t.kind, t.word, "")
			// However loose the examples are, these say something that none of them does.
			if f := &a.Findings[len(a.Findings)-1]; !e.known() && (t.kind == Relation || t.key == " asks did" || t.key == " asks why") {
				a.Odds, f.Odds = a.Odds+1, f.Odds+1
			}
		case l.explains(numbers[:len(p.Symbols)], e):
			a.Explained++
		}
		counted++
	}
	a.Explained, a.New = a.Explained/max(counted, 1), a.New/max(counted, 1)
	trained := slices.ContainsFunc(p.Words, func(w Word) bool { return w.Trained })
	for i, support := range l.supports(p, terms) {
		if n := int(numbers[i]); !trained && !p.Symbols[i].Filled && n > 0 && n < len(l.Floors) && support < l.Floors[n] && l.Floors[n] > 0 {
			find(Unsupported, -1, p.Symbols[i].Text)
		}
	}
	if l.unturned(terms, numbers) {
		const odds = 5
		a.Findings, a.Odds = append(a.Findings, Finding{Unsupported, -1, p.Symbols[0].Text, odds}), a.Odds+odds
	}
	if i := slices.IndexFunc(p.Pairings, func(pairing [2]string) bool { return !l.has(pairingHash(pairing)) }); i >= 0 {
		find(Unpaired, -1, p.Pairings[i][0]+" of "+p.Pairings[i][1])
	}
	return a
}

// opposes reports whether a word is the opposite of one that stands for a part of the form.
func (l *Ledger) opposes(word string, symbols []int32) bool {
	return slices.ContainsFunc([]string{"un", "dis", "de", "non", "non-"}, func(prefix string) bool {
		rest, found := strings.CutPrefix(word, prefix)
		return found && len(rest) > 3 && l.explains(symbols[:len(symbols)-1], l.entry(rest))
	})
}

// otherNumber returns the known singular or plural of an unknown word, or else the word.
func (l *Ledger) otherNumber(word string) string {
	for _, other := range []string{strings.TrimSuffix(word, "s"), word + "s"} {
		if len(other) > 3 && l.entry(other).known() {
			return other
		}
	}
	return word
}

// leads reports whether a word only leads up to those that decide the form, as the "flick" of
// "flick the lights on" does: it comes first, no known verb follows, and a later word stands
// for the form's first symbol.
func (l *Ledger) leads(p *Parse, word int) bool {
	texts := make([]string, len(p.Words))
	for i, w := range p.Words {
		texts[i] = w.Text
	}
	start := 0
	for _, run := range wordclass.Courtesies(texts) {
		if run.From == start {
			start = run.To
		}
	}
	if word != start || word+1 == len(p.Words) || len(p.Symbols) == 0 || wordclass.IsWord(texts[word]) {
		return false
	}
	root := l.number(p.Symbols[0].Text)
	decides := func(w Word) bool {
		e := l.entry(w.Stem)
		return isPlain(w) && e.known() && e.weightOn(root) >= specific*e.count
	}
	next := p.Words[word+1]
	if next.Text == "to" && word+2 < len(p.Words) { // "pretend to unlock"
		next = p.Words[word+2]
	}
	return isPlain(next) && (next.Text == "the" || !l.Follows(slips.Edge, next.Stem)) && slices.ContainsFunc(p.Words[word+1:], decides)
}

// Strictness is near 1 where the examples keep to so few words that a clean audit says much.
func (l *Ledger) Strictness() float64 {
	const even = 0.01
	return even / (even + l.Rates[Unknown] + l.Rates[Misplaced])
}

// supports returns, for each symbol, the share of its examples' words that the terms make up.
func (l *Ledger) supports(p *Parse, terms []term) []float32 {
	supports, numbers := make([]float32, len(p.Symbols)), l.numbers(p)
	for i, t := range terms {
		if slices.ContainsFunc(terms[:i], func(earlier term) bool { return earlier.key == t.key }) {
			continue
		}
		for _, k := range l.entry(t.key).links {
			if at := slices.Index(numbers[:len(supports)], k.symbol); at >= 0 && int(k.symbol) < len(l.Masses) {
				supports[at] += k.weight / l.Masses[k.symbol]
			}
		}
	}
	return supports
}

// Stands reports whether a stemmed word stands for something that a parse's form lacks.
func (l *Ledger) Stands(word string, p *Parse) bool {
	e := l.entry(word)
	return e.known() && !l.explains(l.numbers(p), e) && e.standsBeyond(l.numbers(p))
}
