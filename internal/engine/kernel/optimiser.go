package kernel

import "math"

// rmsPropPlain clips the gradient, updates its mean square and descends.
func rmsPropPlain(weights, square, gradient []float32, rate, squareDecay, epsilon, clip float32) {
	for i := range weights {
		g := min(max(gradient[i], -clip), clip)
		square[i] = squareDecay*square[i] + (1-squareDecay)*g*g
		weights[i] -= rate * g / (sqrt(square[i]) + epsilon)
	}
}

// adamPlain is rmsPropPlain along the gradient's moving mean.
func adamPlain(weights, square, mean, gradient []float32, rate, squareDecay, epsilon, clip, momentum float32) {
	for i := range weights {
		g := min(max(gradient[i], -clip), clip)
		mean[i] = momentum*mean[i] + (1-momentum)*g
		square[i] = squareDecay*square[i] + (1-squareDecay)*g*g
		weights[i] -= rate * mean[i] / (sqrt(square[i]) + epsilon)
	}
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }
