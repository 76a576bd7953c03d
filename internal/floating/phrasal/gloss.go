package phrasal

import (
	"maps"
	"slices"
	"strings"

	"github.com/purport/purport/floating/world"
	"github.com/purport/purport/internal/floating/english"
	"github.com/purport/purport/internal/floating/kb"
)

// The cosines from which a word stands for one of the application's. Values
// need the most, as those of one property are all alike: "red" and "blue".
const (
	nearWord  = 0.6
	nearValue = 0.78
	nearScale = 0.4
	// nearKind is enough for a type where there is no other, or after the name of
	// an entity.
	nearKind = 0.45
	// nearHead is enough for a noun after a category, as in "travel claims".
	nearHead = 0.25
	// nearDecoy is where a noun is too like a value to be a word for its type.
	nearDecoy = 0.5
	// clearLead is how far the nearest must be ahead of the next.
	clearLead = 0.04
	// maxEmbeddedNames bounds the first parse's work on a large state.
	maxEmbeddedNames = 256
)

// gloss gives each unknown word the lemma of the application's that it stands
// for, by the thesaurus or else by the encoder.
func (s *sentence) gloss(names nameIndex) {
	s.guessed, s.akin = make([]bool, len(s.tokens)), make([]map[world.Type]float32, len(s.tokens))
	for i := range s.tokens {
		if !s.isStrange(i) || s.isProper(i) || english.UnitOf(s.tokens[i].Lemma).Scale != "" || s.glossConstant(i, names) || i != s.verb && (s.glossNoun(i) || s.glossTypo(i)) || s.Embed == nil {
			continue
		}
		if (i != s.verb || !s.glossVerb()) && (len(s.classes[i]) == 0 || (s.kind(i-1) != "" || s.is(i-1, "'s")) && i != s.verb) && !s.glossValue(i, names) {
			s.glossName(i)
		}
	}
	if s.Embed != nil {
		s.glossScales()
	}
}

// isStrange reports whether token i is a content word that means nothing here.
func (s *sentence) isStrange(i int) bool {
	token := s.tokens[i]
	degrees, graded := english.Degrees(token.Text)
	return s.isFree(i) && !s.vocabulary.has(token.Lemma) && !s.wholeWords.has(token.Lemma) && (!s.namesAny(i) || i != s.verb && s.glossable(i)) &&
		!s.isPlain(i) && !english.In(token.Lemma, english.Light) && (len(degrees) == 0 || !graded && !s.is(i+1, "than"))
}

// isAlike reports whether the thesaurus has a noun as another word for one of some.
func isAlike(lemma string, nouns words) bool {
	return slices.ContainsFunc(english.AlikeNouns(lemma), nouns.within)
}

func (s *sentence) glossable(i int) bool { return len(english.AlikeNouns(s.tokens[i].Lemma)) > 0 }

func (s *sentence) glossNoun(i int) bool {
	alike := slices.DeleteFunc(slices.Clone(s.vocabulary), func(word string) bool { return !isAlike(s.tokens[i].Lemma, words{word}) || !s.isNoun(word) })
	if slices.Sort(alike); len(slices.Compact(alike)) != 1 || strings.HasSuffix(s.tokens[i].Text, "ing") {
		return false
	}
	s.tokens[i].Lemma = alike[0]
	return true
}

func (s *sentence) glossTypo(i int) bool {
	token := &s.tokens[i]
	j := slices.IndexFunc(s.vocabulary, func(word string) bool {
		return len(token.Lemma) > 4 && token.Lemma == english.Singular(token.Text) && s.isNoun(word) && word[0] == token.Lemma[0] && english.OneTypoApart(word, token.Lemma)
	})
	if j >= 0 {
		token.Lemma = s.vocabulary[j]
	}
	return j >= 0
}

func (s *sentence) isNoun(lemma string) bool {
	return s.isTypeWord(lemma) || slices.ContainsFunc(slices.Collect(maps.Values(s.propertyWords)), func(name words) bool { return name.has(lemma) })
}

func (s *sentence) relateAgain(i int) {
	for method, own := range s.methodWords {
		if own.has(s.tokens[i].Lemma) {
			s.kin[method][i] = synonym
		}
	}
}

// glossConstant reads "finished" as the constant DONE.
func (s *sentence) glossConstant(i int, names nameIndex) bool {
	classes := slices.DeleteFunc(english.Synonyms(s.verbAt(i)), func(class string) bool { return class == english.Discard })
	alike := slices.DeleteFunc(slices.Clone(names.all), func(n name) bool {
		return n.node.Sort == world.String || !slices.ContainsFunc(classes, lemmas(n.tokens).within)
	})
	if len(alike) == 1 {
		s.claim(&mention{start: i, end: i + 1, senses: s.sensesOf(alike, looseSense)})
	}
	return len(alike) == 1
}

// nearest returns the place of the text that is nearest in meaning to a word,
// or -1 if none is near enough and clearly ahead.
func (s *sentence) nearest(word string, texts []string, least float32) int {
	cosines := s.cosines(word, texts)
	if len(cosines) == 0 {
		return -1
	}
	best := slices.Index(cosines, slices.Max(cosines))
	isRival := func(i int) bool { return texts[i] != texts[best] && cosines[i]+clearLead > cosines[best] }
	if best < 0 || cosines[best] < least || anyWithin(0, len(texts), isRival) || reverses(word, texts[best]) {
		return -1
	}
	return best
}

