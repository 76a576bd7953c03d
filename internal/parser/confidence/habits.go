package confidence

import (
	"maps"
	"slices"

	"github.com/purport/purport/internal/language/vocab"
)

// Habits is what a training set's sentences and forms are like.
type Habits struct {
	// Vocabulary is the number of word ids. Any beyond them were taught later.
	Vocabulary int `json:"vocabulary"`
	// Seen holds the pairs of words, the surroundings in which names are usual, and
	// the bags of symbols that make more than one form.
	Seen filter `json:"seen"`
	// These are the shares of words, of pairs of known words and of forms that a
	// new example can be expected to bring, found by leaving out each in turn.
	UnknownWords float64 `json:"unknown_words"`
	NewPairs     float64 `json:"new_pairs"`
	NewForms     float64 `json:"new_forms"`
}

// Learn returns the model of a training set. Equal forms must have equal shapes.
func Learn(parses []Parse, vocabulary int) *Model {
	words, pairs, forms := map[int32]int{}, map[key]int{}, map[key]int{}
	for _, p := range parses {
		forms[wholeForm.with(p.Shape...)]++
		for i := range len(p.Words) + 1 {
			pairs[p.pair(i)]++
			words[p.id(i)]++
		}
	}
	var sum novelty
	newForms := 0
	for _, p := range parses {
		p.Words = slices.Clone(p.Words)
		for i, w := range p.Words {
			if words[w.ID] == 1 {
				p.Words[i].ID = vocab.Unknown
			}
		}
		sum.add(p, vocabulary, func(k key) bool { return pairs[k] > 1 })
		if forms[wholeForm.with(p.Shape...)] == 1 {
			newForms++
		}
	}
	// Half a sighting is added, so that nothing is impossible.
	share := func(count, of int) float64 { return (float64(count) + 0.5) / float64(of+1) }
	return &Model{Weights: SharedWeights(), Habits: Habits{
		Vocabulary: vocabulary, Seen: newFilter(slices.Concat(slices.Collect(maps.Keys(pairs)), placesOfNames(parses), rivalBags(parses))),
		UnknownWords: share(sum.unknownWords, sum.words), NewPairs: share(sum.newPairs, sum.pairs), NewForms: share(newForms, len(parses)),
	}}
}

// placesOfNames returns the surroundings that hold a name at least one time in three.
func placesOfNames(parses []Parse) (places []key) {
	names, all := map[key]int{}, map[key]int{}
	for _, p := range parses {
		for first, last := range p.phrases(func(w Word) bool { return w.Role == Quoted }) {
			for _, k := range p.surroundings(first, last) {
				if all[k]++; p.Words[first].Role == Name || p.Words[first].Role == Quoted {
					names[k]++
				}
			}
		}
	}
	for k, count := range names {
		if 3*count >= all[k] {
			places = append(places, k)
		}
	}
	return places
}

// rivalBags returns the bags of symbols whose commonest order has under four fifths
// of their examples.
func rivalBags(parses []Parse) (bags []key) {
	forms, all, commonest := map[key]int{}, map[key]int{}, map[key]int{}
	for _, p := range parses {
		form, bag := wholeForm.with(p.Shape...), p.bag()
		forms[form]++
		all[bag]++
		commonest[bag] = max(commonest[bag], forms[form])
	}
	for bag, count := range all {
		if 5*commonest[bag] < 4*count {
			bags = append(bags, bag)
		}
	}
	return bags
}
