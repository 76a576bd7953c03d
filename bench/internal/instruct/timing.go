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
func timeParsers(ctx context.Context, train, test split, r reader) (map[floating.Parser]Latency, error) {
	tasks := map[floating.Parser]func(floating.Example) error{}
	parse := func(model *floating.Model) func(floating.Example) error {
		return func(e floating.Example) error {
			if _, err := model.Parse(e.App, e.Initial, e.Instruction); !errors.As(err, new(*floating.Doubt)) {
				return err
			}
			return nil
		}
	}
	for _, parser := range []floating.Parser{floating.Phrasal, floating.Chart} {
		model, err := floating.Train(ctx, slices.Concat(train.examples...), floating.Options{Parser: parser, Beam: beam})
		if err != nil {
			return nil, err
		}
		if tasks[parser] = parse(model); parser == floating.Phrasal && r.embedder != nil {
			tasks[parser+" with "+floating.Parser(r.name)] = parse(r.with(model))
			tasks[floating.Parser(r.name)+" alone, on the instruction"] = func(e floating.Example) error {
				_, err := r.embedder.Embed(ctx, e.Instruction)
				return err
			}
		}
	}
	latencies := map[floating.Parser]Latency{}
	for name, task := range tasks {
		var times []float64
		for _, e := range slices.Concat(test.examples...) {
			start := time.Now()
			if err := task(e); err != nil {
				return nil, err
			}
			times = append(times, 1000*time.Since(start).Seconds())
		}
		latencies[name] = Latency{stats.Median(times), stats.Quantile(times, 0.99)}
	}
	return latencies, nil
}
