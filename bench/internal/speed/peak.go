package speed

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/engine/kernel"
)

// corePeak returns the float32 operations a second that one core can reach now.
func corePeak() float64 {
	set, err := kernel.Chosen()
	if err != nil {
		return 0
	}
	return set.NewMultiplier(false).Peak()
}

// kernels times a product of a layer's size, packing included, on each
// instruction set, in turns with that set's peak.
func (s *session) kernels(context.Context) error {
	const rows, terms, cols, repeats = 400, 200, 800, 10
	a, b, c := new(kernel.Buffer).Dense(rows, terms), new(kernel.Buffer).Dense(terms, cols), new(kernel.Buffer).Dense(rows, cols)
	for _, operand := range [][]float32{a.Data, b.Data} {
		for i := range operand {
			operand[i] = float32(i%17-8) / 7
		}
	}
	for _, set := range kernel.Available() {
		for _, precision := range []string{"f32", "bf16"} {
			m := set.NewMultiplier(precision == "bf16")
			if m.Peak() == 0 || precision == "bf16" && !set.HasBFloat16() {
				continue
			}
			for range 5 * s.Rounds {
				began := time.Now()
				for range repeats {
					m.Multiply(c, kernel.View{}, a, b)
				}
				rate := 2 * rows * terms * cols * repeats / time.Since(began).Seconds()
				s.report.addShare("Product 400×200×800, "+set.Name+", "+precision, rate, m.Peak())
			}
		}
	}
	return nil
}

// epochOperations counts the arithmetic in the products that an epoch really
// does: each distinct token of a batch is projected once, and the backward pass
// costs twice the forward one.
func epochOperations(w workload, file string) (float64, error) {
	examples, err := data.ReadExamples(file, data.ReadOptions{})
	if err != nil {
		return 0, err
	}
	type pair struct{ words, symbols []string }
	pairs, vocabulary := make([]pair, len(examples)), map[string]bool{}
	for i, e := range examples {
		pairs[i] = pair{strings.Fields("<s> </s> " + e.Sentence), strings.Fields("<s> " + e.Form)}
		for _, symbol := range pairs[i].symbols {
			vocabulary[symbol] = true
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return len(a.words) + len(a.symbols) - len(b.words) - len(b.symbols) })
	h, operations := w.hidden, 0
	for batch := range slices.Chunk(pairs, 20) {
		words, symbols := map[string]bool{}, map[string]bool{}
		for _, p := range batch {
			for _, word := range p.words {
				words[word] = true
			}
			for _, symbol := range p.symbols {
				symbols[symbol] = true
			}
			operations += (len(p.words) + len(p.symbols)) * 8 * h * h * (2*w.layers - 1)
			operations += len(p.symbols) * (4*h*h + 2*h*len(vocabulary) + 4*h*len(p.words))
		}
		operations += (len(words) + len(symbols)) * 8 * h * h
	}
	return 3 * float64(operations), nil
}
