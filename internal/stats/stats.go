// Package stats summarises and compares the results of experiments. An empty
// sample gives 0, not NaN, which JSON cannot hold.
package stats

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Summary is a sample's mean and spread.
type Summary struct {
	N      int     `json:"n"`
	Mean   float64 `json:"mean"`
	StdDev float64 `json:"std_dev"`
	Min    float64 `json:"min"`
	Max    float64 `json:"max"`
}

// Summarize returns the summary of values.
func Summarize(values []float64) Summary {
	if len(values) == 0 {
		return Summary{}
	}
	return Summary{len(values), Mean(values), StdDev(values), slices.Min(values), slices.Max(values)}
}

// Percent writes a summary of fractions as "86.5 ± 0.4". One value has no spread.
func (s Summary) Percent() string {
	switch s.N {
	case 0:
		return "-"
	case 1:
		return fmt.Sprintf("%.1f", 100*s.Mean)
	}
	return fmt.Sprintf("%.1f ± %.1f", 100*s.Mean, 100*s.StdDev)
}

// Mean returns the arithmetic mean.
func Mean(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	return stat.Mean(values, nil)
}

// StdDev returns the sample standard deviation, or 0 for a single value.
func StdDev(values []float64) float64 {
	if len(values) < 2 {
		return 0
	}
	return stat.StdDev(values, nil)
}

// Median returns the middle value, or the mean of the middle two.
func Median(values []float64) float64 { return Quantile(values, 0.5) }

// Quantile returns the p-quantile, for p from 0 to 1. It interpolates as R and
// NumPy do by default, which neither of gonum's two methods does. The values
// keep their order.
func Quantile(values []float64, p float64) float64 {
	if len(values) == 0 {
		return 0
	}
	sorted := slices.Sorted(slices.Values(values))
	whole, fraction := math.Modf(p * float64(len(sorted)-1))
	below := int(whole)
	above := min(below+1, len(sorted)-1)
	return sorted[below] + fraction*(sorted[above]-sorted[below])
}

// Comparison says how far, and how surely, one system is ahead of another.
type Comparison struct {
	Difference float64 `json:"difference"` // the mean of a - b
	Low        float64 `json:"low"`        // its 95% bootstrap interval
	High       float64 `json:"high"`
	P          float64 `json:"p"` // two-sided, by a paired permutation test
}

const resampleBits = 14 // 16,384 resamples: every permutation of up to 14 pairs

// Paired compares a[i] with b[i], the scores of two systems on the same seed,
// fold or example. Equal input gives an equal result. It panics if the
// lengths differ.
func Paired(a, b []float64) Comparison {
	if len(a) != len(b) {
		panic("stats: paired samples differ in length")
	}
	if len(a) == 0 {
		return Comparison{P: 1}
	}
	differences := make([]float64, len(a))
	for i := range a {
		differences[i] = a[i] - b[i]
	}
	random := rand.New(rand.NewPCG(1, 1))
	means := make([]float64, 1<<resampleBits)
	for i := range means {
		for range differences {
			means[i] += differences[random.IntN(len(differences))]
		}
		means[i] /= float64(len(differences))
	}
	return Comparison{Mean(differences), Quantile(means, 0.025), Quantile(means, 0.975), signFlipTest(differences, random)}
}

// signFlipTest returns the share of sign patterns under which the differences
// sum at least as far from 0 as they do. Pattern 0 is the observed one.
func signFlipTest(differences []float64, random *rand.Rand) float64 {
	var observed, scale float64
	for _, d := range differences {
		observed += d
		scale += math.Abs(d)
	}
	threshold := math.Abs(observed) - 1e-9*scale // rounding must not break ties
	exact := len(differences) <= resampleBits
	patterns, extreme := 1<<min(len(differences), resampleBits), 1
	for pattern := 1; pattern < patterns; pattern++ {
		sum := 0.0
		for i, d := range differences {
			if exact && pattern>>i&1 == 1 || !exact && random.IntN(2) == 1 {
				d = -d
			}
			sum += d
		}
		if math.Abs(sum) >= threshold {
			extreme++
		}
	}
	return float64(extreme) / float64(patterns)
}
