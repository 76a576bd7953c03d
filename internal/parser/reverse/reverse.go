// Package reverse models a sentence's words given its form's symbols, to rerank
// a beam. A decoder's usual mistake is to leave out what a word asked for, or to
// add what none did; a form that explains the sentence badly shows both.
//
// The model is a noisy or: each symbol of the form, and a background that is
// always there, causes each word independently with a probability of its own.
package reverse

import (
	"errors"
	"math"
	"slices"

	"github.com/purport/purport/internal/files/tensorfile"
	"github.com/purport/purport/internal/language/vocab"
	"github.com/purport/purport/internal/parser/network"
)

// background is the id of the cause that every form has. No form holds <s>.
const background = vocab.Start

// A link is a symbol and a word that it may cause.
type link struct{ symbol, word int32 }

// A Model never changes, and is safe for concurrent use.
type Model struct {
	// Tensor is the stored form: rows of symbol, word and probability.
	Tensor tensorfile.Tensor

	logMiss map[link]float64  // log(1 − probability)
	silence map[int32]float64 // for each symbol, the log probability that it causes no word
}

// TensorName is the name of Model.Tensor.
const TensorName = "reverse.links"

const (
	iterations = 15
	// weakest is the least probability worth storing.
	weakest = 0.002
)

// Fit estimates the model by expectation maximisation. Ids from symbols on are
// the pointer's.
func Fit(examples []network.Example, symbols int) *Model {
	var (
		index       = map[link]int{}
		links       []link
		occurrences []int32 // for each word of each example, the links that may have caused it
		ends        []int
		forms       = make([]float64, symbols) // how many have each symbol
	)
	for _, e := range examples {
		words, causes := observe(e, symbols)
		for _, symbol := range causes {
			forms[symbol]++
		}
		for _, word := range words {
			for _, symbol := range causes {
				l := link{symbol, word}
				if _, known := index[l]; !known {
					index[l], links = len(links), append(links, l)
				}
				occurrences = append(occurrences, int32(index[l]))
			}
			ends = append(ends, len(occurrences))
		}
	}

	probability, caused := slices.Repeat([]float64{0.01}, len(links)), make([]float64, len(links))
	for range iterations {
		clear(caused)
		from := 0
		for _, to := range ends {
			missed := 1.0
			for _, i := range occurrences[from:to] {
				missed *= 1 - probability[i]
			}
			for _, i := range occurrences[from:to] {
				caused[i] += probability[i] / (1 - missed)
			}
			from = to
		}
		for i, l := range links {
			if l.symbol == background {
				caused[i] += 0.5 // any word may turn up for no reason
			}
			probability[i] = caused[i] / (forms[l.symbol] + 1)
		}
	}

	t := tensorfile.Tensor{Name: TensorName, Cols: 3}
	for i, l := range links {
		if p := probability[i]; p >= weakest || l.symbol == background {
			t.Rows, t.Data = t.Rows+1, append(t.Data, float32(l.symbol), float32(l.word), min(float32(p), 0.9999))
		}
	}
	m, _ := New(t) // the probabilities are in range
	return m
}

// New returns the model that a tensor stores.
func New(t tensorfile.Tensor) (*Model, error) {
	m := &Model{Tensor: t, logMiss: make(map[link]float64, t.Rows), silence: map[int32]float64{}}
	for row := range slices.Chunk(t.Data, 3) {
		if t.Cols != 3 || !(row[2] > 0 && row[2] < 1) {
			return nil, errors.New("the tensor " + TensorName + " holds no probabilities")
		}
		l, logMiss := link{int32(row[0]), int32(row[1])}, math.Log1p(-float64(row[2]))
		m.logMiss[l], m.silence[l.symbol] = logMiss, m.silence[l.symbol]+logMiss
	}
	return m, nil
}

// observe returns an example's distinct words and their possible causes. A word
// that the pointer copied needs no other explanation.
func observe(e network.Example, symbols int) (words, causes []int32) {
	for i, word := range e.Words {
		if word != vocab.Unknown && (e.Copies == nil || !slices.Contains(e.Symbols, e.Copies[i])) {
			words = append(words, word)
		}
	}
	causes = append(causes, background)
	for _, symbol := range e.Symbols {
		if int(symbol) < symbols {
			causes = append(causes, symbol)
		}
	}
	slices.Sort(words)
	slices.Sort(causes)
	return slices.Compact(words), slices.Compact(causes)
}

// LogLikelihood returns the log probability of an example's set of words, given
// its symbols. Words that training never had to explain are left out.
func (m *Model) LogLikelihood(e network.Example, symbols int) (sum float64) {
	words, causes := observe(e, symbols)
	for _, symbol := range causes {
		sum += m.silence[symbol]
	}
	for _, word := range words {
		logMissed := 0.0
		for _, symbol := range causes {
			logMissed += m.logMiss[link{symbol, word}]
		}
		if logMissed < 0 {
			sum += math.Log(-math.Expm1(logMissed)) - logMissed
		}
	}
	return sum
}
