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
		tokens := english.Regularize(split(node.Text))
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
	isWord := !slices.ContainsFunc(span, func(t english.Token) bool {
		return t.Part != english.Function || t.Raw != t.Text && (start > 0 || s.is(end, "'s is has needs"))
	})
	if isWord && !s.is(start, particles) || len(names) == 0 || len(span) == 1 && s.is(start, particles) && !s.isParticle(start) {
		return nil
	}
	if start == 0 && end == 1 && names[0].node.Sort != world.String && slices.ContainsFunc(s.methodWords, func(w words) bool { return len(w) > 0 && w[0] == span[0].Lemma }) {
		return nil // "open" is the verb of openDoor, not the constant OPEN
	}
	exact := slices.DeleteFunc(slices.Clone(names), func(n name) bool { return spelling(n.tokens) != spelling(span) })
	switch {
	case len(exact) > 0:
		names = exact
	case len(span) == 1 && (span[0].Text == span[0].Lemma && s.vocabulary.has(span[0].Lemma) || !isPlural(span[0]) && s.isNoun(span[0].Lemma)):
		return nil // "lock" is the verb, not the constant LOCKED
	case len(span) == 1 && differInKind(span[0], names[0].tokens[0]):
		return nil
	}
	return s.sensesOf(names, nameSense)
}

// findLooseNames finds the names that words misspell, or else are part of.
func (s *sentence) findLooseNames(index nameIndex) {
	for i, token := range s.tokens {
		// The 42 of "INV-0042", and a name that is also part of another type's.
		if m := s.owner[i]; m != nil && m.end == m.start+1 && (m.kind() == nameSense || m.kind() == numeralSense && !s.is(i-1, "to by than $ € £ over under")) {
			s.claim(&mention{start: i, end: i + 1, senses: s.sensesOf(slices.DeleteFunc(containing(index.all, token), isConstant), looseSense)})
		}
		if !s.isFree(i) || s.is(i, particles) && !s.is(i-1, english.Determiners) || s.vocabulary.has(token.Lemma) || s.isPlain(i) && !s.isProper(i) || i == 0 && (s.opensRequest(i) || s.is(1, english.Determiners)) || len(token.Text) < 3 && !s.isProper(i) {
			continue
		}
		names, start, end := containing(index.all, token), i, i+1
		// Further words narrow it down, even those that have another meaning.
		for next := s.skip(end, "- 's"); len(names) > 0 && s.isSpare(next) && len(containing(names, s.tokens[next])) > 0; next = s.skip(end, "- 's") {
			names, end = containing(names, s.tokens[next]), next+1
		}
		if before := i - 1; before > 0 && (s.isFree(before) || english.In(s.kind(before), "degree place constant flag") && s.owner[before].start == before) && len(containing(names, s.tokens[before])) > 0 && !s.isTypeWord(s.tokens[before].Lemma) {
			names, start = containing(names, s.tokens[before]), before
		}
		if len(names) == 0 && len(token.Text) > 4 && !english.IsNumeral(token) && len(english.Synonyms(token.Lemma)) == 0 {
			names = slices.DeleteFunc(slices.Clone(index.all), func(n name) bool { return !misspells(token, n) })
		}
		if len(names) > 0 {
			s.release(start, end)
			s.claim(&mention{start: start, end: end, senses: s.sensesOf(names, looseSense)})
		}
	}
}

// isSpare reports whether token i could be the rest of a name.
func (s *sentence) isSpare(i int) bool {
	return s.isFree(i) && !s.isTypeWord(s.tokens[i].Lemma) || s.kind(i) == numeralSense && s.owner[i].end == i+1
}

func isConstant(n name) bool { return n.node.Sort != world.String }

func containing(names []name, token english.Token) []name {
	var kept []name
	for _, n := range names {
		if len(n.tokens) > 1 && slices.ContainsFunc(n.tokens, func(part english.Token) bool {
			return part.Lemma == token.Lemma && !differInKind(token, part) || english.IsNumeral(part) && strings.TrimLeft(part.Text, "0") == token.Text
		}) {
			kept = append(kept, n)
		}
	}
	return kept
}

// differInKind tells "plans" from "planning".
func differInKind(token, part english.Token) bool {
	return isPlural(token) && strings.HasSuffix(part.Text, "ing") && !strings.HasSuffix(token.Text, "ings")
}

