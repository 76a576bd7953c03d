// Package stats summarises and compares the results of experiments. An empty
// sample gives 0, not NaN, which JSON cannot hold.
package stats

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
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
	differences, random := floats.SubTo(make([]float64, len(a)), a, b), rand.New(rand.NewPCG(1, 1))
	if len(a) == 0 {
		return Comparison{P: 1}
	}
	means := resampledMeans(differences, 1<<resampleBits, random)
	return Comparison{Mean(differences), Quantile(means, 0.025), Quantile(means, 0.975), signFlipTest(differences, random)}
}

// PairedBootstrap returns the p-value of "a is no better than b" on the same
// examples: the share of 10,000 resamples in which a's lead is at least twice
// what it is in the sample.
func PairedBootstrap(a, b []float64) float64 {
	const resamples, tolerance = 10_000, 1e-12
	differences := floats.SubTo(make([]float64, len(a)), a, b)
	means, lead := resampledMeans(differences, resamples, rand.New(rand.NewPCG(1, 2))), Mean(differences)
	return float64(floats.Count(func(mean float64) bool { return mean >= 2*lead-tolerance }, means)) / resamples
}

func resampledMeans(values []float64, resamples int, random *rand.Rand) []float64 {
	means := make([]float64, resamples)
	for i := range means {
		for range values {
			means[i] += values[random.IntN(len(values))]
		}
		means[i] /= float64(max(1, len(values)))
	}
	return means
}

// signFlipTest returns the share of sign patterns under which the differences
// sum at least as far from 0 as they do. Pattern 0 is the observed one.
func signFlipTest(differences []float64, random *rand.Rand) float64 {
	threshold := math.Abs(floats.Sum(differences)) - 1e-9*floats.Norm(differences, 1) // rounding must not break ties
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
