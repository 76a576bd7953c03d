package phrasal

import (
	"cmp"
	"slices"
	"strings"

	"github.com/purport/purport/floating/world"
	"github.com/purport/purport/internal/floating/english"
	"github.com/purport/purport/internal/floating/kb"
)

// maxMentions is the number of bits in a hypothesis's record of those it uses.
const maxMentions = 64

// The kinds of senses.
const (
	nameSense      = "name"      // a string of the state
	looseSense     = "loose"     // the same, misspelt or in part
	constantSense  = "constant"  // of an enumeration
	flagSense      = "flag"      // the name of a boolean property: "muted"
	truthSense     = "truth"     // "true", "no"
	numeralSense   = "numeral"   // "3"
	cardinalSense  = "cardinal"  // "three"
	ordinalSense   = "ordinal"   // "third"
	timeSense      = "time"      // a clock time, weekday or date
	placeSense     = "place"     // "last", "top two", "second from the bottom"
	degreeSense    = "degree"    // "largest", "two cheapest"
	textSense      = "text"      // a new string
	factorSense    = "factor"    // "double", "by half"
	limitSense     = "limit"     // "the maximum"
	absenceSense   = "absence"   // "no owner", "unassigned"
	referenceSense = "reference" // "it", "the others"
)

// mention is a span that can stand for a value or select entities.
type mention struct {
	number     int
	start, end int
	senses     []sense
	fitting    bool // English favours one of its conditions
	context
}

// sense is one thing that a mention can mean.
type sense struct {
	kind     string
	values   kb.Set  // the nodes that it stands for
	node     kb.Node // the same as it is written in a form
	property string  // of a flag or an absence
	ranks    kb.Ranks
	scale    string    // of a degree
	bounds   [2]kb.Set // for comparisons, where values are not one node
	isRange  bool
	unit     english.Unit // where it is part of the mention
	moment                // of a time, as an argument
	update   *update      // of an argument that depends on the subject
}

func (m *mention) kind() string { return m.senses[0].kind }

// findMentions keeps the longest spans that do not overlap.
func (s *sentence) findMentions(names nameIndex) {
	var found []*mention
	for start := range s.tokens {
		add := func(length int, senses ...sense) {
			if length > 0 && len(senses) > 0 {
				found = append(found, &mention{start: start, end: start + length, senses: senses})
			}
		}
		for length := 1; length <= min(longestName, len(s.tokens)-start); length++ {
			add(length, s.nameSenses(names, start, start+length)...)
		}
		for _, read := range [...]func(int) (int, []sense){s.readTime, s.readRanks, s.readNumber, s.readPeriod, s.readFactor, s.readFlag, s.readAbsence, s.readQuoted} {
			length, senses := read(start)
			add(length, senses...)
		}
	}
	found = append(found, s.findTimes()...)
	slices.SortStableFunc(found, func(a, b *mention) int { return cmp.Compare(b.end-b.start, a.end-a.start) })
	for _, m := range found {
		s.claim(m)
	}
}

// release drops the mentions that reach into tokens[start:end].
func (s *sentence) release(start, end int) {
	s.mentions = slices.DeleteFunc(s.mentions, func(m *mention) bool {
		overlaps := m.start < end && m.end > start
		if overlaps {
			for i, owner := range s.owner {
				if owner == m {
					s.owner[i] = nil
				}
			}
		}
		return overlaps
	})
}

// claim adds a mention if its tokens are free, or joins it to one with the
// same span.
func (s *sentence) claim(m *mention) {
	if old := s.owner[m.start]; old != nil && old.start == m.start && old.end == m.end {
		old.senses = append(old.senses, m.senses...)
		return
	}
	taken := slices.ContainsFunc(s.owner[m.start:m.end], func(other *mention) bool { return other != nil })
	if taken || len(m.senses) == 0 || len(s.mentions) == maxMentions {
		return
	}
	for i := m.start; i < m.end; i++ {
		s.owner[i] = m
	}
	place, _ := slices.BinarySearchFunc(s.mentions, m.start, func(other *mention, start int) int { return other.start - start })
	s.mentions = slices.Insert(s.mentions, place, m)
}

func (s *sentence) constant(kind string, node kb.Node) sense {
	return sense{kind: kind, node: node, values: s.Constant(node)}
}

