package phrasal

import (
	"slices"
	"strings"

	"github.com/purport/purport/internal/floating/english"
)

// findVerb takes the first free word that opens a clause.
func (s *sentence) findVerb() int {
	keeping := false
	for i, token := range s.tokens {
		isFiller := english.In(token.Lemma, "need want like just only let") || token.Lemma == "get" && s.is(i+1, "rid")
		if s.keeps(i) || s.endsClause(i) || s.is(i, "and but") {
			keeping = s.keeps(i)
		}
		isFiller = isFiller || s.isTypeWord(token.Lemma) && !s.opensRequest(i)
		if s.isFree(i) && !isFiller && !keeping && !s.followsDeterminer(i) && !s.is(i-1, "'s") {
			return i
		}
	}
	return -1
}

// keeps reports whether token i asks to spare something.
func (s *sentence) keeps(i int) bool {
	return s.is(i, "leave keep spare") && s.owner[i] == nil && !s.vocabulary.has(s.tokens[i].Lemma)
}

func (s *sentence) followsDeterminer(i int) bool {
	return s.is(i-1, english.Determiners) || s.is(i-1, english.Prepositions) && !s.is(i-1, "to")
}

// opensRequest reports whether token i could be the verb of a method.
func (s *sentence) opensRequest(i int) bool {
	lemma := s.at(i).Lemma
	if s.at(i).Part != english.Content || s.isTypeWord(lemma) && !s.is(i+1, english.Determiners) && s.kind(i+1) != nameSense ||
		family(s.kind(i)) == nameSense {
		return false
	}
	return english.In(lemma, english.Light+" throw double halve") || len(english.Synonyms(lemma)) > 0 || slices.ContainsFunc(s.methodPhrases, func(all []words) bool {
		return slices.ContainsFunc(all, func(phrase words) bool { return phrase[0] == lemma })
	})
}

// isParticle tells the "on" of "turn the lamp on" from that of "on the desk":
// it follows the first word of a clause, or no noun phrase follows it.
func (s *sentence) isParticle(i int) bool {
	if !s.is(i, particles) || i == 0 {
		return false
	}
	previous := s.at(i - 1)
	followsVerb := previous.Part == english.Content && !s.followsDeterminer(i-1) && previous.Text == previous.Lemma &&
		(i == 1 && s.owner[0] == nil || s.is(i-2, "please to") || len(english.Senses(previous)) > 0 ||
			slices.ContainsFunc(s.methodWords, func(w words) bool { return len(w) > 0 && w[0] == previous.Lemma }))
	next := s.at(i + 1)
	return followsVerb || s.is(i, "off away") && next.Text != "of" || next.Text == "" || next.Part == english.Punctuation && !isQuote(next) && !s.is(i+1, "$ € £ #") ||
		s.is(i+1, english.Prepositions+" "+english.Coordinators+" "+english.Exceptions+" please now again too thanks") ||
		s.is(i, "up down back") && (next.Part == english.Cardinal || s.is(i+1, "a an $ € £")) || s.completes(previous.Lemma, i)
}

// completes reports whether a method has a verb with token i as its particle.
func (s *sentence) completes(verb string, i int) bool {
	return slices.ContainsFunc(s.methodPhrases, func(all []words) bool {
		return slices.ContainsFunc(all, func(phrase words) bool { return len(phrase) > 1 && phrase[0] == verb && phrase[1] == s.tokens[i].Text })
	})
}

// isMerePreposition reports whether a word that could complete the verb does
// not, as in "on the desk" and "that are on".
func (s *sentence) isMerePreposition(i int) bool {
	return s.is(i, particles) && (!s.isParticle(i) || s.is(i-2, "that which") && s.is(i-1, "is are 's"))
}

// findParticle returns the place of the main verb's particle, or -1.
func (s *sentence) findParticle() int {
	for i := s.verb + 1; s.verb >= 0 && i < len(s.tokens); i++ {
		if s.idle[i] == 0 && (s.is(i, particles) && !s.isMerePreposition(i) || s.is(i, "aside go")) {
			return i
		}
	}
	return -1
}

// verbAt returns the lemma of token i, with its particle if it is the main verb
// and the two have a meaning of their own.
func (s *sentence) verbAt(i int) string {
	lemma := s.at(i).Lemma
	if joined := lemma + "_" + s.at(s.particle).Text; i == s.verb && len(english.Synonyms(joined)) > 0 {
		return joined
	}
	return lemma
}

// verbOf returns the verb of a method's phrase, in the way of verbAt.
func verbOf(phrase words) string {
	for _, word := range phrase[1:] {
		if joined := phrase[0] + "_" + word; len(english.Synonyms(joined)) > 0 {
			return joined
		}
	}
	return phrase[0]
}

// The ways in which a token relates to a method.
const (
	same    = "same"
	synonym = "synonym"
	typo    = "typo"
)

