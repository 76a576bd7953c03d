package memory

import (
	"math"
	"slices"

	"github.com/purport/purport/internal/engine/kernel"
)

// neighbourWeight is the length of each neighbour's part, beside the word's own of one.
const neighbourWeight = 0.4

// inContext returns, in buffer, the keys of a sentence's words, given their vectors: each joined
// with its neighbours'. The first half of a vector is from the encoder's low
// layers, and says which word it is; the second says what it does in the sentence.
func inContext(vectors [][]float32, buffer *kernel.Buffer) []key {
	half, keys := len(vectors[0])/2, make([]key, len(vectors))
	all := buffer.Dense(len(vectors), 4*half+2)
	clear(all.Data)
	for i := range keys {
		joined := all.Row(i)
		unit(joined[:copy(joined, vectors[i])])
		for side, at := range [...]int{i - 1, i + 1} {
			if at < 0 || at >= len(vectors) {
				joined[4*half+side] = neighbourWeight
				continue
			}
			neighbour := joined[(2+side)*half:][:half]
			copy(neighbour, vectors[at])
			kernels.Affine(neighbour, unit(neighbour), neighbourWeight, 0)
		}
		keys[i].meaning = joined
	}
	return keys
}

// The parts of a word in context. The last two are one number each.
const (
	lowHalf = iota
	highHalf
	wordBefore
	wordAfter
	atStart
	atEnd
	parts
)

// partsOf returns a word's two halves, and the lengths of all its parts once their whole has length one.
func partsOf(joined []float32) (halves [2][]float32, lengths [parts]float32) {
	half, whole := (len(joined)-2)/4, kernels.Dot(joined, joined)
	for part := range lengths {
		values := joined[4*half:][max(0, part-atStart):][:1]
		if part < atStart {
			values = joined[part*half:][:half]
		}
		lengths[part] = float32(math.Sqrt(float64(kernels.Dot(values, values) / max(whole, 1e-20))))
	}
	return [2][]float32{joined[:half], joined[half : 2*half]}, lengths
}

// A passage is the words of some sentences, in order. It compares another sentence's with them at
// half the cost of their joined meanings: two words' neighbours are as alike as the
// words before or after them, whose low halves are compared anyway.
type passage struct {
	halves  [2]kernel.Panels
	lengths [parts][]float32 // of each word
}

// newPassage asks for the words' joined meanings in order.
func newPassage(count int, meaning func(word int) []float32) *passage {
	p, multiplier := new(passage), kernels.NewMultiplier(false)
	var directions [2]kernel.Directions
	for word := range count {
		halves, lengths := partsOf(meaning(word))
		for i, half := range halves {
			if word == 0 {
				directions[i] = kernel.NewDirections(count, len(half))
			}
			multiplier.Narrow(directions[i], word, half)
		}
		for part, length := range lengths {
			p.lengths[part] = append(slices.Grow(p.lengths[part], count-word), length)
		}
	}
	for i := range directions {
		p.halves[i] = kernels.PackDirections(directions[i], new(kernel.Buffer))
	}
	return p
}

// comparePassage fills the first columns of the cosines, for the words of one whole sentence.
func (s *solver) comparePassage(words []key) {
	p, n := s.passage, s.first
	lengths, halves := make([][parts]float32, len(words)), make([][2][]float32, len(words))
	for i, word := range words {
		halves[i], lengths[i] = partsOf(word.meaning)
	}
	alike, rows := s.buffers.gram.Dense(len(words), 2*n), s.buffers.rows.Dense(len(words), (s.width-2)/4)
	for part := range p.halves {
		for i := range words {
			copy(rows.Row(i), halves[i][part])
			unit(rows.Row(i))
		}
		s.multiplier.MultiplyPacked(alike.Columns(part*n, (part+1)*n), kernel.View{}, rows, p.halves[part])
	}
	for i, own := range lengths {
		cosines := s.cosines.Row(i)[:n]
		clear(cosines)
		add := func(part, from, to int, halves []float32) {
			if from < to {
				kernels.AddProduct(cosines[from:to], cosines[from:], halves, p.lengths[part][from:], own[part])
			}
		}
		add(lowHalf, 0, n, alike.Row(i))
		add(highHalf, 0, n, alike.Row(i)[n:])
		if i == 0 {
			kernels.AddScaled(cosines, p.lengths[atStart], own[atStart])
		} else {
			add(wordBefore, 1, n, alike.Row(i-1))
		}
		if i == len(words)-1 {
			kernels.AddScaled(cosines, p.lengths[atEnd], own[atEnd])
		} else {
			add(wordAfter, 0, n-1, alike.Row(i + 1)[1:])
		}
	}
}
