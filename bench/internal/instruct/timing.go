package instruct

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/purport/purport/bench/internal/stats"
	"github.com/purport/purport/floating"
)

// Latency summarises the times of single calls of Parse, in milliseconds.
type Latency struct {
	Median float64 `json:"median"`
	P99    float64 `json:"p99"`
}

// timeParsers parses each test instruction once, from its text and state, with
// nothing else running.
func timeParsers(ctx context.Context, train, test split) (map[floating.Parser]Latency, error) {
	latencies := map[floating.Parser]Latency{}
	for _, parser := range []floating.Parser{floating.Phrasal, floating.Chart} {
		model, err := floating.Train(ctx, slices.Concat(train.examples...), floating.Options{Parser: parser, Beam: beam})
		if err != nil {
			return nil, err
		}
		var times []float64
		for _, e := range slices.Concat(test.examples...) {
			start := time.Now()
			if _, err := model.Parse(e.App, e.Initial, e.Instruction); err != nil && !errors.As(err, new(*floating.Doubt)) {
				return nil, err
			}
			times = append(times, 1000*time.Since(start).Seconds())
		}
		latencies[parser] = Latency{stats.Median(times), stats.Quantile(times, 0.99)}
	}
	return latencies, nil
}
