package account

import (
	"cmp"
	"strings"

	"github.com/purport/purport/internal/language/slips"
	"github.com/purport/purport/internal/language/wordclass"
	"github.com/purport/purport/internal/parser/confidence"
)

// A Parse is a sentence and its form.
type Parse struct {
	Words []Word
	// Symbols has the form's operators and constants, once each, without names and copied text.
	Symbols []Symbol
	// Pairings has each operator with each thing that it is applied to.
	Pairings [][2]string
}

// A Word is one of the sentence's, or a whole name or number.
type Word struct {
	// Text is normalised, and Stem stemmed too. Both are the type of a name.
	Text, Stem string
	Role       confidence.Role
	Number     bool
	// Spare says that it is a number, and the form has no place for any value.
	Spare bool
	// Trained says that a lesson gave the network a meaning for it, which no ledger knows.
	Trained bool
}

// A Symbol is a part of a form.
type Symbol struct {
	Text string
	// Filled says that it holds words of the sentence, which call for it.
	Filled bool
}

// neighbour returns word i as a mender sees it.
func (p *Parse) neighbour(i int) string {
	switch {
	case i < 0 || i >= len(p.Words):
		return slips.Edge
	case p.Words[i].Number || p.Words[i].Role == confidence.Name || p.Words[i].Role == confidence.Ignored:
		return slips.Name
	}
	return p.Words[i].Stem
}

// A term is what a word says in its place. Some words say two things.
type term struct {
	key  string
	word int
	// kind is that of the finding if the form does not explain it.
	kind Kind
}

// free is the kind of a term that may speak for a form, but never against one.
const free = kinds

// terms keys a word of a closed class by what it does, so that "never" is explained wherever
// the examples have "don't". No word has a space.
func (p *Parse) terms() []term {
	texts := make([]string, len(p.Words))
	for i, w := range p.Words {
		texts[i] = w.Text
	}
	courtesies, opening := wordclass.Courtesies(texts), true
	terms := make([]term, 0, len(p.Words)+2)
	for i, w := range p.Words {
		if len(courtesies) > 0 && courtesies[0].To <= i {
			courtesies = courtesies[1:]
		}
		class, kind := wordclass.Of(w.Text), Misplaced
		courteous := len(courtesies) > 0 && courtesies[0].From <= i
		mark := func(key string, marked Kind) { terms, kind = append(terms, term{" " + key, i, marked}), free }
		switch {
		case w.Spare:
			mark("spare #", Ignored)
		case w.Role == confidence.Ignored:
			kind = Ignored
		case w.Role != confidence.Plain, w.Trained, courteous, class == wordclass.Light:
			kind = free
		case class == wordclass.Negation:
			mark("not", Negation)
		case class == wordclass.Exception:
			mark("except", Exception)
		case class == wordclass.Condition:
			mark(cmp.Or(otherConditions[w.Text], "if"), Condition)
		case class == wordclass.Undoing: // which is also a word like any other
			terms = append(terms, term{" undo", i, Undoing})
		case w.Text == "why" && opening:
			mark("asks why", Question)
		case class == wordclass.Relation && p.isValue(i+1):
			mark(w.Text+" #", Relation)
		case class == wordclass.Content && p.isValue(i-1) && w.Text != "and" && w.Text != "or":
			terms = append(terms, term{" # " + strings.TrimSuffix(w.Stem, "s"), i, Unit})
		case class == wordclass.Subject && opening && (i == 0 || texts[i-1] != "if" && texts[i-1] != "whether"):
			mark("states "+w.Text[:1], Statement)
		case class == wordclass.Subject && (w.Text == "the" || w.Text == "it"):
			kind = free
		case class >= wordclass.Asking && class <= wordclass.Present && opening:
			mark("asks "+[...]string{"what", "did", "can", "is"}[class-wordclass.Asking], Question)
		}
		opening = opening && courteous
		terms = append(terms, term{w.Stem, i, kind})
	}
	return terms
}

// otherConditions are those that do not say "if".
var otherConditions = map[string]string{"unless": "unless", "until": "until", "till": "until", "til": "until", "while": "while"}

// isValue reports whether there is such a word, and it is a number that the form has.
func (p *Parse) isValue(i int) bool {
	return i >= 0 && i < len(p.Words) && p.Words[i].Number && (p.Words[i].Role == confidence.Name || p.Words[i].Role == confidence.Quoted)
}

// marked reports whether a term always changes a meaning, so that it is never mere wording.
func (t term) marked() bool { return t.key[0] == ' ' }