func truth(value bool) kb.Node { return kb.NodeOf(value, world.Bool) }

// takes reports whether any method has a parameter of a type.
func (s *sentence) takes(t world.Type) bool {
	return slices.ContainsFunc(s.App.Methods, func(m world.Method) bool { return slices.Contains(m.Params, t) })
}

// readFlag reads "locked", "unlocked" and "not locked" for a boolean property isLocked.
func (s *sentence) readFlag(start int) (int, []sense) {
	i := start + s.denial(start)
	var senses []sense
	length := 1
	for _, fields := range s.App.Entities {
		for property, t := range fields {
			if t != world.Bool || start == 0 || slices.ContainsFunc(senses, func(sn sense) bool { return sn.property == property }) {
				continue
			}
			if n, value := s.flagAt(i, property); n > 0 {
				flag := s.constant(flagSense, truth(value == (i == start)))
				flag.property, length = property, max(length, i+n-start)
				senses = append(senses, flag)
			}
		}
	}
	slices.SortFunc(senses, func(a, b sense) int { return cmp.Compare(a.property, b.property) })
	if i == start && s.takes(world.Bool) && (s.is(i, "true false yes enable disable enabled disabled") || s.is(i, "no") && s.is(i-1, "to") || s.is(i, "on off") && s.isParticle(i)) {
		senses = append(senses, s.constant(truthSense, truth(s.is(i, "true yes enable enabled on"))))
	}
	return length, senses
}

// denial measures the words at token i that deny an adjective, as those of "do
// not open" do not.
func (s *sentence) denial(i int) int {
	end := i
	switch {
	case s.is(i, "out") && s.is(i+1, "of"), s.is(i, "no") && s.is(i+1, "longer"):
		end += 2
	case s.is(i, "isn't aren't hasn't haven't wasn't weren't"), s.is(i, "not") && s.is(i-1, "is are 's 're has have was were as to"):
		end++
	default:
		return 0
	}
	return s.skip(s.skip(s.skip(end, "yet"), "been"), "in a an") - i
}

// flagAt measures the name of a boolean property at token i, and says whether it is affirmed.
func (s *sentence) flagAt(i int, property string) (length int, value bool) {
	name, token := s.propertyWords[property], s.at(i)
	if len(name) == 0 || token.Part != english.Content && !s.isParticle(i) {
		return 0, false
	}
	if next := s.skip(i+1, "-"); len(name) == 2 && token.Lemma == name[0] && s.at(next).Lemma == name[1] && (token.Text != token.Lemma || !s.opensRequest(i)) {
		return next + 1 - i, true
	}
	last := name[len(name)-1]
	if english.Opposes(token.Text, last) {
		return 1, false
	}
	isVerb := token.Text == token.Lemma && !slices.ContainsFunc(english.Identifier(property), func(t english.Token) bool { return strings.HasSuffix(token.Text, t.Text) && t.Lemma == last })
	if isVerb || s.isTypeWord(token.Lemma) || token.Lemma != last && (len(token.Lemma) < len(last) || !english.Reverses(token.Lemma, last)) {
		return 0, false
	}
	return 1, token.Lemma == last
}

// readAbsence reads "no owner", "without an owner", "out of stock" and "unowned".
func (s *sentence) readAbsence(i int) (int, []sense) {
	noun := s.skip(i+1, "a an any")
	stem, isAdjective := strings.CutPrefix(s.tokens[i].Lemma, "un")
	if isAdjective = isAdjective && len(stem) > 2 && s.tokens[i].Text != s.tokens[i].Lemma; isAdjective {
		noun = i
	} else if s.is(i, "out") && s.is(i+1, "of") {
		noun = i + 2
	} else if !s.is(i, "no without") {
		return 0, nil
	}
	var senses []sense
	for _, r := range s.Relations {
		names := func(word string) bool {
			return word == s.at(noun).Lemma || isAdjective && (strings.HasPrefix(word, stem) || word+"l" == stem)
		}
		if r.Facet == "" && r.Range != world.Bool && (r.Range == kb.Number || !s.is(i, "out")) && slices.ContainsFunc(s.propertyWords[r.Property], names) {
			senses = append(senses, sense{kind: absenceSense, property: r.Property})
		}
	}
	return noun + 1 - i, senses
}
