package adapt

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/purport/purport/bench/internal/stats"
	"github.com/purport/purport/bench/internal/table"
)

// A Report is the results of all runs.
type Report struct {
	Results     []Result     `json:"results"`
	Corrections []Correction `json:"corrections,omitempty"`
}

// find returns a run's outcomes, or nil.
func (r *Report) find(b Base, kind, method string) outcomes {
	if i := slices.IndexFunc(r.Results, func(x Result) bool { return x.Base == b && x.Kind == kind && x.Method == method }); i >= 0 {
		return r.Results[i].Outcomes
	}
	return nil
}

// String returns the report's tables as Markdown.
func (r *Report) String() string {
	return r.autoTable().Under("### The method auto, on all lessons") +
		r.rowTable().Under("### Lessons in a row") +
		r.methodsTable().Under("### All methods, on the same sample of lessons") +
		r.peopleTable().Under("### Rewordings by people") + r.papersTable().Under("### The paper's own experiment") + correctionTables(r.Corrections)
}

// tableOf has a row for each result that cells returns any for.
func (r *Report) tableOf(cells func(Result, outcomes) []any, titles ...string) *table.Table {
	t := table.New(titles...)
	for _, result := range r.Results {
		if len(result.Outcomes) == 0 {
			continue
		}
		if row := cells(result, result.Outcomes); row != nil {
			t.Add(row...)
		}
	}
	return t
}

func (r *Report) autoTable() *table.Table {
	return r.tableOf(func(x Result, all outcomes) []any {
		if x.Method != auto || x.Kind == inARow || x.Kind == people {
			return nil
		}
		gaps, seconds := all.each(func(o *Outcome) float64 { return 100 * (o.Reference - o.last().Accuracy) }), all.each(secondsOf)
		rule := ""
		if baseline := r.find(x.Base, x.Kind, bareRule); baseline != nil {
			rule = baseline.percent(retrained)
		}
		return []any{
			x.Base, x.Kind, len(all), all.percent(reference), all.percent(untaught), rule, all.percent(retrained),
			fmt.Sprintf("%.1f ± %.1f", stats.Mean(gaps), stats.StdDev(gaps)/math.Sqrt(float64(len(gaps)))), all.sum(broken),
			milliseconds(stats.Median(seconds)), milliseconds(slices.Max(seconds)), slices.Max(all.each(func(o *Outcome) float64 { return float64(o.Bytes) })),
		}
	}, "Model", "Pairs", "Lessons", "Reference", "Untaught", "Bare rule", "auto", "Points below", "Broken", "Median ms", "Most ms", "Most bytes")
}

func (r *Report) rowTable() *table.Table {
	return r.tableOf(func(x Result, all outcomes) []any {
		if x.Kind != inARow {
			return nil
		}
		last := all[len(all)-1]
		return []any{
			x.Base, len(all), all.percent(reference), all.percent(func(o *Outcome) float64 { return o.Curve[0].Accuracy }), all.percent(retrained),
			last.Broken, milliseconds(slices.Max(all.each(secondsOf))), last.Bytes,
		}
	}, "Model", "Lessons", "Reference", "Just after each", "After all", "Broken", "Most ms", "Bytes in all")
}

// sample returns a run's outcomes for the lessons that the method full was given.
func (r *Report) sample(b Base, kind, method string) outcomes {
	all := r.find(b, kind, method)
	if full := r.find(b, kind, "full"); full != nil {
		return all[:min(len(all), len(full))]
	}
	return all
}

