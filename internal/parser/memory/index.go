package memory

import (
	"math"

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
	count    int
	meanings kernel.View   // a row for each key
	packed   kernel.Panels // their transpose

	features  map[uint32]int32
	rarity    []float32 // of each feature
	spellings [][]term  // of each key, by feature
	holders   [][]term  // of each feature, by key
}

// A term is one element of a sparse vector.
type term struct {
	at     int32
	weight float32
}

func newIndex(keys []key, l likeness) *index {
	x := &index{likeness: l, count: len(keys), features: map[uint32]int32{}}
	if x.meanings = meaningsOf(keys, new(kernel.Buffer)); x.meanings.Cols == 0 {
		x.spelling = 1
	} else {
		x.packed = kernels.NewMultiplier(false).Pack(x.meanings.T(), new(kernel.Buffer))
	}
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
		x.spellings = append(x.spellings, x.terms(k.spelling))
		for _, t := range x.spellings[i] {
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
	return float32(math.Sqrt(1 + math.Log(float64(1+x.count)/float64(1+holders))))
}

// terms returns the known part of a spelling's unit vector.
func (x *index) terms(spelling []uint32) []term {
	terms, squares, unknown := make([]term, 0, len(spelling)), float32(0), x.rarityOf(0)
	for _, hash := range spelling {
		feature, known := x.features[hash]
		weight := unknown
		if known {
			weight = x.rarity[feature]
		}
		if hash&wholeWord != 0 {
			weight *= wholeWordWeight
		}
		if squares += weight * weight; known {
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
