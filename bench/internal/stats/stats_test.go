package stats

import (
	"math"
	"slices"
	"testing"
)

func near(t *testing.T, name string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %v, want %v", name, got, want)
	}
}

func TestSummaries(t *testing.T) {
	values := []float64{0.9, 0.2, 0.4, 0.5}
	near(t, "mean", Mean(values), 0.5, 1e-12)
	near(t, "deviation", StdDev(values), math.Sqrt(0.26/3), 1e-12)
	near(t, "median", Median(values), 0.45, 1e-12)
	near(t, "lower quartile", Quantile(values, 0.25), 0.35, 1e-12)
	near(t, "maximum", Quantile(values, 1), 0.9, 0)
	near(t, "empty", Mean(nil)+StdDev(nil)+Median(nil), 0, 0)
	for n, want := range map[int]string{0: "-", 1: "90.0", 4: "50.0 ± 29.4"} {
		if got := Summarize(values[:n]).Percent(); got != want {
			t.Errorf("%d values gave %q, want %q", n, got, want)
		}
	}
}

func TestPairedIsExactForFewPairs(t *testing.T) {
	a, b := []float64{0.9, 0.8, 0.7, 0.6, 0.5}, []float64{0.8, 0.6, 0.4, 0.5, 0.3}
	near(t, "p of five wins", Paired(a, b).P, 2.0/32, 0)
	near(t, "p of five losses", Paired(b, a).P, 2.0/32, 0)
	near(t, "difference", Paired(a, b).Difference, 0.18, 1e-12)
	near(t, "p of equals", Paired(a, a).P, 1, 0)
	near(t, "p of nothing", Paired(nil, nil).P, 1, 0)
}

func TestPairedAgreesWithTheBinomialDistribution(t *testing.T) {
	wins := append(slices.Repeat([]float64{1}, 60), slices.Repeat([]float64{-1}, 40)...)
	got := Paired(wins, make([]float64, 100))
	near(t, "p", got.P, 0.0569, 0.006) // the sign test for 60 of 100
	margin := 1.96 * math.Sqrt(0.96/100)
	near(t, "low", got.Low, 0.2-margin, 0.02)
	near(t, "high", got.High, 0.2+margin, 0.02)
}

func TestPairedBootstrap(t *testing.T) {
	// With one win in 100, a resample leads by two or more with probability
	// 1 - 0.99^100 - 0.99^99.
	b := make([]float64, 100)
	a := append(make([]float64, 99), 1)
	if p := PairedBootstrap(a, b); math.Abs(p-0.264) > 0.015 {
		t.Error(p)
	}
	if p := PairedBootstrap(b, b); p != 1 {
		t.Error(p)
	}
}
