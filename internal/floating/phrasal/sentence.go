package phrasal

import (
	"slices"

	"github.com/purport/purport/floating/world"
	"github.com/purport/purport/internal/floating/english"
	"github.com/purport/purport/internal/floating/kb"
)

// sentence is an instruction as it relates to one application and state.
type sentence struct {
	*kb.Caller
	tokens   []english.Token
	mentions []*mention
	owner    []*mention // of each token, or nil
	verb     int        // the place of the main verb, or -1
	number   string     // see grammaticalNumber

	// The lemmas in the application's description.
	methodWords   []words
	typeWords     map[world.Type]words
	propertyWords map[string]words
	vocabulary    words
}

type words []string

func (w words) has(lemma string) bool { return slices.Contains(w, lemma) }

func (w words) meets(other words) bool { return slices.ContainsFunc(w, other.has) }

func (w words) within(list string) bool {
	return slices.ContainsFunc(w, func(word string) bool { return english.In(word, list) })
}

// particles complete a verb, as in "turn on".
const particles = "on off up down in out over back away"

// lemmas keeps the words that carry meaning in a name.
func lemmas(tokens []english.Token) words {
	var kept words
	for i, token := range tokens {
		if token.Part == english.Function && (i < len(tokens)-1 || !english.In(token.Text, particles)) || token.Part == english.Punctuation {
			continue
		}
		kept = append(kept, token.Lemma)
	}
	return kept
}

func newSentence(tokens []english.Token, caller *kb.Caller) *sentence {
	s := &sentence{
		Caller: caller, tokens: tokens, owner: make([]*mention, len(tokens)),
		typeWords: map[world.Type]words{}, propertyWords: map[string]words{},
	}
	s.readDescription()
	s.findMentions()
	s.verb = s.findVerb()
	s.findTexts()
	s.describeContexts()
	s.number = s.grammaticalNumber()
	return s
}

func (s *sentence) readDescription() {
	for _, method := range s.App.Methods {
		all := lemmas(english.Identifier(method.Name))
		for _, phrase := range method.Phrases {
			all = append(all, lemmas(english.Tokenize(phrase))...)
		}
		s.methodWords, s.vocabulary = append(s.methodWords, all), append(s.vocabulary, all...)
	}
	for t, fields := range s.App.Entities {
		s.typeWords[t] = lemmas(english.Identifier(string(t)))
		s.vocabulary = append(s.vocabulary, s.typeWords[t]...)
		for property := range fields {
			s.propertyWords[property] = lemmas(english.Identifier(property))
			s.vocabulary = append(s.vocabulary, s.propertyWords[property]...)
		}
	}
}

func (s *sentence) at(i int) english.Token { return english.At(s.tokens, i) }

func (s *sentence) is(i int, list string) bool { return english.In(s.at(i).Text, list) }

// has reports whether any token is in a list.
func (s *sentence) has(list string) bool {
	return slices.ContainsFunc(s.tokens, func(t english.Token) bool { return english.In(t.Text, list) })
}

// says reports whether any token has one of some lemmas.
func (s *sentence) says(w words) bool {
	return slices.ContainsFunc(s.tokens, func(t english.Token) bool { return w.has(t.Lemma) })
}

// isFree reports whether token i is a content word outside every mention.
func (s *sentence) isFree(i int) bool { return s.at(i).Part == english.Content && s.owner[i] == nil }

// findVerb takes the first free word that opens a clause.
func (s *sentence) findVerb() int {
	for i, token := range s.tokens {
		isFiller := english.In(token.Lemma, "need want like kindly just now hey go ahead let") ||
			english.In(token.Lemma, "make get") && s.is(i+1, "sure rid") || token.Text == "sure"
		if s.isFree(i) && !isFiller && !s.followsDeterminer(i) {
			return i
		}
	}
	return -1
}

func (s *sentence) followsDeterminer(i int) bool {
	return s.is(i-1, english.Determiners) || s.is(i-1, english.Prepositions) && !s.is(i-1, "to")
}

// isParticle tells the "on" of "turn the lamp on" from that of "on the desk":
// it follows the first word of a clause, or no noun phrase follows it.
func (s *sentence) isParticle(i int) bool {
	if !s.is(i, particles) || i == 0 {
		return false
	}
	previous := s.at(i - 1)
	followsVerb := previous.Part == english.Content && previous.Text == previous.Lemma && !s.followsDeterminer(i-1) &&
		(i == 1 || s.is(i-2, "please to") || len(english.Senses(previous)) > 0 ||
			slices.ContainsFunc(s.methodWords, func(w words) bool { return len(w) > 0 && w[0] == previous.Lemma }))
	next := s.at(i + 1)
	return followsVerb || s.is(i, "off") && next.Text != "of" || next.Text == "" || next.Part == english.Punctuation && !isQuote(next) ||
		s.is(i+1, english.Prepositions+" "+english.Coordinators+" "+english.Exceptions+" please now")
}

// isMerePreposition reports whether a word that could complete the verb does
// not, as in "on the desk" and "that are on".
func (s *sentence) isMerePreposition(i int) bool {
	return s.is(i, particles) && (!s.isParticle(i) || s.is(i-2, "that which") && s.is(i-1, "is are"))
}

func isQuote(token english.Token) bool { return token.Text == `"` || token.Text == "'" }

func isPlural(token english.Token) bool {
	return token.Part == english.Content && english.Singular(token.Text) != token.Text
}
