package phrasal

import (
	"slices"

	"github.com/purport/purport/internal/floating/english"
	"github.com/purport/purport/internal/floating/kb"
)

// context is what the words around a mention say about it. The members of a
// list, as in "on floors 2 and 3", share theirs.
type context struct {
	preposition string // "to", "in", "from" and a few others, or "none"
	before      words  // the noun just before it: "floor 2"
	after       words  // or just after: "second floor"
	possessive  bool
	excepted    bool // it follows a word such as "except"
	compared    bool // it follows "more than", "before" or the like
	comparator  kb.Comparator
}

func (c *context) labels() words { return slices.Concat(c.before, c.after) }

// What stands between two mentions.
const (
	closeGap  = "close"  // no coordinator
	listGap   = "list"   // a coordinator, and no more than a label
	phraseGap = "phrase" // a coordinator and a new noun phrase
	clauseGap = "clause" // a coordinator and a verb
)

func (s *sentence) gap(a, b *mention) string {
	gap := closeGap
	for i := a.end; i < b.start; i++ {
		switch {
		case s.is(i, english.Coordinators+" . -") && (s.tokens[i].Spaced || s.at(i+1).Spaced || s.is(i, ",")):
			if gap == closeGap {
				gap = listGap
			}
		case gap == closeGap:
		case s.verb >= 0 && s.tokens[i].Lemma == s.tokens[s.verb].Lemma:
			return clauseGap
		case s.is(i, english.Determiners+" "+english.Prepositions+" "+english.Universals):
			gap = phraseGap
		}
	}
	return gap
}

func (s *sentence) describeContexts() {
	for number, m := range s.mentions {
		m.number = number
		m.before, m.after = s.label(m.start-1, -1), s.label(m.end, +1)
		m.possessive = s.is(m.end, "'s") || m.kind() == nameSense && isPlural(s.tokens[m.end-1]) && !s.spellsValue(m)
		m.excepted = s.isExcepted(m.start)
		s.findPreposition(m)
	}
	for i := 1; i < len(s.mentions); i++ {
		a, b := s.mentions[i-1], s.mentions[i]
		if family(a.kind()) == placeSense && a.preposition == "to" && english.In(b.preposition, "of in") && s.gap(a, b) == closeGap {
			b.preposition = "to" // "to the top of the shelf" leads to the shelf
		}
		if s.areListed(a, b) {
			if b.preposition == "none" {
				b.preposition = a.preposition
			}
			if len(b.labels()) == 0 {
				b.before = a.before
			}
		}
	}
	for i := len(s.mentions) - 1; i > 0; i-- {
		if a, b := s.mentions[i-1], s.mentions[i]; s.areListed(a, b) && len(a.after) == 0 {
			a.after, a.possessive = b.after, a.possessive || b.possessive
		}
	}
}

func (s *sentence) spellsValue(m *mention) bool {
	return spelling(english.Tokenize(s.First(m.senses[0].values).Text)) == spelling(s.tokens[m.start:m.end])
}

// family groups the kinds of senses that can form one list.
func family(kind string) string {
	switch kind {
	case looseSense:
		return nameSense
	case numeralSense:
		return cardinalSense
	case ordinalSense:
		return placeSense
	}
	return kind
}

func (s *sentence) areListed(a, b *mention) bool {
	gap := s.gap(a, b)
	return family(a.kind()) == family(b.kind()) && (gap == listGap || gap == phraseGap)
}

// label returns the noun that a mention touches on one side, if any.
func (s *sentence) label(i, step int) words {
	for isQuote(s.at(i)) || s.is(i, "- $ # 's") || step < 0 && s.is(i, namingWords+" of is") {
		i += step
	}
	if !s.isFree(i) || i == s.verb {
		return nil
	}
	if s.isFree(i+step) && i+step != s.verb {
		return words{s.tokens[i].Lemma, s.tokens[i+step].Lemma}
	}
	return words{s.tokens[i].Lemma}
}

func (s *sentence) isExcepted(start int) bool {
	for i := start - 1; i > 0; i-- {
		if s.is(i, english.Exceptions) && (!s.is(i, "other") || s.is(i+1, "than")) || s.is(i, "leave keep") && s.is(i-1, english.Coordinators) {
			return true
		}
	}
	return false
}

// findPreposition looks back over the words of the mention's noun phrase.
func (s *sentence) findPreposition(m *mention) {
	m.preposition = "none"
	i := m.start - 1
	for ; i > m.start-7 && i > 0 && i != s.verb && !s.is(i, english.Prepositions+" than least most"); i-- {
		if s.owner[i] != nil || s.is(i, english.Coordinators+" "+english.Exceptions) {
			return
		}
	}
	switch word := s.at(i).Text; {
	case s.is(i, "than"):
		if degrees, _ := english.Degrees(s.at(i - 1).Text); len(degrees) > 0 {
			m.compare(degrees[0].More, kb.Greater, kb.Less)
		}
	case s.is(i, "least most") && s.is(i-1, "at"):
		m.compare(word == "least", kb.AtLeast, kb.AtMost)
	case s.is(i, "after over above before under below"):
		m.compare(s.is(i, "after over above"), kb.Greater, kb.Less)
	case s.isParticle(i):
	case s.is(i, "to into onto as"):
		m.preposition = "to"
	case s.is(i, "in on at inside within"):
		m.preposition = "in"
	case s.is(i, "from of for with by"):
		m.preposition = word
	}
}

func (c *context) compare(upwards bool, up, down kb.Comparator) {
	c.preposition, c.compared, c.comparator = "than", true, down
	if upwards {
		c.comparator = up
	}
}
