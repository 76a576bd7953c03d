package transfer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/purport/purport/bench/internal/stats"
	"github.com/purport/purport/bench/internal/table"
	"github.com/purport/purport/internal/parser/confidence"
)

// A Report is the experiment's result.
type Report struct {
	Sets    []Row    `json:"sets"`
	Missing []string `json:"missing,omitempty"`
	// Weights are those of the confidence, fitted to all held-out runs.
	Weights *confidence.Weights `json:"weights,omitempty"`
}

// A Row sums up one set over its seeds.
type Row struct {
	Set      string        `json:"set"`
	Family   string        `json:"family"`
	Accuracy stats.Summary `json:"accuracy"`
	// Baseline is the replaced edition's accuracy for a raw set, and else the peer's.
	Baseline         stats.Summary `json:"baseline"`
	CalibrationError stats.Summary `json:"calibration_error"`
	Noise            stats.Summary `json:"noise"`
	OffTopic         stats.Summary `json:"off_topic_auroc"`
}

func newReport(owners []owner, outcomes []outcome, missing []string) *Report {
	summarize := func(name string, peer bool, value func(outcome) *float64) stats.Summary {
		var values []float64
		for i, whose := range owners {
			if v := value(outcomes[i]); whose.name == name && whose.peer == peer && v != nil {
				values = append(values, *v)
			}
		}
		return stats.Summarize(values)
	}
	accuracy := func(o outcome) *float64 { return &o.Accuracy }
	r := &Report{Missing: missing}
	for _, s := range allSets() {
		row := Row{
			Set: s.name, Family: s.family, Accuracy: summarize(s.name, false, accuracy), Baseline: summarize(s.name, true, accuracy),
			CalibrationError: summarize(s.name, false, func(o outcome) *float64 { return &o.CalibrationError }),
			Noise:            summarize(s.name, false, func(o outcome) *float64 { return &o.Noise }),
			OffTopic:         summarize(s.name, false, func(o outcome) *float64 { return o.OffTopic }),
		}
		if row.Accuracy.N+row.Baseline.N == 0 {
			continue
		}
		if s.family == familyRaw {
			row.Baseline = summarize(s.topic, false, accuracy)
		}
		r.Sets = append(r.Sets, row)
	}
	var cases []confidence.Case
	for _, o := range outcomes {
		const most = 300 // so that the large sets do not decide alone
		cases = append(cases, o.Cases[:min(most, len(o.Cases))]...)
	}
	if len(cases) > 0 {
		weights := confidence.Fit(cases, confidence.Weights{}, 0.5)
		r.Weights = &weights
	}
	return r
}

func (r Row) compared() bool { return r.Accuracy.N > 0 && r.Baseline.N > 0 }

func (r Row) points() float64 { return 100 * (r.Accuracy.Mean - r.Baseline.Mean) }

// String returns the report in Markdown.
func (r *Report) String() string {
	figure := func(s stats.Summary) string {
		if s.N == 0 {
			return "-"
		}
		return fmt.Sprintf("%.3f", s.Mean)
	}
	sets := table.New("Set", "Seeds", "Accuracy %", "Against", "Its accuracy %", "Points", "Calibration error", "By chance", "Off-topic AUROC")
	var families []string
	points := map[string][]float64{}
	for _, row := range r.Sets {
		against, difference := "", ""
		if row.Baseline.N > 0 {
			if against = "peer"; row.Family == familyRaw {
				against = familyReplaced
			}
		}
		if row.compared() {
			difference, points[row.Family] = fmt.Sprintf("%+.1f", row.points()), append(points[row.Family], row.points())
			families = append(families, row.Family)
		}
		sets.Add(row.Set, row.Accuracy.N, row.Accuracy.Percent(), against, row.Baseline.Percent(), difference,
			figure(row.CalibrationError), figure(row.Noise), figure(row.OffTopic))
	}
	var text strings.Builder
	text.WriteString(sets.String())
	if len(families) > 0 {
		means := table.New("Family", "Sets", "Mean points", "Worst set")
		for _, family := range slices.Compact(families) {
			s := stats.Summarize(points[family])
			means.Add(family, s.N, fmt.Sprintf("%+.1f", s.Mean), fmt.Sprintf("%+.1f", s.Min))
		}
		fmt.Fprintf(&text, "\n%s", means)
	}
	if r.Weights != nil {
		fmt.Fprintf(&text, "\nWeights of the confidence, fitted to these runs: %.2f\n", *r.Weights)
	}
	if len(r.Missing) > 0 {
		fmt.Fprintf(&text, "\nNot in the data folder: %s.\n", strings.Join(r.Missing, ", "))
	}
	return text.String()
}
