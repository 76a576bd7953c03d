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
	nameSense     = "name"     // a string of the state
	looseSense    = "loose"    // the same, misspelt or in part
	constantSense = "constant" // of an enumeration
	flagSense     = "flag"     // the name of a boolean property: "muted"
	truthSense    = "truth"    // "true", "no"
	numeralSense  = "numeral"  // "3"
	cardinalSense = "cardinal" // "three"
	ordinalSense  = "ordinal"  // "third"
	timeSense     = "time"     // a clock time, weekday or date
	placeSense    = "place"    // "last", "top two", "second from the bottom"
	degreeSense   = "degree"   // "largest", "two cheapest"
	textSense     = "text"     // a new string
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
	property string  // of a flag
	ranks    kb.Ranks
	scale    string // of a degree
}

func (m *mention) kind() string { return m.senses[0].kind }

// findMentions keeps the longest spans that do not overlap.
func (s *sentence) findMentions() {
	names := s.indexNames()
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
		for _, read := range [...]func(int) (int, []sense){s.readTime, s.readRanks, s.readNumber, s.readFlag, s.readQuoted} {
			length, senses := read(start)
			add(length, senses...)
		}
	}
	slices.SortStableFunc(found, func(a, b *mention) int { return cmp.Compare(b.end-b.start, a.end-a.start) })
	for _, m := range found {
		s.claim(m)
	}
	for i := range s.tokens {
		if s.isFree(i) && !s.vocabulary.has(s.tokens[i].Lemma) && i > 0 {
			s.claim(&mention{start: i, end: i + 1, senses: s.looseSenses(names, s.tokens[i])})
		}
	}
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

// readFlag reads "locked" and "unlocked" for a boolean property isLocked.
func (s *sentence) readFlag(i int) (int, []sense) {
	var senses []sense
	token := s.tokens[i]
	for _, r := range s.Relations {
		name := s.propertyWords[r.Property]
		if r.Range != world.Bool || len(name) == 0 || i == 0 || token.Text == token.Lemma && !strings.HasSuffix(strings.ToLower(r.Property), strings.TrimPrefix(token.Text, "un")) {
			continue
		}
		if last := name[len(name)-1]; token.Lemma == last && (token.Part == english.Content || s.isParticle(i)) || token.Lemma == "un"+last {
			flag := s.constant(flagSense, truth(token.Lemma == last))
			flag.property = r.Property
			senses = append(senses, flag)
		}
	}
	if s.takes(world.Bool) && (s.is(i, "true false yes no enable disable") || s.is(i, "on off") && s.isParticle(i)) {
		senses = append(senses, s.constant(truthSense, truth(s.is(i, "true yes enable on"))))
	}
	return 1, senses
}
