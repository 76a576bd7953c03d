package floating

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"
)

// maxRemembered is the most vectors that a model keeps: 25 MB of minilm's.
const maxRemembered = 16_384

// Embedder gives a vector for each text, and is safe for concurrent use. An
// *encoder.Embedder is one.
type Embedder interface {
	Embed(ctx context.Context, texts ...string) ([][]float32, error)
}

// WithEncoder returns a model that also matches unknown words by their meaning to
// the application's methods, types, properties and values. Only the Phrasal
// parser does so.
func (m *Model) WithEncoder(e Embedder) *Model {
	with := *m
	with.vectors = &vectors{embedder: e, known: map[string][]float32{}}
	return &with
}

// vectors remembers embeddings, since an application's words recur in every parse.
type vectors struct {
	embedder Embedder
	mutex    sync.Mutex
	known    map[string][]float32
}

// of returns a vector of length 1 for each text.
func (v *vectors) of(ctx context.Context, texts []string) ([][]float32, error) {
	all := make([][]float32, len(texts))
	var missing []string
	v.mutex.Lock()
	for i, text := range texts {
		if all[i] = v.known[text]; all[i] == nil && !slices.Contains(missing, text) {
			missing = append(missing, text)
		}
	}
	v.mutex.Unlock()
	if missing == nil {
		return all, nil
	}
	fresh, err := v.embedder.Embed(ctx, missing...)
	if err != nil {
		return nil, err
	}
	if len(fresh) != len(missing) {
		return nil, fmt.Errorf("it gave %d vectors for %d texts", len(fresh), len(missing))
	}
	v.mutex.Lock()
	defer v.mutex.Unlock()
	if len(v.known) > maxRemembered {
		clear(v.known)
	}
	for i, text := range texts {
		if all[i] == nil {
			all[i] = normalize(fresh[slices.Index(missing, text)])
			v.known[text] = all[i]
		}
	}
	return all, nil
}

func normalize(vector []float32) []float32 {
	squares := 1e-12
	for _, x := range vector {
		squares += float64(x * x)
	}
	unit := make([]float32, len(vector))
	for i, x := range vector {
		unit[i] = x / float32(math.Sqrt(squares))
	}
	return unit
}
