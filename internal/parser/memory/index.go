package memory

import (
	"math"
	"slices"
	"sync"

	"github.com/purport/purport/internal/engine/kernel"
)

// A likeness is the kernel between keys, exp(γ (cosine − 1)).
type likeness struct {
	gamma float32
	// spelling is that part's share of the cosine. The meaning has the rest.
	spelling float32
}

// An index holds keys as unit vectors, ready to be compared with others. It never changes.
type index struct {
	likeness
	count, first int // of all keys, and of the first block
	width        int // of the meanings
	// passage, if the keys are words with meanings, takes the place of the first block's columns.
	passage *passage
	// blocks has the keys that it was made with, and then any that were added.
	blocks []*block

	features map[uint32]int32
	rarity   []float32 // of each feature
	holders  [][]term  // of each feature, by key of the first block
}

// A block is some keys in a row. Indexes share them.
type block struct {
	meanings  func() kernel.Directions // which a passage's block makes when they are first needed
	packed    kernel.Panels            // the same, as columns
	spellings [][]term                 // of each key, by feature
	holders   map[int32][]term         // of an added block
}

// newFeatures is how many there are for the spellings that the first block lacks.
const newFeatures = 1 << 14

// directionsOf returns those of some keys' meanings, after some earlier ones.
func directionsOf(earlier kernel.Directions, count int, meaning func(key int) []float32) (all kernel.Directions) {
	multiplier := kernels.NewMultiplier(false)
	for key := range count {
		vector := meaning(key)
		if len(vector) == 0 {
			return all
		} else if key == 0 {
			all = kernel.NewDirections(earlier.Len()+count, len(vector))
		}
		multiplier.Narrow(all, earlier.Len()+key, vector)
	}
	for key := range earlier.Len() {
		all.Copy(key, earlier, key)
	}
	return all
}

func newBlock(meanings kernel.Directions) *block {
	return &block{meanings: func() kernel.Directions { return meanings }, packed: kernels.PackDirections(meanings, new(kernel.Buffer))}
}

// locate returns a key's block, and its place in that.
func (x *index) locate(key int32) (*block, int) {
	at := int(key)
	for _, b := range x.blocks[:len(x.blocks)-1] {
		if at < len(b.spellings) {
			return b, at
		}
		at -= len(b.spellings)
	}
	return x.blocks[len(x.blocks)-1], at
}

func (x *index) spellingOf(key int32) []term {
	b, at := x.locate(key)
	return b.spellings[at]
}

// share returns the spelling's part of the cosine.
func (x *index) share() float32 {
	if x.width == 0 {
		return 1
	}
	return x.spelling
}

// given returns the index with its first block alone.
func (x *index) given() *index {
	given := *x
	given.blocks, given.count = x.blocks[:1], x.first
	return &given
}

// with returns the index with more keys. They join its last block while that is small, so
// that adding one costs little, and a search still has few blocks to go through.
func (x *index) with(keys []key) *index {
	const small = 128
	if len(keys) == 0 {
		return x
	}
	last, without := x.blocks[len(x.blocks)-1], *x
	if len(x.blocks) == 1 || len(last.spellings) >= small {
		last = newBlock(kernel.Directions{})
	} else {
		without.blocks, without.count = x.blocks[:len(x.blocks)-1], x.count-len(last.spellings)
	}
	return without.joined(x.blockOf(last, keys))
}

// blockOf returns a block of another's keys and some more.
func (x *index) blockOf(earlier *block, keys []key) *block {
	b := newBlock(directionsOf(earlier.meanings(), len(keys), func(i int) []float32 { return keys[i].meaning }))
	b.spellings = slices.Clone(earlier.spellings)
	for _, k := range keys {
		b.spellings = append(b.spellings, x.terms(k.spelling, true))
	}
	b.holders = map[int32][]term{}
	for i, terms := range b.spellings {
		for _, t := range terms {
			b.holders[t.at] = append(b.holders[t.at], term{int32(i), t.weight})
		}
	}
	return b
}

