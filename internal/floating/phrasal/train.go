package phrasal

import (
	"math/rand/v2"

	"github.com/purport/purport/internal/floating/learn"
)

// Each step of training makes as many passes as show it this many examples,
// within bounds.
const (
	wantedUpdates        = 1500
	minPasses, maxPasses = 3, 10
)

// Steps returns the training for problems made by [Instruction]. Each step
// withholds an easier way to explain the data, so that what carries over to
// other applications is learned as well as it can be:
//
//  1. the general features, unaided by the filter and by the effects of calls;
//  2. those with the features of effects, among the calls that pass the filter;
//  3. the features of particular applications, with the others fixed.
func Steps(problems []learn.Problem, v *learn.Vocabulary, seed uint64) []learn.Step {
	random := rand.New(rand.NewPCG(seed, 0))
	var shuffled, unaided []learn.Problem
	for range min(max(wantedUpdates/max(1, len(problems)), minPasses), maxPasses) {
		for _, i := range random.Perm(len(problems)) {
			p := problems[i].(*Problem)
			shuffled, unaided = append(shuffled, exercise{p, isBlocked}), append(unaided, exercise{p, func(*call) bool { return false }})
		}
	}
	step := func(problems []learn.Problem, rate float64, learns func(group string) bool) learn.Step {
		return learn.Step{
			Problems: problems, Passes: 1, Settings: learn.Settings{Rate: rate, L1: 0.0003},
			Learns: func(feature int32) bool { return learns(v.Group(feature)) },
		}
	}
	return []learn.Step{
		step(unaided, 0.3, func(group string) bool { return group != specific && group != "effect" }),
		step(shuffled, 0.15, func(group string) bool { return group != specific }),
		step(shuffled, 0.3, func(group string) bool { return group == specific }),
	}
}
