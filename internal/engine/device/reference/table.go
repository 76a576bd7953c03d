package reference

import (
	"math"

	"github.com/purport/purport/internal/engine/device"
)

// A table is a matrix in float64, as a list of rows.
type table [][]float64

func zeros(rows, cols int) table {
	t := make(table, rows)
	for i := range t {
		t[i] = make([]float64, cols)
	}
	return t
}

func zerosLike(m device.Matrix) table { return zeros(m.Rows, m.Cols) }

func load(m device.Matrix) table {
	t := zerosLike(m)
	for i, row := range t {
		for j, v := range m.Row(i) {
			row[j] = float64(v)
		}
	}
	return t
}

// store rounds t into m, unless m is a result that is not wanted.
func store(m device.Matrix, t table) {
	for i := range m.Len() {
		m.Host[i] = float32(t[i/m.Cols][i%m.Cols])
	}
}

// pick returns indices[i], or i where there are no indices.
func pick(indices device.Ints, i int) int {
	if indices.Empty() {
		return i
	}
	return int(indices.Host[i])
}

func dot(a, b []float64) (sum float64) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}

// addScaled adds scale × x to y.
func addScaled(y []float64, scale float64, x []float64) {
	for i := range x {
		y[i] += scale * x[i]
	}
}

// addProduct adds x w to y.
func addProduct(y, x []float64, w table) {
	for k := range w {
		addScaled(y, x[k], w[k])
	}
}

// addProductGrad adds the gradients of y = x w to dx and dw.
func addProductGrad(dy, x []float64, w table, dx []float64, dw table) {
	for k := range w {
		dx[k] += dot(dy, w[k])
		addScaled(dw[k], x[k], dy)
	}
}

func sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

func logSumExp(x []float64) float64 {
	top, sum := math.Inf(-1), 0.0
	for _, v := range x {
		top = max(top, v)
	}
	for _, v := range x {
		sum += math.Exp(v - top)
	}
	return top + math.Log(sum)
}
