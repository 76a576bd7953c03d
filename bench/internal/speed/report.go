package speed

import (
	"fmt"
	"slices"
	"strings"

	"github.com/purport/purport/bench/internal/stats"
	"github.com/purport/purport/bench/internal/table"
)

// A Report holds every round's figures.
type Report struct {
	Comparisons []*Comparison `json:"comparisons"`
	Shares      []*Share      `json:"shares_of_peak"`
	Notes       []string      `json:"notes"`
}

// A Comparison is one measure on one workload, for each round. Lower is better.
type Comparison struct {
	Measure  string    `json:"measure"`
	Workload string    `json:"workload"`
	Unit     string    `json:"unit"`
	Ours     []float64 `json:"ours"`
	Peer     []float64 `json:"peer"` // empty if it did not run
}

// A Share is a rate of arithmetic beside one core's peak, for each round.
type Share struct {
	Name   string    `json:"name"`
	GFLOPS []float64 `json:"gflops"`
	Peak   []float64 `json:"peak"`
}

func (r *Report) add(measure, workload, unit string, ours, peer float64) {
	i := slices.IndexFunc(r.Comparisons, func(c *Comparison) bool { return c.Measure == measure && c.Workload == workload })
	if i < 0 {
		// It goes after the last of its measure.
		i = len(r.Comparisons)
		for k, c := range r.Comparisons {
			if c.Measure == measure {
				i = k + 1
			}
		}
		r.Comparisons = slices.Insert(r.Comparisons, i, &Comparison{Measure: measure, Workload: workload, Unit: unit})
	}
	c := r.Comparisons[i]
	if c.Ours = append(c.Ours, ours); peer > 0 {
		c.Peer = append(c.Peer, peer)
	}
}

func (r *Report) addShare(name string, rate, peak float64) {
	i := slices.IndexFunc(r.Shares, func(s *Share) bool { return s.Name == name })
	if i < 0 {
		i, r.Shares = len(r.Shares), append(r.Shares, &Share{Name: name})
	}
	r.Shares[i].GFLOPS, r.Shares[i].Peak = append(r.Shares[i].GFLOPS, rate/1e9), append(r.Shares[i].Peak, peak/1e9)
}

// ratios returns the median and the range of each round's a/b, times scale.
func ratios(a, b []float64, scale float64, format string) (median, spread string) {
	var each []float64
	for i := range min(len(a), len(b)) {
		each = append(each, scale*a[i]/b[i])
	}
	if len(each) == 0 {
		return "", ""
	}
	return fmt.Sprintf(format, stats.Median(each)), fmt.Sprintf(format+" to "+format, slices.Min(each), slices.Max(each))
}

// String returns the report as Markdown.
func (r *Report) String() string {
	var parts []string
	if len(r.Comparisons) > 0 {
		t := table.New("Measure", "Workload", "Ours", "Peer", "Peer ÷ ours", "Range")
		for i, c := range r.Comparisons {
			median := func(values []float64) string {
				if len(values) == 0 {
					return ""
				}
				return figure(stats.Median(values)) + " " + c.Unit
			}
			measure := c.Measure
			if i > 0 && r.Comparisons[i-1].Measure == measure {
				measure = ""
			}
			ratio, spread := ratios(c.Peer, c.Ours, 1, "%.1f")
			t.Add(measure, c.Workload, median(c.Ours), median(c.Peer), ratio, spread)
		}
		parts = append(parts, t.String())
	}
	if len(r.Shares) > 0 {
		t := table.New("On one core", "GFLOPS", "Peak", "Share, %", "Range")
		for _, s := range r.Shares {
			share, spread := ratios(s.GFLOPS, s.Peak, 100, "%.0f")
			t.Add(s.Name, figure(stats.Median(s.GFLOPS)), figure(stats.Median(s.Peak)), share, spread)
		}
		parts = append(parts, t.String())
	}
	for _, note := range r.Notes {
		parts = append(parts, strings.TrimSpace(note)+"\n")
	}
	return strings.Join(parts, "\n")
}

// figure writes three significant digits, or a whole number.
func figure(x float64) string {
	if x >= 100 {
		return fmt.Sprintf("%.0f", x)
	}
	return fmt.Sprintf("%.3g", x)
}
