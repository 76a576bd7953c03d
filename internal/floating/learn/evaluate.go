package learn

import "math/rand/v2"

// Evaluation is the result of some weights on some problems.
type Evaluation struct {
	Credits   []float64 `json:"credits"`   // of each problem
	Reachable int       `json:"reachable"` // problems with a correct candidate
}

// Evaluate searches every problem once.
func Evaluate(problems []Problem, w *Weights) Evaluation {
	var e Evaluation
	for _, problem := range problems {
		problem.Search(w, func(r Ranking) {
			e.Credits = append(e.Credits, r.Credit())
			if r.Reachable() {
				e.Reachable++
			}
		})
	}
	return e
}

// Accuracy is the mean credit.
func (e Evaluation) Accuracy() float64 {
	total := 0.0
	for _, credit := range e.Credits {
		total += credit
	}
	return total / float64(max(1, len(e.Credits)))
}

// Oracle is the accuracy that a perfect ranking of the candidates would have.
func (e Evaluation) Oracle() float64 { return float64(e.Reachable) / float64(max(1, len(e.Credits))) }

// PairedBootstrap returns the p-value of "a is no better than b" on the same
// problems: the share of 10,000 resamples in which a's lead is at least twice
// what it is in the sample.
func PairedBootstrap(a, b Evaluation) float64 {
	const resamples = 10_000
	n := len(a.Credits)
	lead := (a.Accuracy() - b.Accuracy()) * float64(n)
	random := rand.New(rand.NewPCG(1, 2))
	extreme := 0
	for range resamples {
		resampled := 0.0
		for range n {
			i := random.IntN(n)
			resampled += a.Credits[i] - b.Credits[i]
		}
		if resampled >= 2*lead-tolerance {
			extreme++
		}
	}
	return float64(extreme) / resamples
}