func (x *index) joined(b *block) *index {
	with := *x
	with.blocks, with.count = append(slices.Clip(x.blocks), b), x.count+len(b.spellings)
	with.width = b.meanings().Terms()
	return &with
}

// A term is one element of a sparse vector.
type term struct {
	at     int32
	weight float32
}

// newPassageIndex is newIndex for words in context. Each call of meanings starts from the first.
func newPassageIndex(count int, meanings func() func(word int) []float32, l likeness) *index {
	b := &block{spellings: make([][]term, count), meanings: sync.OnceValue(func() kernel.Directions {
		return directionsOf(kernel.Directions{}, count, meanings())
	})}
	return &index{likeness: l, count: count, first: count, width: len(meanings()(0)), passage: newPassage(count, meanings()), blocks: []*block{b}}
}

// newIndex asks for the keys' meanings in order, and keeps none: they are four times its size.
func newIndex(spellings [][]uint32, meaning func(key int) []float32, l likeness) *index {
	x := &index{likeness: l, count: len(spellings), first: len(spellings), features: map[uint32]int32{}}
	b, total := newBlock(directionsOf(kernel.Directions{}, x.count, meaning)), 0
	x.blocks, x.width, b.spellings = []*block{b}, b.meanings().Terms(), make([][]term, x.count)
	for _, spelling := range spellings {
		total += len(spelling)
	}
	var counts []int
	all := make([]term, 0, total)
	for i, spelling := range spellings {
		for _, hash := range spelling {
			feature, known := x.features[hash]
			if !known {
				feature, counts = int32(len(counts)), append(counts, 0)
				x.features[hash] = feature
			}
			counts[feature]++
			all = append(all, term{feature, weightOf(hash)})
		}
		b.spellings[i] = slices.Clip(all[len(all)-len(spelling):])
	}
	room := make([]term, total)
	for _, count := range counts {
		x.rarity, x.holders, room = append(x.rarity, x.rarityOf(count)), append(x.holders, room[:0:count]), room[count:]
	}
	for i, terms := range b.spellings {
		var squares float32
		for j, t := range terms {
			terms[j].weight *= x.rarity[t.at]
			squares += terms[j].weight * terms[j].weight
		}
		for _, t := range normalised(terms, squares) {
			x.holders[t.at] = append(x.holders[t.at], term{int32(i), t.weight})
		}
	}
	return x
}

func weightOf(hash uint32) float32 {
	if hash&wholeWord != 0 {
		return wholeWordWeight
	}
	return 1
}

func normalised(terms []term, squares float32) []term {
	scale := 1 / float32(math.Sqrt(float64(squares)))
	for i := range terms {
		terms[i].weight *= scale
	}
	return terms
}

// rarityOf is the root of the usual inverse document frequency, which with ten
// examples of a label trusts rare features too much.
func (x *index) rarityOf(holders int) float32 {
	return float32(math.Sqrt(1 + math.Log(float64(1+x.first)/float64(1+holders))))
}

// terms returns a spelling's unit vector: all of it, or the part that the first block has.
func (x *index) terms(spelling []uint32, all bool) []term {
	terms, squares, unknown := make([]term, 0, len(spelling)), float32(0), x.rarityOf(0)
	for _, hash := range spelling {
		feature, known := x.features[hash]
		weight := unknown
		if known {
			weight = x.rarity[feature]
		} else {
			feature = int32(len(x.rarity)) + int32(hash>>1%newFeatures)
		}
		weight *= weightOf(hash)
		if squares += weight * weight; known || all {
			terms = append(terms, term{feature, weight})
		}
	}
	return normalised(terms, squares)
}

// exponentiate turns cosines into the kernel's values.
func (l likeness) exponentiate(dst, cosines []float32) {
	kernels.Affine(dst, cosines, l.gamma, 0)
	kernels.ExpSum(dst, dst, -l.gamma)
}
