package reference

import (
	"math"

	"github.com/purport/purport/internal/engine/device"
)

// normalised returns the rows before gain and bias, and what each was divided by.
func normalised(n device.LayerNorm) (rows table, deviations []float64) {
	rows, residual := load(n.X), load(n.Residual)
	for i, row := range rows {
		if !n.Residual.Empty() {
			addScaled(row, 1, residual[i])
		}
		centre := mean(row)
		for j := range row {
			row[j] -= centre
		}
		deviation := math.Sqrt(dot(row, row)/float64(len(row)) + float64(n.Epsilon))
		for j := range row {
			row[j] /= deviation
		}
		deviations = append(deviations, deviation)
	}
	return rows, deviations
}

func mean(x []float64) (sum float64) {
	for _, v := range x {
		sum += v
	}
	return sum / float64(len(x))
}

func (plain) LayerNorm(n device.LayerNorm) {
	y, _ := normalised(n)
	for _, row := range y {
		for j := range row {
			row[j] = row[j]*float64(n.Gain.Host[j]) + float64(n.Bias.Host[j])
		}
	}
	store(n.Y, y)
}

func (plain) LayerNormGrad(n device.LayerNorm, d device.LayerNormGrad) {
	rows, deviations := normalised(n)
	dx, dGain, dBias := load(d.DY), zerosLike(n.Gain), zerosLike(n.Bias)
	for i, row := range rows {
		g := dx[i]
		for j, dy := range g {
			dGain[0][j] += dy * row[j]
			dBias[0][j] += dy
			g[j] *= float64(n.Gain.Host[j])
		}
		centre, along := mean(g), dot(g, row)/float64(len(row))
		for j := range g {
			g[j] = (g[j] - centre - along*row[j]) / deviations[i]
		}
	}
	store(d.DX, dx)
	store(d.DGain, dGain)
	store(d.DBias, dBias)
}

func normal(x float64) float64 { return (1 + math.Erf(x/math.Sqrt2)) / 2 }

func (plain) GELU(y, x device.Matrix) {
	for i, v := range x.Host {
		y.Host[i] = float32(float64(v) * normal(float64(v)))
	}
}

func (plain) GELUGrad(dx, dy, x device.Matrix) {
	for i := range x.Host {
		v := float64(x.Host[i])
		dx.Host[i] = float32(float64(dy.Host[i]) * (normal(v) + v*math.Exp(-v*v/2)/math.Sqrt(2*math.Pi)))
	}
}

// The parts of a row of SelfAttention.QKV.
const (
	query = iota
	key
	value
)

// A head is one head of one lane.
type head struct {
	device.SelfAttention
	number, from, to int
}

func eachHead(a device.SelfAttention, visit func(head)) {
	for lane := range a.Lanes.Spans() {
		from, to := a.Lanes.Span(lane)
		for number := range a.Heads {
			visit(head{a, number, from, to})
		}
	}
}

func (h head) width() int { return h.QKV.Cols / 3 / h.Heads }

func (h head) scale() float64 { return 1 / math.Sqrt(float64(h.width())) }

// of returns the head's rows and columns in one part of t, in the same memory.
func (h head) of(t table, part int) (block table) {
	for _, row := range t[h.from:h.to] {
		block = append(block, row[(part*h.Heads+h.number)*h.width():][:h.width()])
	}
	return block
}

func (h head) weights(qkv table) table {
	queries, keys, weights := h.of(qkv, query), h.of(qkv, key), zeros(h.to-h.from, h.to-h.from)
	for i, row := range weights {
		for k := range row {
			row[k] = dot(queries[i], keys[k]) * h.scale()
			if !h.Bias.Empty() {
				row[k] += float64(h.Bias.Row(h.number)[h.Bias.Cols/2+k-i])
			}
		}
		logTotal := logSumExp(row)
		for k := range row {
			row[k] = math.Exp(row[k] - logTotal)
		}
	}
	return weights
}

func (plain) SelfAttend(a device.SelfAttention) {
	qkv, out := load(a.QKV), zerosLike(a.Out)
	eachHead(a, func(h head) {
		mixed, values := h.of(out, 0), h.of(qkv, value)
		for i, weights := range h.weights(qkv) {
			addProduct(mixed[i], weights, values)
		}
	})
	store(a.Out, out)
}

func (plain) SelfAttendGrad(dQKV, dOut device.Matrix, a device.SelfAttention) {
	qkv, dy, d := load(a.QKV), load(dOut), zerosLike(a.QKV)
	eachHead(a, func(h head) {
		queries, keys, dQueries, dKeys := h.of(qkv, query), h.of(qkv, key), h.of(d, query), h.of(d, key)
		for i, weights := range h.weights(qkv) {
			dWeights := make([]float64, len(weights))
			addProductGrad(h.of(dy, 0)[i], weights, h.of(qkv, value), dWeights, h.of(d, value))
			expected := dot(weights, dWeights)
			for k := range weights {
				dScore := weights[k] * (dWeights[k] - expected) * h.scale()
				addScaled(dQueries[i], dScore, keys[k])
				addScaled(dKeys[k], dScore, queries[i])
			}
		}
	})
	store(dQKV, d)
}
