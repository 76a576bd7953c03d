package kernel

import "math"

func sigmoid(x float32) float32 { return 1 / (1 + exp(-x)) }
func tanh(x float32) float32    { return float32(math.Tanh(float64(x))) }

func tanhPlain(dst, src []float32) {
	for i := range dst {
		dst[i] = tanh(src[i])
	}
}

func tanhGradPlain(dx, dy, y []float32) {
	for i := range dx {
		dx[i] = dy[i] * (1 - y[i]*y[i])
	}
}

// gatesPlain activates [i f g o] = recurrent + input, each part width long.
func gatesPlain(gates, recurrent, input []float32, width int) {
	for j := range 4 * width {
		if x := recurrent[j] + input[j]; j/width == 2 {
			gates[j] = tanh(x)
		} else {
			gates[j] = sigmoid(x)
		}
	}
}

// cellPlain advances an LSTM's state, given its activated gates.
func cellPlain(h, c, cBefore, gates []float32) {
	n := len(h)
	for j := range h {
		i, f, g, o := gates[j], gates[n+j], gates[2*n+j], gates[3*n+j]
		c[j] = f*cBefore[j] + i*g
		h[j] = o * tanh(c[j])
	}
}

// cellGradPlain replaces the activated gates by the gradient of what went into
// them, and adds to dcBefore.
func cellGradPlain(gates, dcBefore, dh, dc, c, cBefore []float32) {
	n := len(dh)
	for j := range dh {
		i, f, g, o := gates[j], gates[n+j], gates[2*n+j], gates[3*n+j]
		squashed := tanh(c[j])
		dCell := dc[j] + dh[j]*o*(1-squashed*squashed)
		gates[j] = dCell * g * i * (1 - i)
		gates[n+j] = dCell * cBefore[j] * f * (1 - f)
		gates[2*n+j] = dCell * i * (1 - g*g)
		gates[3*n+j] = dh[j] * squashed * o * (1 - o)
		dcBefore[j] += dCell * f
	}
}
