package kernel

func addPlain(dst, a, b []float32) {
	for i := range dst {
		dst[i] = a[i] + b[i]
	}
}

func addScaledPlain(dst, src []float32, scale float32) {
	for i := range dst {
		dst[i] += scale * src[i]
	}
}

func affinePlain(dst, src []float32, scale, shift float32) {
	for i := range dst {
		dst[i] = scale*src[i] + shift
	}
}

func sumPlain(x []float32) (sum float32) {
	for _, v := range x {
		sum += v
	}
	return sum
}

func dotPlain(a, b []float32) (sum float32) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}

// dropoutPlain keeps and scales element i if the 24-bit hash of seed+i reaches
// the threshold.
func dropoutPlain(dst, src []float32, seed uint32, threshold, scale float32) {
	for i := range dst {
		x := seed + uint32(i)
		x = (x ^ x>>16) * 0x7feb352d
		x = (x ^ x>>15) * 0x846ca68b
		if float32(x>>8) >= threshold {
			dst[i] = scale * src[i]
		} else {
			dst[i] = 0
		}
	}
}
