package assistant

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/purport/purport/bench/internal/stats"
	"github.com/purport/purport/bench/internal/table"
)

// A Report is the experiment's result.
type Report struct {
	Dev     bool     `json:"dev"`
	Cells   []Cell   `json:"cells"`
	Missing []string `json:"missing,omitempty"`
}

// A Cell sums up one system on one set, over its seeds.
type Cell struct {
	Set              string        `json:"set"`
	System           string        `json:"system"`
	Decoders         []string      `json:"decoders,omitempty"`
	Accuracy         stats.Summary `json:"accuracy"`
	CalibrationError stats.Summary `json:"calibration_error"`
	ArgumentF1       stats.Summary `json:"argument_f1,omitzero"`
	Seconds          stats.Summary `json:"seconds"`
	ModelMebibytes   stats.Summary `json:"model_mebibytes"`
	PeakMebibytes    stats.Summary `json:"peak_mebibytes"`
}

func newReport(trials []trial, outcomes []outcome, dev bool, missing []string) *Report {
	var systems []system
	for _, t := range trials {
		if !slices.Contains(systems, t.system) {
			systems = append(systems, t.system)
		}
	}
	r := &Report{Dev: dev, Missing: missing}
	for _, row := range allRows() {
		for test, name := range row.testNames() {
			for _, s := range systems {
				var own []outcome
				for i, t := range trials {
					if t.row.name == row.name && t.system == s {
						own = append(own, outcomes[i])
					}
				}
				if own != nil {
					r.Cells = append(r.Cells, newCell(name, s, own, test))
				}
			}
		}
	}
	return r
}

func newCell(set string, s system, outcomes []outcome, test int) Cell {
	var accuracy, calibration, f1, seconds, size, peak []float64
	var decoders []string
	for _, o := range outcomes {
		accuracy, seconds = append(accuracy, o.Scores[test].Accuracy), append(seconds, o.Seconds)
		if e := o.Scores[test].CalibrationError; e != nil {
			calibration = append(calibration, *e)
		}
		if f := o.Scores[test].ArgumentF1; f != nil {
			f1 = append(f1, *f)
		}
		if o.ModelBytes > 0 {
			size = append(size, float64(o.ModelBytes)/(1<<20))
		}
		if o.Mebibytes > 0 {
			peak = append(peak, o.Mebibytes)
		}
		if o.Decoder != "" && !slices.Contains(decoders, o.Decoder) {
			decoders = append(decoders, o.Decoder)
		}
	}
	return Cell{
		Set: set, System: s.String(), Decoders: decoders, Accuracy: stats.Summarize(accuracy), CalibrationError: stats.Summarize(calibration),
		ArgumentF1: stats.Summarize(f1), Seconds: stats.Summarize(seconds), ModelMebibytes: stats.Summarize(size), PeakMebibytes: stats.Summarize(peak),
	}
}

// String returns the report in Markdown.
func (r *Report) String() string {
	mean := func(format string, s stats.Summary) string {
		if s.N == 0 {
			return ""
		}
		return fmt.Sprintf(format, s.Mean)
	}
	titles, sets := []string{"Set"}, []string{}
	costs := table.New("Set", "System", "Decoder", "Calibration error", "Argument F1", "Training s", "Model MiB", "Peak MiB")
	for _, c := range r.Cells {
		if sets = append(sets, c.Set); !slices.Contains(titles, c.System) {
			titles = append(titles, c.System)
		}
		costs.Add(c.Set, c.System, cmp.Or(strings.Join(c.Decoders, ", "), "-"),
			mean("%.3f", c.CalibrationError), mean("%.3f", c.ArgumentF1), mean("%.1f", c.Seconds), mean("%.1f", c.ModelMebibytes), mean("%.0f", c.PeakMebibytes))
	}
	accuracy := table.New(titles...)
	for _, set := range slices.Compact(sets) {
		cells := slices.Repeat([]any{""}, len(titles))
		cells[0] = set
		for _, c := range r.Cells {
			if c.Set == set {
				cells[slices.Index(titles, c.System)] = fmt.Sprintf("%s (%d)", c.Accuracy.Percent(), c.Accuracy.N)
			}
		}
		accuracy.Add(cells...)
	}
	scored := "Test"
	if r.Dev {
		scored = "Development"
	}
	text := accuracy.Under(scored+" accuracy in per cent: mean ± standard deviation (runs).") + costs.Under("Means, training on one thread.")
	if len(r.Missing) > 0 {
		text += fmt.Sprintf("Not in the data folder: %s.\n", strings.Join(r.Missing, ", "))
	}
	return text
}
