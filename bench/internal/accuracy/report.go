package accuracy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/purport/purport/bench/internal/stats"
	"github.com/purport/purport/bench/internal/table"
)

// A Report holds every run's result.
type Report struct {
	Results []Result       `json:"results"`
	Answers []AnswerResult `json:"answers,omitempty"`
}

func (r *Report) find(set, protocol, system string) []Result {
	return slices.DeleteFunc(slices.Clone(r.Results), func(x Result) bool {
		return x.Set != set || x.Protocol != protocol || x.System != system
	})
}

// accuracy is the share of right answers, among all examples or the unseen ones.
func (r Result) accuracy(unseenOnly bool) float64 {
	right, total := 0, 0
	for i := range r.Right {
		if !unseenOnly || r.Unseen[i] == '1' {
			right, total = right+int(r.Right[i]-'0'), total+1
		}
	}
	return float64(right) / float64(max(total, 1))
}

func summarize(results []Result, unseenOnly bool) stats.Summary {
	var values []float64
	for _, r := range results {
		values = append(values, r.accuracy(unseenOnly))
	}
	return stats.Summarize(values)
}

// String returns the report as Markdown. Apart from the times in the table of
// answers, it is the same however the runs were shared out.
func (r *Report) String() string {
	var text strings.Builder
	for _, p := range protocols {
		t := table.New("Set", "System", "Accuracy, %", "Best", "Unseen lines", "Published")
		for _, set := range sets {
			for _, s := range p.systems {
				results := r.find(set, p.name, s.name)
				if len(results) == 0 {
					continue
				}
				all, figure := summarize(results, false), ""
				if known, ok := published[p.name][s.name][set]; ok {
					figure = fmt.Sprintf("%.1f", known)
				}
				t.Add(set, s.name, fmt.Sprintf("%s (%d)", all.Percent(), all.N), fmt.Sprintf("%.1f", 100*all.Max), summarize(results, true).Percent(), figure)
			}
		}
		text.WriteString(t.Under(p.title + ":"))
	}
	return text.String() + r.pairedTests() + r.answersTable() + others
}

// pairedTests compares each decoder with and without paraphrase attention. The
// unit is an example, scored by its mean over seeds.
func (r *Report) pairedTests() string {
	t := table.New("Set", "Protocol", "Decoder", "Gain, points", "95% interval", "p")
	for _, protocol := range []string{"test", "folds"} {
		for _, set := range sets {
			for _, decoder := range []string{"seq", "tree"} {
				with, without := r.find(set, protocol, decoder+"+pairs"), r.find(set, protocol, decoder)
				if len(with) == 0 || !slices.EqualFunc(with, without, func(a, b Result) bool { return a.Number == b.Number }) {
					continue
				}
				c := stats.Paired(byExample(with), byExample(without))
				t.Add(set, protocol, decoder, fmt.Sprintf("%+.1f", 100*c.Difference), fmt.Sprintf("%+.1f to %+.1f", 100*c.Low, 100*c.High), fmt.Sprintf("%.2f", c.P))
			}
		}
	}
	return t.Under("What paraphrase attention gains, by a paired permutation test over examples:")
}

// byExample averages over seeds, which share their examples, and joins folds.
func byExample(results []Result) (scores []float64) {
	for i, r := range results {
		from, weight := len(scores), 1.0
		if r.Protocol == "test" {
			from, weight = 0, 1/float64(len(results))
		}
		if i == 0 || r.Protocol != "test" {
			scores = append(scores, make([]float64, len(r.Right))...)
		}
		for k := range r.Right {
			scores[from+k] += weight * float64(r.Right[k]-'0')
		}
	}
	return scores
}
