package transformer

import "math"

// Pooling is how the last states of a sentence's pieces become one vector.
type Pooling string

// The poolings, as sentence-transformers names them.
const (
	Mean Pooling = "mean"
	CLS  Pooling = "cls" // the first piece's state
	Max  Pooling = "max"
)

// Pool sets vector from the last states of a sentence, one after another.
func (c Config) Pool(vector, states []float32) {
	if len(states) == 0 {
		clear(vector)
		return
	}
	copy(vector, states)
	for rest := states[len(vector):]; len(rest) > 0 && c.Pooling != CLS; rest = rest[len(vector):] {
		for j, v := range rest[:len(vector)] {
			if c.Pooling == Mean {
				vector[j] += v
			} else {
				vector[j] = max(vector[j], v)
			}
		}
	}
	divisor := float32(1)
	if c.Normalise {
		var squares float64
		for _, v := range vector {
			squares += float64(v) * float64(v)
		}
		divisor = float32(max(math.Sqrt(squares), 1e-12))
	} else if c.Pooling == Mean {
		divisor = float32(len(states) / len(vector))
	}
	for j := range vector {
		vector[j] /= divisor
	}
}
