package parser

import "math"

// vectorSize is the root mean square that a word vector is scaled to, about that
// of a trained embedding.
const vectorSize = 0.25

// StartFromVector overwrites the start of an embedding with a pretrained word
// vector, as much of it as fits. Training and teaching must scale it alike.
func StartFromVector(embedding, vector []float32) {
	vector = vector[:min(len(vector), len(embedding))]
	var squares float64
	for _, x := range vector {
		squares += float64(x) * float64(x)
	}
	if squares == 0 {
		return
	}
	scale := vectorSize / math.Sqrt(squares/float64(len(vector)))
	for i, x := range vector {
		embedding[i] = float32(scale * float64(x))
	}
}
