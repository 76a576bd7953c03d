package phrasal

import (
	"maps"
	"slices"

	"github.com/purport/purport/floating/world"
	"github.com/purport/purport/internal/floating/english"
)

// description holds the lemmas in the names of an application.
type description struct {
	methodWords   []words
	methodPhrases [][]words // each method's name, then its phrases
	typeWords     map[world.Type]words
	propertyWords map[string]words
	wholeWords    words // for the application itself and the root's lists
	vocabulary    words // all but wholeWords
}

type words []string

func (w words) has(lemma string) bool { return slices.Contains(w, lemma) }

func (w words) meets(other words) bool { return slices.ContainsFunc(w, other.has) }

func (w words) within(list string) bool {
	return slices.ContainsFunc(w, func(word string) bool { return english.In(word, list) })
}

func (w words) without(other words) words { return slices.DeleteFunc(slices.Clone(w), other.has) }

// particles complete a verb, as in "turn on".
const particles = "on off up down in out over back away"

// lemmas keeps the words that carry meaning in a name.
func lemmas(tokens []english.Token) words {
	var kept words
	for i, token := range english.Regularize(tokens) {
		isParticle := english.In(token.Text, particles) && (i == len(tokens)-1 || i == 1)
		if token.Part != english.Punctuation && (token.Part != english.Function || isParticle) {
			kept = append(kept, token.Lemma)
		}
	}
	return kept
}

func nameWords(identifier string) words { return lemmas(english.Identifier(identifier)) }

func describe(app *world.Application) description {
	d := description{typeWords: map[world.Type]words{}, propertyWords: map[string]words{}, wholeWords: nameWords(app.Name)}
	for _, method := range app.Methods {
		phrases := []words{nameWords(method.Name)}
		for _, phrase := range method.Phrases {
			phrases = append(phrases, lemmas(english.Tokenize(phrase)))
		}
		all := slices.Concat(phrases...)
		d.methodPhrases = append(d.methodPhrases, slices.DeleteFunc(phrases, func(w words) bool { return len(w) == 0 }))
		d.methodWords, d.vocabulary = append(d.methodWords, all), append(d.vocabulary, all...)
	}
	for _, t := range slices.Sorted(maps.Keys(app.Entities)) {
		d.typeWords[t] = nameWords(string(t))
		d.vocabulary = append(d.vocabulary, d.typeWords[t]...)
		for _, property := range slices.Sorted(maps.Keys(app.Entities[t])) {
			d.propertyWords[property] = propertyWords(property)
			d.vocabulary = append(d.vocabulary, d.propertyWords[property]...)
		}
	}
	for property := range app.Root {
		d.propertyWords[property] = propertyWords(property)
		d.wholeWords = append(d.wholeWords, d.propertyWords[property]...)
	}
	return d
}

// propertyWords drops the "in" of "sizeInBytes", and keeps that of "checkedIn".
func propertyWords(property string) words {
	name := nameWords(property)
	if len(name) > 2 && english.In(name[1], particles) {
		return slices.Delete(name, 1, 2)
	}
	return name
}

func (d *description) isTypeWord(lemma string) bool {
	for _, name := range d.typeWords {
		if name.has(lemma) {
			return true
		}
	}
	return false
}

// identifiers are the nouns of properties that tell one entity from another.
const identifiers = "name title label id code number no subject reference description text summary"

// identifies reports whether a property is the name of its entity, unlike "ownerName".
func (d *description) identifies(owner world.Type, property string) bool {
	name := d.propertyWords[property].without(d.typeWords[owner])
	return len(name) == 1 && name.within(identifiers) || len(name) == 2 && name[1] == "name" && name.within("first last full display")
}