// relate says how each token relates to the words of a method; "" is not at all.
func (s *sentence) relate(method int) []string {
	var verbs words
	for _, phrase := range s.methodPhrases[method] {
		verbs = append(verbs, verbOf(phrase))
		if len(phrase) > 1 && english.In(phrase[0], "mark set flag") {
			verbs = append(verbs, phrase[len(phrase)-1]) // "markDone" is to finish
		}
	}
	if params := s.App.Methods[method].Params; len(params) == 2 && s.isEntity(params[1]) && verbs.within("set change") {
		verbs = append(verbs, "assign")
	}
	if slices.ContainsFunc(s.App.Methods[method].Params, isNumeric) && verbs.within("set change update") && s.verbAt(s.verb) == "take_off" {
		verbs = append(verbs, "take_off") // "take 2 off" removes nothing
	}
	kin := make([]string, len(s.tokens))
	for i := range s.tokens {
		// In "the pets tagged shy", the verb of a method only describes.
		describes := strings.HasSuffix(s.tokens[i].Text, "ed") && s.isTypeWord(s.at(i-1).Lemma) && english.In(s.kind(i+1), "name constant")
		if s.idle[i] == 0 && !s.isMerePreposition(i) && !describes {
			kin[i] = s.kinship(i, s.methodWords[method], verbs)
		}
	}
	if s.particle >= 0 && kin[s.particle] == "" && s.verbAt(s.verb) != s.tokens[s.verb].Lemma && s.sharesClass(s.verb, verbs) {
		kin[s.particle] = synonym
	}
	return kin
}

func (s *sentence) sharesClass(i int, verbs words) bool {
	return slices.ContainsFunc(s.classes[i], verbs.within)
}

func (s *sentence) kinship(i int, own, verbs words) string {
	token := s.tokens[i]
	if m := s.owner[i]; m != nil && m.end > m.start+1 && s.is(i, particles) && (!own.has(s.tokens[m.start].Lemma) || !own.has(s.tokens[m.end-1].Lemma)) {
		return "" // the "out" of "out of order"
	}
	if own.has(token.Lemma) {
		return same
	}
	if s.owner[i] != nil && s.kind(i) != placeSense && s.kind(i) != ordinalSense && s.kind(i) != flagSense && !s.sharesClass(i, verbs) {
		return ""
	}
	if s.sharesClass(i, verbs) || own.has("re"+token.Lemma) && english.In(token.Lemma, "name title label price schedule") ||
		token.Lemma == "rating" && verbs.has("rate") || strings.HasPrefix(token.Lemma, "re") && own.has(token.Lemma[2:]) && s.isQuantity(token.Lemma[2:]) || token.Text == "out" && own.has("off") && !s.vocabulary.has("out") && s.verbAt(s.verb) == s.at(s.verb).Lemma {
		return synonym
	}
	if s.owner[i] == nil && s.speaksOfQuantity(i, own) {
		return synonym
	}
	for _, sense := range english.Senses(token) {
		switch sense {
		case english.Start, english.End: // places matter only to what moves things
			if own.within(sense) && own.within(english.Move) {
				return synonym
			}
		default:
			opposes := english.In(token.Lemma, english.Raise) && verbs.within(english.Lower) && !verbs.within(english.Raise) ||
				english.In(token.Lemma, english.Lower) && verbs.within(english.Raise) && !verbs.within(english.Lower)
			if own.within(sense) && !opposes && s.verbAt(i) == token.Lemma {
				return synonym
			}
		}
	}
	misspells := func(word string) bool { return len(word) > 4 && english.OneTypoApart(word, token.Lemma) }
	if !s.vocabulary.has(token.Lemma) && len(s.classes[i]) == 0 && slices.ContainsFunc(own, misspells) {
		return typo
	}
	return ""
}

// speaksOfQuantity reports whether token i is about what some nouns measure, as
// "cheaper", "$" and "cost" are about a price, and not in order to compare.
func (s *sentence) speaksOfQuantity(i int, nouns words) bool {
	if s.hasWithin(i-3, i+3, "over under above below than between") {
		return false
	}
	measures := func(scale string) bool {
		return nouns.within(scale) || (scale == english.Price || scale == english.Money) && nouns.has("rate")
	}
	token := s.tokens[i]
	degrees, graded := english.Degrees(token.Text)
	scale := english.UnitOf(token.Lemma).Scale
	return graded && slices.ContainsFunc(degrees, func(d english.Degree) bool { return measures(d.Scale) }) ||
		scale != english.Duration && scale != english.Percent && measures(scale) ||
		s.isFree(i) && !s.vocabulary.has(token.Lemma) && isAlike(token.Lemma, nouns) && slices.ContainsFunc(nouns, s.isNoun) ||
		english.In(s.verbAt(i), "mark_down mark_up discount") && measures(english.Price)
}

// namesAny reports whether token i relates to any method.
func (s *sentence) namesAny(i int) bool {
	return slices.ContainsFunc(s.kin, func(kin []string) bool { return kin[i] != "" })
}

// isNamed reports whether any word but a type's relates to a method.
func (s *sentence) isNamed(method int) bool {
	return anyWithin(0, len(s.tokens), func(i int) bool {
		return s.kin[method][i] != "" && s.partOfSentence(i) != "type" && family(s.kind(i)) != nameSense
	})
}

// mendVerb reads "turn of" as "turn off", and "remove the mute from" as "unmute",
// if the application has those words.
func (s *sentence) mendVerb() {
	if s.is(1, "of") && s.vocabulary.has("off") && s.opensRequest(0) {
		s.tokens[1].Text, s.tokens[1].Lemma = "off", "off"
	}
	object := s.skip(1, "the")
	reversed := "un" + s.at(object).Lemma
	if english.In(s.tokens[0].Lemma, english.Remove+" take lift") && s.is(object+1, "from off on") && s.vocabulary.has(reversed) {
		verb := english.Token{Raw: english.Join(s.tokens[:object+2]), Text: reversed, Lemma: reversed, Part: english.Content}
		s.tokens = slices.Concat([]english.Token{verb}, s.tokens[object+2:])
	}
}
