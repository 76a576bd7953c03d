package kernel

import "math"

// Softmax sets dst to the softmax of src and returns log Σ exp(src).
func (s *Set) Softmax(dst, src []float32) float32 {
	highest := s.Max(src)
	sum := s.ExpSum(dst, src, -highest)
	s.Affine(dst, dst, 1/sum, 0)
	return highest + float32(math.Log(float64(sum)))
}

func maxPlain(x []float32) float32 {
	highest := float32(-math.MaxFloat32)
	for _, v := range x {
		highest = max(highest, v)
	}
	return highest
}

// expSumPlain sets dst = exp(src + shift) and returns its sum.
func expSumPlain(dst, src []float32, shift float32) (sum float32) {
	for i := range dst {
		dst[i] = exp(src[i] + shift)
		sum += dst[i]
	}
	return sum
}

// exp stops at ±60, which keeps later products clear of denormals.
func exp(x float32) float32 { return float32(math.Exp(float64(min(max(x, -60), 60)))) }