// misspells allows no slip in the first letter, where it makes another word: "Maria" and "Daria".
func misspells(token english.Token, n name) bool {
	near := func(word string) bool {
		return word != "" && word[0] == token.Text[0] && english.OneTypoApart(token.Text, word)
	}
	return near(spelling(n.tokens)) || len(token.Text) > 5 && slices.ContainsFunc(n.tokens, func(part english.Token) bool { return near(part.Text) })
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
	if open := s.at(i - 1); !isQuote(open) || !open.Spaced || !s.takesText() {
		return 0, nil
	}
	length := slices.IndexFunc(s.tokens[i:], func(t english.Token) bool { return t.Text == s.tokens[i-1].Text })
	if length < 1 {
		return 0, nil
	}
	return length, []sense{s.text(i, i+length)}
}

// namingWords introduce a string.
const namingWords = "called named titled entitled labeled labelled marked saying :"

func (s *sentence) takesText() bool { return s.takes(world.String) || s.takes("[]string") }

// findTexts finds the strings that a method might be given: the rest of the
// sentence after words that introduce one, or else each run of unknown words.
func (s *sentence) findTexts() {
	wanted := func(method int) bool {
		return slices.ContainsFunc(s.App.Methods[method].Params, func(t world.Type) bool { return t == world.String || t == "[]string" }) &&
			(s.isNamed(method) || s.Continues)
	}
	if !anyWithin(0, len(s.kin), wanted) {
		return
	}
	end := len(s.tokens)
	for end > 1 && (s.idle[end-1] != 0 || s.is(end-1, ", ! ? .")) {
		end--
	}
	if start := s.textStart(); start > 0 && start < end && !isQuote(s.tokens[start]) {
		if m := s.owner[start]; m == nil || m.start != start || m.end != end {
			s.release(start, end)
		}
		s.claim(&mention{start: start, end: end, senses: []sense{s.text(start, end)}})
	}
	isUnknown := func(i int) bool {
		isStrangeName := func(j int) bool { return s.isFree(j) && s.isProper(j) }
		return s.kind(i) == looseSense && (s.is(s.owner[i].start-1, "to as "+namingWords) || s.isProper(i) && (isStrangeName(s.owner[i].start-1) || isStrangeName(s.owner[i].end))) ||
			s.isFree(i) && i != s.verb && (!s.vocabulary.has(s.tokens[i].Lemma) && !s.isPlain(i) && !s.namesAny(i) || s.isProper(i))
	}
	for start := 0; start < len(s.tokens); start++ {
		end := start
		for next := start; isUnknown(next) || next > start && (s.is(next, "a an the my 's -") || s.kind(next) == numeralSense); next++ {
			if isUnknown(next) || s.kind(next) == numeralSense && next == end {
				end = next + 1
			}
		}
		if end == start {
			continue
		}
		if m := s.owner[start]; m == nil || m.start != start || m.end != end { // parts of names give way to a longer text
			s.release(start, end)
		}
		m := &mention{start: start, end: end, senses: []sense{s.text(start, end)}}
		if s.claim(m); s.owner[start] == m { // it is only a guess, so its words stay free for other uses
			clear(s.owner[start:end])
		}
		start = end
	}
}

// textStart returns the place after "saying", or after the "to" of a renaming, or -1.
func (s *sentence) textStart() int {
	renames := s.is(s.verb, "rename retitle relabel") || anyWithin(0, len(s.tokens), func(i int) bool { return s.isFree(i) && s.is(i, "name title note") })
	for i := s.verb + 1; i < len(s.tokens) && !s.is(i, "and then"); i++ {
		if s.owner[i] == nil && (s.is(i, "saying says reading :") || renames && s.is(i, "to as") && i > 0 && (s.is(s.verb, "rename retitle relabel change set update")) && len(s.mentions) > 0 && s.mentions[0].end <= i) {
			if !s.is(s.verb, "rename") || !s.hasWithin(i, len(s.tokens), "then") && !anyWithin(i, len(s.tokens)-1, func(j int) bool { return s.is(j, "and") && s.opensRequest(j+1) }) {
				return s.skip(i+1, ":")
			}
		}
	}
	return -1
}
