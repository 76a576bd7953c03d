package floating

import "context"

// Score is a model's result on some examples.
type Score struct {
	Examples int `json:"examples"`
	// Correct counts the best guesses that leave the desired state, even those
	// that Parse would doubt. Guesses that tie share one point. It includes Refused.
	Correct  float64 `json:"correct"`
	Accuracy float64 `json:"accuracy"`
	// Reachable counts the examples with any correct candidate.
	Reachable int `json:"reachable"`
	// Answered counts the examples for which there is no doubt, and
	// AnsweredCorrectly those where it leaves the desired state.
	Answered          int `json:"answered"`
	AnsweredCorrectly int `json:"answered_correctly"`
	// ToRefuse counts the examples that are not to be carried out, and Refused
	// those of them that are doubted.
	ToRefuse int `json:"to_refuse"`
	Refused  int `json:"refused"`
}

// Evaluate parses each example and compares the result with its desired state.
func (m *Model) Evaluate(ctx context.Context, examples []Example) (Score, error) {
	score := Score{Examples: len(examples)}
	for i, e := range examples {
		if err := ctx.Err(); err != nil {
			return Score{}, err
		}
		t, err := labelledTurn(e)
		var u understanding
		if err == nil {
			u, err = m.understand(ctx, t)
		}
		if err != nil {
			return Score{}, inExample(i, e, err)
		}
		score.add(e, u)
	}
	score.Accuracy = score.Correct / float64(max(1, score.Examples))
	return score, nil
}

func (s *Score) add(e Example, u understanding) {
	if u.doubts == nil {
		s.Answered++
	}
	switch {
	case e.Refuse && u.doubts != nil:
		s.Refused++
		s.Correct++
	case u.credit == 1 && u.doubts == nil:
		s.AnsweredCorrectly++
	}
	if s.Correct += u.credit; e.Refuse {
		s.ToRefuse++
	}
	if u.reachable || e.Refuse {
		s.Reachable++
	}
}
