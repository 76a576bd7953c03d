package floating

import (
	"context"

	"github.com/purport/purport/internal/floating/learn"
)

// Score is a model's result on some examples.
type Score struct {
	Examples int `json:"examples"`
	// Correct counts the best guesses that leave the desired state, even those
	// that Parse would doubt. Guesses that tie share one point.
	Correct  float64 `json:"correct"`
	Accuracy float64 `json:"accuracy"`
	// Reachable counts the examples with any correct candidate.
	Reachable int `json:"reachable"`
	// Answered counts the examples for which Parse returns a call, and
	// AnsweredCorrectly those where it leaves the desired state.
	Answered          int `json:"answered"`
	AnsweredCorrectly int `json:"answered_correctly"`
}

// Evaluate parses each example and compares the result with its desired state.
func (m *Model) Evaluate(ctx context.Context, examples []Example) (Score, error) {
	score := Score{Examples: len(examples)}
	for i, e := range examples {
		if err := ctx.Err(); err != nil {
			return Score{}, err
		}
		p, caller, err := m.file.Options.prepareExample(e, m.vocabulary)
		if err != nil {
			return Score{}, inExample(i, e, err)
		}
		p.Search(m.weights, func(ranking learn.Ranking) {
			score.Correct += ranking.Credit()
			if ranking.Reachable() {
				score.Reachable++
			}
			if choices := ranking.Choices(); doubt(choices, ranking.Read) == nil {
				score.Answered++
				if ranking.Candidates[choices[0].Candidate].Correct {
					score.AnsweredCorrectly++
				}
			}
		})
		if caller.Panic != nil {
			return Score{}, inExample(i, e, caller.Panic)
		}
	}
	score.Accuracy = score.Correct / float64(max(1, score.Examples))
	return score, nil
}
