package instruct

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/purport/purport/bench/internal/stats"
	"github.com/purport/purport/bench/internal/table"
	"github.com/purport/purport/floating"
	"github.com/purport/purport/floating/world"
)

// Report holds the results on the test files. Accuracies run from 0 to 1.
type Report struct {
	Applications []string    `json:"applications"`
	FullGrid     bool        `json:"full_grid"`
	Rows         []Row       `json:"rows"`
	Acting       []ActingRow `json:"acting"`
	// Milliseconds also has the times with an encoder, and of the encoder alone.
	Milliseconds map[floating.Parser]Latency `json:"milliseconds"`
}

// Row is one system. Its slices follow the order of the applications.
type Row struct {
	Name     string        `json:"name"`
	Accuracy []float64     `json:"accuracy"`
	Mean     stats.Summary `json:"mean"`   // of the applications, over the seeds
	Oracle   float64       `json:"oracle"` // the share of examples with a correct candidate
	Paper    float64       `json:"paper,omitzero"`
	Configs  []Config      `json:"configs,omitempty"`
	// P compares GMDP with AdaGrad by a paired bootstrap.
	P []float64 `json:"p,omitempty"`
}

// paperMeans is the last column of the published table.
var paperMeans = map[string]float64{
	"GMDP": 0.445, "GMDP-F": 0.269, "GMDP-A": 0.345, "GMDP-FA": 0.255,
	"AdaGrad": 0.391, "AdaGrad-F": 0.324, "AdaGrad-A": 0.358, "AdaGrad-FA": 0.283,
	"In-domain AdaGrad": 0.597, "In-domain AdaGrad-FA": 0.565,
}

func newReport(applications []*world.Application, results []result, fullGrid bool) *Report {
	report := &Report{FullGrid: fullGrid}
	for _, app := range applications {
		report.Applications = append(report.Applications, app.Name)
	}
	byRow := map[string][]result{}
	var names []string
	for _, r := range results {
		byRow[r.Row], names = append(byRow[r.Row], r), append(names, r.Row)
	}
	for _, name := range slices.Compact(names) {
		row := summarize(byRow[name])
		if name == "GMDP" {
			for app, c := range byRow[name][0].Cells {
				row.P = append(row.P, stats.PairedBootstrap(c.Credits, byRow["AdaGrad"][0].Cells[app].Credits))
			}
		}
		report.Rows = append(report.Rows, row)
	}
	return report
}

// summarize averages the runs of one row.
func summarize(runs []result) Row {
	apps := len(runs[0].Cells)
	row := Row{Name: runs[0].Row, Paper: paperMeans[runs[0].Row], Accuracy: make([]float64, apps)}
	means := make([]float64, len(runs))
	for i, run := range runs {
		for app, c := range run.Cells {
			row.Accuracy[app] += c.Accuracy / float64(len(runs))
			row.Oracle += c.Oracle / float64(len(runs)*apps)
			means[i] += c.Accuracy / float64(apps)
			if c.Config != nil {
				row.Configs = append(row.Configs, *c.Config)
			}
		}
	}
	row.Mean = stats.Summarize(means)
	return row
}

// String returns the report in Markdown.
func (r *Report) String() string {
	percent := func(share float64) string { return fmt.Sprintf("%.1f", 100*share) }
	results := table.New(slices.Concat([]string{"System"}, r.Applications, []string{"Mean", "Paper", "Oracle"})...)
	for _, row := range r.Rows {
		cells := []any{row.Name}
		for app, accuracy := range row.Accuracy {
			text := percent(accuracy)
			if row.P != nil && row.P[app] < 0.05 {
				text += "*"
			}
			cells = append(cells, text)
		}
		paper := ""
		if row.Paper > 0 {
			paper = percent(row.Paper)
		}
		results.Add(append(cells, row.Mean.Percent(), paper, percent(row.Oracle))...)
	}
	grid := "the part of the paper's grid with η = 0.1, λ = 0.001 and one order of the applications"
	if r.FullGrid {
		grid = "the paper's whole grid"
	}
	var text strings.Builder
	fmt.Fprintf(&text, "Test accuracy in percent; zero-shot unless a row says in-domain.\n\n%s\n", results)
	fmt.Fprintf(&text, "* marks a gain over AdaGrad at p < 0.05. ± is the standard deviation over %d seeds.\n", seeds)
	fmt.Fprintf(&text, "The published zero-shot rows are tuned over %s.\n\n", grid)
	acting := table.New("Instructions", "Model", "Encoder", "Best guess", "Right, undoubted", "Wrong, undoubted")
	for _, row := range r.Acting {
		acting.Add(row.Data, row.Model, cmp.Or(row.Encoder, "none"), row.Accuracy.Percent(), row.Right.Percent(), row.Wrong.Percent())
	}
	fmt.Fprintf(&text, "%s\nAn instruction that is not to be carried out is right if it is doubted.\n\n", acting)
	times := table.New("Parser", "Median ms", "99th percentile ms")
	for _, parser := range slices.Sorted(maps.Keys(r.Milliseconds)) {
		times.Add(parser, fmt.Sprintf("%.2f", r.Milliseconds[parser].Median), fmt.Sprintf("%.2f", r.Milliseconds[parser].P99))
	}
	return text.String() + times.String()
}
