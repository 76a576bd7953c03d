package parser

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/pipeline"
)

// A Neighbour is a training example, and the cosine of its sentence with another.
type Neighbour struct {
	data.Example
	Similarity float64
}

// Nearest returns up to n training examples whose wording is most like a
// reading's, nearest first. Names of one type count as one word, and examples
// that differ only in names as one example. The first call indexes them.
func (c *Contents) Nearest(reading pipeline.Sentence, n int) []Neighbour {
	c.indexOnce.Do(func() { c.index = c.newIndex() })
	x := c.index
	scores := make([]float64, len(x.examples))
	var squares float64
	for _, term := range c.terms(reading.Words) {
		weight := x.squaredWeight(term)
		squares += weight
		for _, example := range x.postings[term] {
			scores[example] += weight / x.norms[example]
		}
	}
	var nearest []Neighbour
	for i, score := range scores {
		if score == 0 {
			continue
		}
		similarity := min(1, score/math.Sqrt(squares))
		at := len(nearest)
		for at > 0 && nearest[at-1].Similarity < similarity {
			at--
		}
		if at < n {
			nearest = slices.Insert(nearest[:min(len(nearest), n-1)], at, Neighbour{x.examples[i], similarity})
		}
	}
	return nearest
}

// A term is a word, or two in a row.
type term [2]string

// An exampleIndex is an inverted index, with terms weighted by their rarity.
type exampleIndex struct {
	examples []data.Example
	norms    []float64
	postings map[term][]int32
}

func (x *exampleIndex) squaredWeight(t term) float64 {
	weight := math.Log(1 + float64(len(x.examples))/float64(1+len(x.postings[t])))
	return weight * weight
}

func (c *Contents) newIndex() *exampleIndex {
	x := &exampleIndex{postings: map[term][]int32{}}
	examples, _ := c.TrainingSet() // without them, nothing is near
	var terms [][]term
	seen := map[string]bool{}
	for _, e := range examples {
		instance, err := c.Pipeline.Prepare(e)
		key := strings.Join(instance.Words, " ") + "\t" + strings.Join(instance.Symbols, " ")
		if err != nil || seen[key] {
			continue
		}
		seen[key] = true
		terms = append(terms, c.terms(instance.Words))
		for _, t := range terms[len(terms)-1] {
			x.postings[t] = append(x.postings[t], int32(len(x.examples)))
		}
		x.examples = append(x.examples, e)
	}
	for _, ofExample := range terms {
		var squares float64
		for _, t := range ofExample {
			squares += x.squaredWeight(t)
		}
		x.norms = append(x.norms, math.Sqrt(squares))
	}
	return x
}

// terms returns a sentence's distinct terms.
func (c *Contents) terms(words []string) []term {
	terms := make([]term, 0, 2*len(words))
	previous := ""
	for _, word := range words {
		if kind, ok := c.Pipeline.IsPlaceholder(word); ok {
			word = "<" + kind + ">"
		}
		if terms = append(terms, term{word}); previous != "" {
			terms = append(terms, term{previous, word})
		}
		previous = word
	}
	slices.SortFunc(terms, func(a, b term) int { return cmp.Or(strings.Compare(a[0], b[0]), strings.Compare(a[1], b[1])) })
	return slices.Compact(terms)
}

// Deciding returns up to n of the training examples that spoke for a memory's form.
// A model that was saved without its examples has none.
func (c *Contents) Deciding(h *Hypothesis, n int) (deciding []Neighbour) {
	examples, _ := c.TrainingSet()
	for _, e := range h.Examples {
		if e.Example < len(examples) && len(deciding) < n {
			deciding = append(deciding, Neighbour{examples[e.Example], float64(min(max(e.Similarity, 0), 1))})
		}
	}
	return deciding
}
