package reference

import "github.com/purport/purport/internal/engine/device"

// mask returns the factor that dropout gives an element.
func mask(drop device.Dropout, index int) float64 {
	if drop.Keeps(index) {
		return float64(drop.Scale())
	}
	return 0
}

func (plain) Gather(dst, src device.Matrix, rows device.Ints, drop device.Dropout) {
	for i := range dst.Rows {
		for j, v := range src.Row(pick(rows, i)) {
			dst.Row(i)[j] = float32(float64(v) * mask(drop, i*dst.Cols+j))
		}
	}
}

func (plain) Scatter(dSrc, dDst device.Matrix, rows device.Ints, drop device.Dropout) {
	sums := zerosLike(dSrc)
	for i, row := range load(dDst) {
		for j, v := range row {
			sums[pick(rows, i)][j] += v * mask(drop, i*dDst.Cols+j)
		}
	}
	store(dSrc, sums)
}

func (plain) Add(dst, a, b device.Matrix) {
	for i := range dst.Host {
		dst.Host[i] = a.Host[i] + b.Host[i]
	}
}

func (plain) Accumulate(total, x device.Matrix) {
	sum := 0.0
	for _, v := range x.Host {
		sum += float64(v)
	}
	total.Host[0] += float32(sum)
}

func (plain) Join(dst, a, b device.Matrix) {
	for i := range dst.Rows {
		copy(dst.Row(i), a.Row(i))
		copy(dst.Row(i)[a.Cols:], b.Row(i))
	}
}

func (plain) Split(a, b, src device.Matrix) {
	for i := range src.Rows {
		copy(a.Row(i), src.Row(i))
		copy(b.Row(i), src.Row(i)[a.Cols:])
	}
}
