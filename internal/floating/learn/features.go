// Package learn trains a log-linear model over the candidates of a parser,
// from no more than which candidates are right.
package learn

import (
	"math"
	"strings"
	"sync"
)

// Features lists features by number. One that fires twice is listed twice.
type Features []int32

// Vocabulary numbers features by their names. It is safe for concurrent use.
type Vocabulary struct {
	mutex   sync.RWMutex
	numbers map[string]int32
	names   []string
	closed  bool // it takes no new names
}

// NewVocabulary returns an empty vocabulary that grows as it is used.
func NewVocabulary() *Vocabulary { return &Vocabulary{numbers: map[string]int32{}} }

// Restore returns the weights of named features, with a vocabulary that
// ignores every other feature.
func Restore(named map[string]float64) (*Vocabulary, *Weights) {
	v, w := NewVocabulary(), &Weights{}
	for name, value := range named {
		v.Add(nil, name)
		w.entries = append(w.entries, entry{value: value})
	}
	v.closed = true
	return v, w
}

// Add appends to list the feature whose name is the parts, joined by spaces.
func (v *Vocabulary) Add(list Features, parts ...string) Features {
	var buffer [128]byte
	name := append(buffer[:0], parts[0]...)
	for _, part := range parts[1:] {
		name = append(append(name, ' '), part...)
	}
	v.mutex.RLock()
	number, found := v.numbers[string(name)]
	v.mutex.RUnlock()
	if found {
		return append(list, number)
	}
	if v.closed {
		return list
	}
	return append(list, v.insert(string(name)))
}

func (v *Vocabulary) insert(name string) int32 {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	number, found := v.numbers[name]
	if !found {
		number = int32(len(v.names))
		v.names, v.numbers[name] = append(v.names, name), number
	}
	return number
}

// Name returns the name of a feature.
func (v *Vocabulary) Name(feature int32) string {
	v.mutex.RLock()
	defer v.mutex.RUnlock()
	return v.names[feature]
}

// Group returns the first word of a feature's name.
func (v *Vocabulary) Group(feature int32) string {
	group, _, _ := strings.Cut(v.Name(feature), " ")
	return group
}

// Named returns the weights that are not zero, by the names of their features.
func (v *Vocabulary) Named(w *Weights) map[string]float64 {
	named := map[string]float64{}
	for i := range w.entries {
		if value := w.at(int32(i)); value != 0 {
			named[v.Name(int32(i))] = value
		}
	}
	return named
}

// Weights has a weight for each feature. In the zero value all are zero.
type Weights struct {
	entries []entry
	// While AdaGrad runs, each weight owes the L1 penalty of the steps since it
	// was last written.
	step     int
	settings Settings
}

type entry struct {
	value   float64
	squares float64 // the sum of its squared gradients
	paid    int     // the step up to which its penalty is paid
}

func (w *Weights) at(feature int32) float64 {
	if int(feature) >= len(w.entries) {
		return 0
	}
	e := &w.entries[feature]
	if e.value == 0 || e.paid == w.step {
		return e.value
	}
	owed := float64(w.step-e.paid) * w.settings.L1 * w.settings.Rate / math.Sqrt(e.squares+1)
	return math.Copysign(max(0, math.Abs(e.value)-owed), e.value)
}

// Score sums the weights of the features.
func (w *Weights) Score(features Features) float64 {
	score := 0.0
	for _, feature := range features {
		score += w.at(feature)
	}
	return score
}
