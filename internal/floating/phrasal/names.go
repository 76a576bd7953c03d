package phrasal

import (
	"slices"
	"strings"

	"github.com/purport/purport/floating/world"
	"github.com/purport/purport/internal/floating/english"
	"github.com/purport/purport/internal/floating/kb"
)

// longestName is the most tokens that can name one string.
const longestName = 12

// name is a string of the state or a constant of an enumeration.
type name struct {
	node   kb.Node
	tokens []english.Token
	key    string
}

type nameIndex struct {
	all   []name
	byKey map[string][]name
}

// nameKey ignores inflection, punctuation and inner articles, so that "fix the
// engine" is "fixing engine".
func nameKey(tokens []english.Token) string {
	var key strings.Builder
	for i, token := range tokens {
		if i == 0 || i == len(tokens)-1 || !english.In(token.Text, "a an the") {
			key.WriteString(english.Letters(token.Lemma))
		}
	}
	return key.String()
}

func (s *sentence) indexNames() nameIndex {
	index := nameIndex{byKey: map[string][]name{}}
	for _, node := range s.Names() {
		split := english.Identifier
		if node.Sort == world.String {
			split = english.Tokenize
		}
		tokens := split(node.Text)
		if n := (name{node, tokens, nameKey(tokens)}); n.key != "" {
			index.all, index.byKey[n.key] = append(index.all, n), append(index.byKey[n.key], n)
		}
	}
	return index
}

func spelling(tokens []english.Token) string {
	return english.Letters(strings.ToLower(english.Join(tokens)))
}

// nameSenses finds the names that tokens[start:end] spell, or else inflect.
func (s *sentence) nameSenses(index nameIndex, start, end int) []sense {
	span := s.tokens[start:end]
	if span[0].Part == english.Punctuation || span[len(span)-1].Part == english.Punctuation {
		return nil
	}
	names := index.byKey[nameKey(span)]
	if len(names) == 0 || len(span) == 1 && s.is(start, particles) && !s.isParticle(start) {
		return nil
	}
	exact := slices.DeleteFunc(slices.Clone(names), func(n name) bool { return spelling(n.tokens) != spelling(span) })
	if len(exact) > 0 {
		names = exact
	} else if len(span) == 1 && span[0].Text == span[0].Lemma && s.vocabulary.has(span[0].Lemma) {
		return nil // "lock" is the verb, not the constant LOCKED
	}
	return s.sensesOf(names, nameSense)
}

// looseSenses finds the names that a word misspells, or else is part of.
func (s *sentence) looseSenses(index nameIndex, token english.Token) []sense {
	var misspelt, containing []name
	for _, n := range index.all {
		if len(token.Text) > 4 && !english.IsNumeral(token) && english.OneTypoApart(token.Text, spelling(n.tokens)) {
			misspelt = append(misspelt, n)
		}
		if len(token.Text) > 2 && slices.ContainsFunc(n.tokens, func(part english.Token) bool { return part.Lemma == token.Lemma }) {
			containing = append(containing, n)
		}
	}
	if len(containing) > 0 {
		return s.sensesOf(containing, looseSense)
	}
	return s.sensesOf(misspelt, looseSense)
}

// sensesOf returns a sense for each constant, and one for all the strings.
func (s *sentence) sensesOf(names []name, stringKind string) []sense {
	var senses []sense
	texts := sense{kind: stringKind}
	for _, n := range names {
		if n.node.Sort != world.String {
			senses = append(senses, s.constant(constantSense, n.node))
		} else {
			texts.values = s.Union(texts.values, s.Constant(n.node))
		}
	}
	if texts.values != kb.Empty {
		senses = append(senses, texts)
	}
	return senses
}

func (s *sentence) text(start, end int) sense {
	return s.constant(textSense, kb.Node{Sort: world.String, Text: english.Join(s.tokens[start:end])})
}

// readQuoted reads what stands between quotes, if a method takes a string.
func (s *sentence) readQuoted(i int) (int, []sense) {
	if open := s.at(i - 1); !isQuote(open) || !open.Spaced || !s.takes(world.String) {
		return 0, nil
	}
	length := slices.IndexFunc(s.tokens[i:], func(t english.Token) bool { return t.Text == s.tokens[i-1].Text })
	if length < 1 {
		return 0, nil
	}
	return length, []sense{s.text(i, i+length)}
}

// namingWords introduce a string.
const namingWords = "called named titled labeled labelled marked saying :"

// findTexts takes each run of unknown words as a string that a method might
// be given.
func (s *sentence) findTexts() {
	isLoose := func(i int) bool { return i < len(s.tokens) && s.owner[i] != nil && s.owner[i].kind() == looseSense }
	isUnknown := func(i int) bool {
		return isLoose(i) || s.isFree(i) && i != s.verb && !s.vocabulary.has(s.tokens[i].Lemma) && !s.is(i, namingWords)
	}
	for start := 0; start < len(s.tokens) && s.takes(world.String); start++ {
		end := start
		for next := start; isUnknown(next) || next > start && s.is(next, "a an the my 's -"); next++ {
			if isUnknown(next) {
				end = next + 1
			}
		}
		if end == start {
			continue
		}
		if end > start+1 { // parts of names give way to a longer text
			s.mentions = slices.DeleteFunc(s.mentions, func(m *mention) bool { return m.start >= start && m.end <= end })
			clear(s.owner[start:end])
		}
		s.claim(&mention{start: start, end: end, senses: []sense{s.text(start, end)}})
		start = end
	}
}
