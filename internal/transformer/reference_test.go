package transformer

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/purport/purport/internal/transformer/tokenizer"
	tiny "github.com/purport/purport/internal/transformer/transformertest"
)

// plainModel computes in float64 from the published tensors, by the papers' formulas.
type plainModel struct {
	*tiny.Published
	mpnet bool
}

func (p plainModel) row(name string, i int) []float64 {
	t := p.Tensors[name]
	row := make([]float64, t.Shape[len(t.Shape)-1])
	for j := range row {
		row[j] = float64(t.Values[i*len(row)+j])
	}
	return row
}

func (p plainModel) dense(name string, x []float64) []float64 {
	y := p.row(name+".bias", 0)
	for j := range y {
		y[j] += floats.Dot(p.row(name+".weight", j), x)
	}
	return y
}

func (p plainModel) norm(name string, a, b []float64) []float64 {
	x, gain, y := floats.AddTo(make([]float64, len(a)), a, b), p.row(name+".weight", 0), p.row(name+".bias", 0)
	mean, variance := stat.PopMeanVariance(x, nil)
	for j := range y {
		y[j] += gain[j] * (x[j] - mean) / math.Sqrt(variance+tiny.Epsilon)
	}
	return y
}

// plainBucket lists the least distance in each of MPNet's buckets.
func plainBucket(query, key int) (bucket int) {
	for i, least := range []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 12, 16, 23, 32, 46, 64, 91} {
		if max(key-query, query-key) >= least {
			bucket = i
		}
	}
	if key > query {
		bucket += 16
	}
	return bucket
}

// states is indexed by layer and piece.
func (p plainModel) states(tokens []tokenizer.Token) [][][]float64 {
	var x [][]float64
	for i, token := range tokens {
		const positions = "embeddings.position_embeddings.weight"
		place := p.row(positions, i+2)
		if !p.mpnet {
			floats.AddTo(place, p.row(positions, i), p.row("embeddings.token_type_embeddings.weight", 0))
		}
		x = append(x, p.norm("embeddings.LayerNorm", p.row("embeddings.word_embeddings.weight", int(token.ID)), place))
	}
	states := [][][]float64{x}
	for layer := range tiny.Layers {
		states = append(states, p.layer(fmt.Sprintf("encoder.layer.%d.", layer), states[layer]))
	}
	return states
}

func (p plainModel) layer(prefix string, x [][]float64) (y [][]float64) {
	names := []string{"self.query", "self.key", "self.value", "output.dense", "output.LayerNorm"}
	if p.mpnet {
		names = []string{"attn.q", "attn.k", "attn.v", "attn.o", "LayerNorm"}
	}
	var parts [3][][]float64
	for part := range parts {
		for _, row := range x {
			parts[part] = append(parts[part], p.dense(prefix+"attention."+names[part], row))
		}
	}
	const width = tiny.Hidden / tiny.Heads
	for i := range x {
		mixed := make([]float64, tiny.Hidden)
		for head := range tiny.Heads {
			of := func(row []float64) []float64 { return row[head*width:][:width] }
			scores := make([]float64, len(x))
			for k := range scores {
				if scores[k] = floats.Dot(of(parts[0][i]), of(parts[1][k])) / math.Sqrt(width); p.mpnet {
					scores[k] += p.row("encoder.relative_attention_bias.weight", plainBucket(i, k))[head]
				}
			}
			total := floats.LogSumExp(scores)
			for k, score := range scores {
				floats.AddScaled(of(mixed), math.Exp(score-total), of(parts[2][k]))
			}
		}
		attended := p.norm(prefix+"attention."+names[4], p.dense(prefix+"attention."+names[3], mixed), x[i])
		wide := p.dense(prefix+"intermediate.dense", attended)
		for j, v := range wide {
			wide[j] = v * (1 + math.Erf(v/math.Sqrt2)) / 2
		}
		y = append(y, p.norm(prefix+"output.LayerNorm", p.dense(prefix+"output.dense", wide), attended))
	}
	return y
}
