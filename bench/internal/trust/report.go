package trust

import (
	"fmt"
	"slices"

	"github.com/purport/purport/bench/internal/stats"
	"github.com/purport/purport/bench/internal/table"
)

// A Report is the experiment's result.
type Report struct {
	Outcomes []Outcome `json:"outcomes"`
}

// String returns the report in Markdown.
func (r *Report) String() string {
	t := table.New("Set", "Encoder", "Runs", "Right", "Acted on rightly", "Without the audit", "Acted on wrongly", "Right among acted", "Calibration error", "No form: acted on", "AUROC")
	for i, first := range r.Outcomes {
		alike := func(o Outcome) bool { return o.Set == first.Set && o.Encoder == first.Encoder }
		if slices.IndexFunc(r.Outcomes, alike) < i {
			continue
		}
		of := func(value func(Outcome) *float64) stats.Summary {
			var values []float64
			for _, o := range r.Outcomes {
				if v := value(o); alike(o) && v != nil {
					values = append(values, *v)
				}
			}
			return stats.Summarize(values)
		}
		percent := func(value func(Outcome) *float64) string {
			if s := of(value); s.N > 0 {
				return s.Percent()
			}
			return ""
		}
		calibration, astray, auroc := of(func(o Outcome) *float64 { return &o.CalibrationError }), "", ""
		if first.AUROC != nil {
			astray, auroc = percent(func(o Outcome) *float64 { return &o.ActedAstray }), fmt.Sprintf("%.3f", of(func(o Outcome) *float64 { return o.AUROC }).Mean)
		}
		t.Add(first.Set, first.Encoder, calibration.N,
			percent(func(o Outcome) *float64 { return &o.Right }), percent(func(o Outcome) *float64 { return &o.ActedRightly }),
			percent(func(o Outcome) *float64 { return o.Unaudited }), percent(func(o Outcome) *float64 { return &o.ActedWrongly }),
			percent(func(o Outcome) *float64 { return new(o.ActedRightly / max(o.ActedRightly+o.ActedWrongly, 1e-9)) }),
			fmt.Sprintf("%.3f", calibration.Mean), astray, auroc)
	}
	return t.Under("Sentences in per cent, acting at a confidence of 0.7: mean ± standard deviation.")
}