func (r *Report) methodsTable() *table.Table {
	return r.tableOf(func(x Result, _ outcomes) []any {
		full := r.find(x.Base, x.Kind, "full")
		if x.Preset != "paper" || x.Kind == papersOwn || full == nil && (x.Method == auto || x.Method == bareRule) {
			return nil
		}
		all := r.sample(x.Base, x.Kind, x.Method)
		best, sooner, speedup, cheaper := bestOf(all.curve()), "", "", ""
		if baseline := full.curve(); full != nil && x.Method != bareRule {
			if speedup = speedupOver(baseline, all.curve()); best.Seconds > 0 {
				sooner = fmt.Sprintf("%.1f", bestOf(baseline).Seconds/best.Seconds)
			}
			if strings.HasPrefix(x.Method, "encoder") {
				cheaper = fmt.Sprintf("%.1f", baseline[len(baseline)-1].Seconds/float64(len(baseline))/(stats.Mean(all.each(secondsOf))/float64(len(all.curve()))))
			}
		}
		return []any{
			x.Base, x.Kind, x.Method, len(all), all.percent(reference), all.percent(retrained), fmt.Sprintf("%.1f", 100*best.Accuracy), milliseconds(best.Seconds),
			milliseconds(stats.Mean(all.each(func(o *Outcome) float64 { return o.Setup }))), sooner, speedup, cheaper, fmt.Sprintf("%.1f", stats.Mean(all.each(broken))),
		}
	}, "Model", "Pairs", "Method", "Lessons", "Reference", "At the end", "Best", "ms to best", "Setup ms", "Sooner", "t_b/t_p", "Epoch cheaper", "Broken a lesson")
}

// speedupOver divides the time that the baseline takes to reach its best accuracy by
// the time that a method takes to match that.
func speedupOver(baseline, curve []Point) string {
	goal := bestOf(baseline)
	i := slices.IndexFunc(curve, func(p Point) bool { return p.Accuracy >= goal.Accuracy-tolerance })
	if i < 0 || curve[i].Seconds == 0 {
		return "never"
	}
	return fmt.Sprintf("%.1f", goal.Seconds/curve[i].Seconds)
}

// tolerance keeps the order of a sum from deciding between equal accuracies.
const tolerance = 1e-9

// bestOf returns the first point that is as high as any.
func bestOf(curve []Point) (best Point) {
	for i, p := range curve {
		if i == 0 || p.Accuracy > best.Accuracy+tolerance {
			best = p
		}
	}
	return best
}

func (r *Report) peopleTable() *table.Table {
	return r.tableOf(func(x Result, all outcomes) []any {
		if x.Kind != people {
			return nil
		}
		mended := all.sum(func(o *Outcome) float64 { return math.Round(o.last().Accuracy * float64(o.Sentences)) })
		refused := len(slices.DeleteFunc(slices.Clone(all), func(o Outcome) bool { return !o.Refused }))
		return []any{x.Set, x.Method, len(all), refused, all[0].Sentences, mended, all.sum(broken)}
	}, "Data", "Method", "Lessons", "Refused", "Other failing sentences", "Mended, in all", "Broken, in all")
}

// outcomes are those of one run.
type outcomes []Outcome

func reference(o *Outcome) float64 { return o.Reference }
func untaught(o *Outcome) float64  { return o.Untaught }
func retrained(o *Outcome) float64 { return o.last().Accuracy }
func secondsOf(o *Outcome) float64 { return o.last().Seconds }
func broken(o *Outcome) float64    { return float64(o.Broken) }

func (all outcomes) each(value func(*Outcome) float64) []float64 {
	values := make([]float64, len(all))
	for i := range all {
		values[i] = value(&all[i])
	}
	return values
}

func (all outcomes) sum(value func(*Outcome) float64) int {
	return int(math.Round(stats.Mean(all.each(value)) * float64(len(all))))
}

func (all outcomes) percent(value func(*Outcome) float64) string {
	return fmt.Sprintf("%.1f", 100*stats.Mean(all.each(value)))
}

// curve returns the mean over the lessons after each epoch. A refused lesson's one
// point holds for all.
func (all outcomes) curve() (mean []Point) {
	for i := 0; slices.ContainsFunc(all, func(o Outcome) bool { return i < len(o.Curve) }); i++ {
		at := func(o *Outcome) Point { return o.Curve[min(i, len(o.Curve)-1)] }
		mean = append(mean, Point{
			stats.Mean(all.each(func(o *Outcome) float64 { return at(o).Seconds })),
			stats.Mean(all.each(func(o *Outcome) float64 { return at(o).Accuracy })),
		})
	}
	return mean
}

func milliseconds(seconds float64) string {
	if seconds >= 0.1 {
		return fmt.Sprintf("%.0f", 1000*seconds)
	}
	return fmt.Sprintf("%.1f", 1000*seconds)
}
