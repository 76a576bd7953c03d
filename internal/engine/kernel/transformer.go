package kernel

import "math"

// normal returns Φ(x), the standard normal distribution function.
func normal(x float64) float64 { return math.Erfc(-x/math.Sqrt2) / 2 }

func geluPlain(dst, src []float32) {
	for i := range dst {
		dst[i] = src[i] * float32(normal(float64(src[i])))
	}
}

func geluGradPlain(dx, dy, x []float32) {
	for i := range dx {
		v := float64(x[i])
		dx[i] = dy[i] * float32(normal(v)+v*math.Exp(-v*v/2)/(math.Sqrt2*math.SqrtPi))
	}
}

func addProductPlain(dst, base, a, b []float32, scale float32) {
	for i := range dst {
		dst[i] = base[i] + scale*a[i]*b[i]
	}
}
