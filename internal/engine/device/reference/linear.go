package reference

import (
	"math"

	"github.com/purport/purport/internal/engine/device"
)

func (plain) Linear(l device.Linear) {
	x, w, bias, y := load(l.X), load(l.W), load(l.Bias), zerosLike(l.Y)
	for i, row := range y {
		if !l.Bias.Empty() {
			copy(row, bias[0])
		}
		addProduct(row, x[i], w)
		if l.Tanh {
			for j, v := range row {
				row[j] = math.Tanh(v)
			}
		}
	}
	store(l.Y, y)
}

func (plain) LinearGrad(l device.Linear, d device.LinearGrad) {
	x, w := load(l.X), load(l.W)
	dx, dw, dBias := zerosLike(l.X), zerosLike(l.W), zeros(1, l.W.Cols)
	for i, dy := range load(d.DY) {
		if l.Tanh {
			for j, y := range l.Y.Row(i) {
				dy[j] *= 1 - float64(y)*float64(y)
			}
		}
		addProductGrad(dy, x[i], w, dx[i], dw)
		addScaled(dBias[0], 1, dy)
	}
	store(d.DX, dx)
	store(d.DW, dw)
	store(d.DBias, dBias)
}
