package confidence

import "math"

// A Topic is how close to a memory's examples a sentence must be, to mean anything that they
// do. The odds of its form cannot tell: among a few meanings, one always leads.
type Topic struct {
	// Least is the closeness at which that is as likely as not, and Spread the examples' own.
	Least  float64 `json:"least"`
	Spread float64 `json:"spread"`
}

const leastSpread = 0.35

// UsualTopic serves for meanings that have too few examples to tell.
func UsualTopic() Topic { return Topic{Least: 0.85, Spread: leastSpread} }

func (r Recalled) closeness() float64 {
	return min(r.Familiarity, 1) + 2*r.Nearest + 0.3*(r.Explained-r.New)
}

// LearnTopic puts the edge where about one in thirty of the cases lie beyond it.
func LearnTopic(cases []RecallCase) Topic {
	const (
		fewest, deviations = 5, 1.85
		// Examples from templates are closer to each other than any user will come.
		highest = 1.9
	)
	n, mean, squares := float64(len(cases)), 0.0, 0.0
	if n < fewest {
		return UsualTopic()
	}
	for _, c := range cases {
		mean, squares = mean+c.closeness()/n, squares+c.closeness()*c.closeness()/n
	}
	spread := math.Sqrt(max(squares-mean*mean, leastSpread*leastSpread))
	return Topic{min(mean-deviations*spread*math.Sqrt(1+fewest/n), highest), spread}
}

// Probability returns that of a sentence being on topic.
func (t Topic) Probability(of Recalled) float64 {
	const steepness = 5
	return sigmoid(steepness * (of.closeness() - t.Least) / max(t.Spread, leastSpread))
}
