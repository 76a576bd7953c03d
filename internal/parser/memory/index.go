package memory

import (
	"math"
	"slices"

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
	// blocks has the keys that it was made with, and then any that were added.
	blocks []*block

	features map[uint32]int32
	rarity   []float32 // of each feature
	holders  [][]term  // of each feature, by key of the first block
}

// A block is some keys in a row. Indexes share them.
type block struct {
	meanings  kernel.View      // a row for each key
	packed    kernel.Panels    // their transpose
	spellings [][]term         // of each key, by feature
	holders   map[int32][]term // of an added block
}

// newFeatures is how many there are for the spellings that the first block lacks.
const newFeatures = 1 << 14

func newBlock(meanings kernel.View, spellings [][]term) *block {
	b := &block{meanings: meanings, spellings: spellings}
	if meanings.Cols > 0 {
		b.packed = kernels.NewMultiplier(false).Pack(meanings.T(), new(kernel.Buffer))
	}
	return b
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

// width returns that of the meanings. Only the first block may be empty.
func (x *index) width() int { return x.blocks[len(x.blocks)-1].meanings.Cols }

// share returns the spelling's part of the cosine.
func (x *index) share() float32 {
	if x.width() == 0 {
		return 1
	}
	return x.spelling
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
		last = new(block)
	} else {
		without.blocks, without.count = x.blocks[:len(x.blocks)-1], x.count-len(last.spellings)
	}
	return without.joined(x.blockOf(last, keys))
}

// blockOf returns a block of another's keys and some more.
func (x *index) blockOf(earlier *block, keys []key) *block {
	all, spellings := make([]key, len(earlier.spellings)), slices.Clone(earlier.spellings)
	for i := 0; earlier.meanings.Cols > 0 && i < len(all); i++ {
		all[i].meaning = earlier.meanings.Row(i)
	}
	for _, k := range keys {
		spellings = append(spellings, x.terms(k.spelling, true))
	}
	meanings := meaningsOf(append(all, keys...), new(kernel.Buffer))
	for i := 0; earlier.meanings.Cols > 0 && i < len(all); i++ {
		copy(meanings.Row(i), all[i].meaning) // scaling them again would change their last bits
	}
	b := newBlock(meanings, spellings)
	b.holders = map[int32][]term{}
	for i, terms := range spellings {
		for _, t := range terms {
			b.holders[t.at] = append(b.holders[t.at], term{int32(i), t.weight})
		}
	}
	return b
}

func (x *index) joined(b *block) *index {
	with := *x
	with.blocks, with.count = append(slices.Clip(x.blocks), b), x.count+len(b.spellings)
	return &with
}

// A term is one element of a sparse vector.
type term struct {
	at     int32
	weight float32
}

func newIndex(keys []key, l likeness) *index {
	x := &index{likeness: l, count: len(keys), first: len(keys), features: map[uint32]int32{}}
	b := newBlock(meaningsOf(keys, new(kernel.Buffer)), nil)
	x.blocks = []*block{b}
	var counts []int
	for _, k := range keys {
		for _, hash := range k.spelling {
			feature, known := x.features[hash]
			if !known {
				feature, counts = int32(len(counts)), append(counts, 0)
				x.features[hash] = feature
			}
			counts[feature]++
		}
	}
	for _, count := range counts {
		x.rarity, x.holders = append(x.rarity, x.rarityOf(count)), append(x.holders, make([]term, 0, count))
	}
	for i, k := range keys {
		b.spellings = append(b.spellings, x.terms(k.spelling, false))
		for _, t := range b.spellings[i] {
			x.holders[t.at] = append(x.holders[t.at], term{int32(i), t.weight})
		}
	}
	return x
}

// meaningsOf returns the keys' meanings as rows of length one.
func meaningsOf(keys []key, buffer *kernel.Buffer) kernel.View {
	if len(keys) == 0 || len(keys[0].meaning) == 0 {
		return kernel.View{}
	}
	rows := buffer.Dense(len(keys), len(keys[0].meaning))
	for i, k := range keys {
		copy(rows.Row(i), k.meaning)
		unit(rows.Row(i))
	}
	return rows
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
		if hash&wholeWord != 0 {
			weight *= wholeWordWeight
		}
		if squares += weight * weight; known || all {
			terms = append(terms, term{feature, weight})
		}
	}
	scale := 1 / float32(math.Sqrt(float64(squares)))
	for i := range terms {
		terms[i].weight *= scale
	}
	return terms
}

// exponentiate turns cosines into the kernel's values.
func (l likeness) exponentiate(dst, cosines []float32) {
	kernels.Affine(dst, cosines, l.gamma, 0)
	kernels.ExpSum(dst, dst, -l.gamma)
}
