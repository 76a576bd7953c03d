package phrasal

import (
	"slices"
	"strings"

	"github.com/purport/purport/floating/world"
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
	degrees     []english.Degree // the meanings of the adjective in "cheaper than"
	temporal    bool             // the comparison is one of time
	negated     bool             // it is the first after a word such as "except", or listed with that
	unit        english.Unit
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
		m.possessive = s.is(m.end, "'s") || m.kind() == nameSense && isPlural(s.tokens[m.end-1]) && !s.spellsValue(m) && s.isFree(m.end) && !s.is(m.end, particles)
		m.excepted = s.exceptionBefore(m.start) >= 0
		m.negated = m.excepted && !anyWithin(s.exceptionBefore(m.start), m.start, func(i int) bool { return s.owner[i] != nil })
		m.unit = s.unitOf(m)
		s.findPreposition(m)
		s.findOpenEnd(m)
	}
	for i := 1; i < len(s.mentions); i++ {
		a, b := s.mentions[i-1], s.mentions[i]
		if family(a.kind()) == placeSense && a.preposition == "to" && english.In(b.preposition, "of in") && s.gap(a, b) == closeGap {
			b.preposition = "to" // "to the top of the shelf" leads to the shelf
		}
		if s.areListed(a, b) {
			b.negated = b.negated || a.negated && b.excepted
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

// spellsValue reports whether the last word of a mention is written so in the value.
func (s *sentence) spellsValue(m *mention) bool {
	return strings.Contains(spelling(english.Tokenize(s.First(m.senses[0].values).Text)), english.Letters(s.tokens[m.end-1].Text))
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
	for isQuote(s.at(i)) || s.is(i, "- $ € £ # 's") || step < 0 && s.is(i, namingWords+" of is") {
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

// exceptionBefore returns the place of the word, such as "except", in whose reach
// a token is, or -1.
func (s *sentence) exceptionBefore(start int) int {
	for i := start - 1; i >= 0 && i != s.verb; i-- {
		if s.marksException(i) {
			return i
		}
	}
	return -1
}

func (s *sentence) marksException(i int) bool {
	if s.owner[i] != nil || s.idle[i] != 0 || s.is(i+1, "more less fewer") {
		return false
	}
	return i > 0 && s.is(i, english.Exceptions+" don't never hasn't haven't wasn't weren't") && (!s.is(i, "other") || s.is(i+1, "than")) ||
		s.is(i, "rather") || s.is(i, "of") && s.is(i-1, "instead") || s.keeps(i)
}

func (s *sentence) unitOf(m *mention) english.Unit {
	if sn := m.senses[len(m.senses)-1]; family(m.kind()) != cardinalSense || sn.unit.Scale != "" {
		return sn.unit
	}
	if s.is(m.start-1, "$ € £") {
		return english.UnitOf(s.at(m.start - 1).Text)
	}
	next := s.skip(m.end, "- more extra fewer square")
	if s.is(next, "per") && s.is(next+1, "cent") {
		return english.UnitOf("%")
	}
	return english.UnitOf(s.at(next).Lemma)
}

// findOpenEnd reads "5 or more", "4 stars and up" and "10+".
func (s *sentence) findOpenEnd(m *mention) {
	if end := s.openEnd(m); end > 0 {
		m.compare(!s.is(end, "less fewer lower under below earlier younger cheaper shorter smaller before"), kb.AtLeast, kb.AtMost)
		m.degrees, _ = english.Degrees(s.at(end).Text)
	}
}

// openEnd returns the place of the last word of "or more" after a mention, or 0.
func (s *sentence) openEnd(m *mention) int {
	i := m.end
	if s.isFree(i) || s.is(i, "%") {
		i++
	}
	switch degrees, graded := english.Degrees(s.at(i + 1).Text); {
	case family(m.kind()) != cardinalSense && m.kind() != timeSense:
	case s.is(m.end, "+"):
		return m.end
	case s.is(i, "or and") && s.kind(i+1) == "" && family(s.kind(s.skip(i+2, "than $"))) != cardinalSense &&
		(graded && len(degrees) > 0 || s.is(i+1, "up over above under below after before")):
		return i + 1
	}
	return 0
}

// findPreposition looks back over the words of the mention's noun phrase.
func (s *sentence) findPreposition(m *mention) {
	m.preposition = "none"
	i := m.start - 1
	for ; i > m.start-7 && i > 0 && i != s.verb && !s.is(i, english.Prepositions+" than least most since until till exceeding"); i-- {
		if s.owner[i] != nil || s.is(i, english.Coordinators+" "+english.Exceptions) {
			return
		}
	}
	switch word := s.at(i).Text; {
	case s.isInPhrase(i):
		m.preposition = "to"
	case s.is(i, "than"):
		s.readComparative(m, i)
	case s.is(i, "least most") && s.is(i-1, "at"):
		m.compare(word == "least", kb.AtLeast, kb.AtMost)
	case s.is(i, "since until till"):
		m.compare(word == "since", kb.AtLeast, kb.AtMost)
		m.temporal = true
	case s.is(i, "after over above exceeding before under below") && (!s.is(i, "over") || !s.is(i+1, "to")):
		m.compare(s.is(i, "after over above exceeding"), kb.Greater, kb.Less)
		m.temporal = s.is(i, "after before")
	case s.isParticle(i):
	case s.is(i, "to into onto as"):
		m.preposition = "to"
	case s.is(i, "in on at inside within"):
		m.preposition = "in"
	case s.is(i, "of") && s.is(i-1, "out off"):
		m.preposition = "from"
	case s.is(i, "from of for with by"):
		m.preposition = word
	}
	if m.compared && len(m.before) == 0 { // "rated above 4", "a price of more than 4"
		for s.is(i, english.Prepositions+" than least most more less fewer no since until exceeding") || len(m.degrees) > 0 && s.is(i+1, "than") {
			i--
		}
		m.before = s.label(i, -1)
	}
}

// isInPhrase reports whether a method's phrase ends with token i and the one before, as "look after" does.
func (s *sentence) isInPhrase(i int) bool {
	said := s.at(i-1).Text + " " + s.at(i).Text
	return s.is(i, "after at with") && slices.ContainsFunc(s.App.Methods, func(m world.Method) bool { return slices.Contains(m.Phrases, said) })
}

// readComparative reads the words before "than": "cheaper", "less expensive", "no more pages".
func (s *sentence) readComparative(m *mention, than int) {
	start := than - 1
	degrees, _ := english.Degrees(s.at(start).Text)
	if s.is(than-2, "more less fewer") {
		start--
		if degrees = slices.Clone(degrees); len(degrees) == 0 {
			degrees = []english.Degree{{More: true}}
		}
		for i := range degrees {
			degrees[i].More = degrees[i].More == s.is(start, "more")
		}
	}
	if len(degrees) == 0 {
		return
	}
	m.degrees = degrees
	if m.compare(degrees[0].More, kb.Greater, kb.Less); s.is(start-1, "no not") {
		m.compare(degrees[0].More, kb.AtMost, kb.AtLeast)
	}
}

func (c *context) compare(upwards bool, up, down kb.Comparator) {
	c.preposition, c.compared, c.comparator = "than", true, down
	if upwards {
		c.comparator = up
	}
}
