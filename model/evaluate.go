package model

import (
	"context"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/pipeline"
	"github.com/purport/purport/internal/parser/confidence"
	"github.com/purport/purport/internal/threads"
)

// A Score is a model's exact-match accuracy on some examples. Forms match if they
// are equal apart from spacing and the order of unordered operators' children.
type Score struct {
	Examples int     `json:"examples"`
	Correct  int     `json:"correct"`
	Accuracy float64 `json:"accuracy"` // from 0 to 1
	// CalibrationError is the mean distance between confidence and accuracy, over
	// ten equal bins of confidence.
	CalibrationError float64 `json:"calibration_error"`
	// Calls is there if forms are tool calls.
	Calls *ToolScore `json:"calls,omitempty"`
	// Outcomes has one entry for each example, in order.
	Outcomes []Outcome `json:"-"`
}

// An Outcome is what a model made of one example.
type Outcome struct {
	Result
	Gold    string // the example's form
	Correct bool
}

// Evaluate parses the examples and scores the forms. A rejected one is wrong.
func (m *Model) Evaluate(ctx context.Context, examples []data.Example, o Options) (Score, error) {
	score := Score{Examples: len(examples), Outcomes: make([]Outcome, len(examples))}
	forms := m.parser().Contents().Pipeline
	err := threads.Each(ctx, len(examples), o.Threads, func(i int) error {
		own := o
		own.Turn = o.internal().For(examples[i]).Turn
		result, err := m.ParseWith(examples[i].Sentence, own)
		if err != nil {
			return pipeline.Locate(examples[i], err)
		}
		score.Outcomes[i] = Outcome{result, examples[i].Form, forms.Same(result.Form, examples[i].Form)}
		return nil
	})
	if err != nil {
		return Score{}, err
	}
	answers := make([]confidence.Answer, len(examples))
	for i, outcome := range score.Outcomes {
		answers[i] = confidence.Answer{Confidence: outcome.Confidence, Right: outcome.Correct}
		if outcome.Correct {
			score.Correct++
		}
	}
	if forms.Tools != nil {
		score.Calls = scoreTools(score.Outcomes)
	}
	score.CalibrationError = confidence.CalibrationError(answers)
	score.Accuracy = float64(score.Correct) / float64(max(score.Examples, 1))
	return score, nil
}
