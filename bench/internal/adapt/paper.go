package adapt

import (
	"fmt"
	"strings"

	"github.com/purport/purport/bench/internal/table"
)

// papersLessons has the paper's numbers of synonym pairs.
var papersLessons = map[string]int{"geo": 180, "atis": 161}

func papersBases() (bases []Base) {
	for _, set := range []string{"geo", "atis"} {
		for _, decoder := range []string{"seq", "tree"} {
			bases = append(bases, Base{set, "paper", decoder, true}, Base{set, "paper", decoder, false})
		}
	}
	return bases
}

// papersMethod starts new words from their vectors, as the paper does, if there are any.
func (e *experiment) papersMethod() string {
	if e.Vectors == "" {
		return "encoder"
	}
	return encoderVectors
}

// papersTable compares each run with tuning all of the plain model.
func (r *Report) papersTable() *table.Table {
	return r.tableOf(func(x Result, all outcomes) []any {
		if x.Kind != papersOwn {
			return nil
		}
		plain, speedup := x.Base, ""
		plain.Plain = true
		if baseline := r.find(plain, papersOwn, "full"); baseline != nil && strings.HasPrefix(x.Method, "encoder") {
			speedup = speedupOver(baseline.curve(), all.curve())
		}
		best := bestOf(all.curve())
		return []any{x.Base, x.Method, len(all), all.percent(reference), fmt.Sprintf("%.1f", 100*best.Accuracy), milliseconds(best.Seconds), all.percent(retrained), speedup}
	}, "Model", "Method", "Lessons", "Reference", "Best", "ms to best", "At the end", "t_b/t_p")
}
