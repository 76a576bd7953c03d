package confidence

import (
	"iter"
	"math"

	"github.com/purport/purport/internal/language/vocab"
)

// A Parse is a sentence and its form, as the network's ids.
type Parse struct {
	Words []Word
	// Shape is the form without the text that it copies.
	Shape []int32
}

// A Word is a word's id and what the parse made of it.
type Word struct {
	ID   int32
	Role Role
}

// Excused is the id of an unknown word that counts as known, as a taught one does.
const Excused = math.MaxInt32

// A Role is what a parse made of a word.
type Role uint8

// The roles.
const (
	Plain   Role = iota
	Name         // a placeholder that the form uses
	Ignored      // a placeholder that it does not
	Quoted       // copied into the form, as a name or as free text
)

// Unknown reports a word that the network had to guess round.
func (w Word) Unknown() bool { return w.ID == vocab.Unknown && w.Role == Plain }

// id returns the id of word i, or a mark beyond the sentence's ends.
func (p Parse) id(i int) int32 {
	switch {
	case i < 0:
		return vocab.Start
	case i >= len(p.Words):
		return vocab.End
	}
	return p.Words[i].ID
}

// pair is the key of word i with the one before. There is one more than words.
func (p Parse) pair(i int) key { return wordPair.with(p.id(i-1), p.id(i)) }

// bag is the key of the form's symbols in any order.
func (p Parse) bag() (sum key) {
	for _, id := range p.Shape {
		sum += symbolBag.with(id)
	}
	return sum
}

// phrases yields the first and last word of each phrase. Neighbours that both pass
// the test are one phrase, and any other word is one by itself.
func (p Parse) phrases(joins func(Word) bool) iter.Seq2[int, int] {
	return func(yield func(first, last int) bool) {
		for first, last := 0, 0; last < len(p.Words); last++ {
			if last+1 < len(p.Words) && joins(p.Words[last]) && joins(p.Words[last+1]) {
				continue
			}
			if !yield(first, last) {
				return
			}
			first = last + 1
		}
	}
}

// surroundings returns the keys of the two words before, round and after a phrase.
func (p Parse) surroundings(first, last int) [3]key {
	return [...]key{
		nameAfter.with(p.id(first-2), p.id(first-1)),
		nameBetween.with(p.id(first-1), p.id(last+1)),
		nameBefore.with(p.id(last+1), p.id(last+2)),
	}
}