// cosines returns nil if the encoder fails.
func (s *sentence) cosines(word string, texts []string) (cosines []float32) {
	if len(texts) == 0 {
		return nil
	}
	vectors := s.Embed(append([]string{word}, texts...))
	for i := 1; i < len(vectors); i++ {
		var cosine float32
		for j, x := range vectors[0] {
			cosine += x * vectors[i][j]
		}
		cosines = append(cosines, cosine)
	}
	return cosines
}

// reverses reports whether one text may be the opposite of the other, which an
// embedding finds alike.
func reverses(word, text string) bool {
	isNegative := func(text string) bool { return strings.HasPrefix(text, "un") || strings.HasPrefix(text, "non") }
	head, _, _ := strings.Cut(text, " ")
	return isNegative(word) != isNegative(text) || english.Reverses(word, head)
}

// glossVerb leaves alone the verbs of the thesaurus, which knows their opposites.
func (s *sentence) glossVerb() bool {
	if len(s.classes[s.verb]) > 0 {
		return false
	}
	var texts []string
	var methods []int
	for method, phrases := range s.methodPhrases {
		for _, phrase := range phrases {
			if verb := slices.DeleteFunc(slices.Clone(phrase), s.isTypeWord); len(verb) > 0 && (len(verb) == 1 || english.In(verb[1], particles)) {
				texts, methods = append(texts, strings.Join(verb, " ")), append(methods, method)
			}
		}
	}
	best := s.nearest(strings.TrimSpace(s.tokens[s.verb].Lemma+" "+s.at(s.particle).Text), texts, nearWord)
	for i, text := range texts {
		if best >= 0 && text == texts[best] {
			s.kin[methods[i]][s.verb] = synonym
		}
	}
	return s.namesAny(s.verb)
}

func (s *sentence) glossValue(i int, names nameIndex) bool {
	if len(names.all) > maxEmbeddedNames {
		return false
	}
	texts := make([]string, len(names.all))
	for j, n := range names.all {
		texts[j] = strings.ToLower(english.Join(n.tokens))
	}
	best := s.nearest(english.Singular(s.tokens[i].Text), texts, nearValue)
	if best >= 0 {
		s.claim(&mention{start: i, end: i + 1, senses: s.sensesOf(names.all[best:best+1], looseSense)})
	}
	return best >= 0
}

// glossName reads a word as the name of a type or property, unless it is more like
// a value: a "hamster" is no word for any animal, if there are rabbits.
func (s *sentence) glossName(i int) {
	var nouns, decoys words
	for _, t := range s.Types {
		nouns = append(nouns, s.typeWords[t]...)
	}
	for _, r := range s.Relations {
		if r.Range == world.Bool { // an adjective is as near to its opposite
			decoys = append(decoys, s.propertyWords[r.Property]...)
		} else {
			nouns = append(nouns, s.propertyWords[r.Property]...)
		}
		for _, constant := range s.App.Enums[r.Range] {
			decoys = append(decoys, strings.Join(nameWords(constant), " "))
		}
	}
	lemma := english.Singular(s.tokens[i].Text)
	if best := s.nearest(lemma, slices.Concat(nouns, decoys), nearWord); best >= 0 && best < len(nouns) {
		s.tokens[i].Lemma, s.guessed[i] = nouns[best], true
		s.relateAgain(i)
		return
	}
	var kinds []string
	for _, t := range s.Types {
		name := s.typeWords[t]
		if len(s.Types) == 1 {
			name = slices.Concat(nameWords(s.App.Name).without(name), name)
		}
		kinds = append(kinds, strings.Join(name, " "))
	}
	if i == s.verb || s.isFree(i+1) || slices.ContainsFunc(s.cosines(lemma, decoys), func(cosine float32) bool { return cosine > nearDecoy }) {
		return
	}
	s.akin[i] = map[world.Type]float32{}
	for j, cosine := range s.cosines(lemma, kinds) {
		s.akin[i][s.Types[j]] = cosine
		if name := s.typeWords[s.Types[j]]; len(s.Types) == 1 && len(name) > 0 && cosine >= nearKind {
			s.tokens[i].Lemma, s.guessed[i] = name[len(name)-1], true
		}
	}
}

// glossScales finds the property of "the priciest" where none is named for a price.
func (s *sentence) glossScales() {
	s.scaled = map[string]string{}
	var properties, texts []string
	for _, r := range s.Relations {
		if r.Range == kb.Number && r.Owner != "" {
			properties, texts = append(properties, r.Property), append(texts, strings.Join(s.propertyWords[r.Property], " "))
		}
	}
	for _, token := range s.tokens {
		degrees, _ := english.Degrees(token.Text)
		for _, degree := range degrees {
			named := slices.ContainsFunc(properties, func(property string) bool { return s.onScale(property, degree.Scale) })
			if degree.Scale == "" || degree.Scale == english.Moment || degree.Scale == english.Age || named || s.vocabulary.has(token.Lemma) {
				continue
			}
			if best := s.nearest(english.SenseName(degree.Scale), texts, nearScale); best >= 0 {
				s.scaled[degree.Scale] = properties[best]
			}
		}
	}
}

// onScale reports whether a property measures what a scale does.
func (s *sentence) onScale(property, scale string) bool {
	name := s.propertyWords[property]
	isRate := (scale == english.Price || scale == english.Money) && (strings.HasSuffix(property, "Rate") || property == "rate")
	return name.within(scale) || isRate || property != "" && s.scaled[scale] == property ||
		slices.ContainsFunc(name, func(word string) bool { return scale != "" && english.UnitOf(word).Scale == scale })
}
