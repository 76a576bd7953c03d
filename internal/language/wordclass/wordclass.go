// Package wordclass knows the closed classes of English. It forbids nothing: a class only
// says what kind of change a word makes, where a model's examples do not explain it.
package wordclass

import (
	"strings"
	"sync"
)

// A Class is a word's part in a sentence.
type Class uint8

// The classes. All words of other languages are Content.
const (
	Content   Class = iota
	Light           // an article or the like, which changes nothing
	Negation        // reverses what follows
	Exception       // takes something out of it
	Undoing         // a verb that takes back what follows
	Condition       // makes it depend on something else
	Relation        // a preposition
	// These make a question of a sentence that they open.
	Asking // a question word
	Past   // an auxiliary of the past
	Modal  // of what is possible or wise
	Present
	// Subject makes a statement of a sentence that it opens.
	Subject
)

var classes = sync.OnceValue(func() map[string]Class {
	all := map[string]Class{}
	for class, words := range map[Class]string{
		Light: "a an my our your some any me us also too there here very really",
		Negation: `not no never nor neither none nothing nobody cannot dont doesnt didnt isnt arent wasnt werent cant couldnt
			wont wouldnt shouldnt mustnt neednt havent hasnt aint`,
		Exception: "except excluding besides but apart without instead rather",
		Undoing:   "cancel stop quit undo delete remove forget skip avoid disable deactivate",
		Condition: "if unless until till til when whenever while once provided",
		Relation:  "to at in on of for by from with after before within over under above below around about between into during since",
		Asking:    "what what's whats which where where's who who's whose why how how's",
		Past:      "did was were had has have",
		Modal:     "can could should shall may might must will would",
		Present:   "is are am do does",
		Subject:   "i i'm i've i'd i'll we we've we're he she they you you've you're it it's the that this someone somebody",
	} {
		for word := range strings.FieldsSeq(words) {
			all[word] = class
		}
	}
	return all
})

// Of returns the class of a normalised word.
func Of(word string) Class {
	if strings.HasSuffix(word, "n't") {
		return Negation
	}
	return classes()[word]
}
