package reference

import (
	"math"

	"github.com/purport/purport/internal/engine/device"
)

func (plain) CrossEntropy(c device.CrossEntropy) {
	// A row's choices are its logits and then its copy scores.
	vocabulary := c.Logits.Cols
	choices, scores, copies := load(c.Logits), load(c.Scores), make([][]int32, c.Logits.Rows)
	if !c.Scores.Empty() {
		eachQuery(c.Spans, func(i, from, to int) {
			choices[i] = append(choices[i], scores[i][:to-from]...)
			copies[i] = c.Symbols.Host[from:to]
		})
	}
	smoothing, dLogits, dScores := float64(c.Smoothing), zerosLike(c.Logits), zerosLike(c.Scores)
	for i, row := range choices {
		isGold := func(j int) bool {
			if j < vocabulary {
				return j == int(c.Gold.Host[i])
			}
			return copies[i][j-vocabulary] == c.Gold.Host[i]
		}
		var gold []float64
		for j, v := range row {
			if isGold(j) {
				gold = append(gold, v)
			}
		}
		logTotal, logGold := logSumExp(row), logSumExp(gold)
		loss := -(1 - smoothing) * (logGold - logTotal)
		for j, v := range row {
			gradient := math.Exp(v - logTotal)
			if isGold(j) {
				gradient -= (1 - smoothing) * math.Exp(v-logGold)
			}
			if j < vocabulary {
				loss -= smoothing / float64(vocabulary) * (v - logTotal)
				dLogits[i][j] = float64(c.Scale) * (gradient - smoothing/float64(vocabulary))
			} else {
				dScores[i][j-vocabulary] = float64(c.Scale) * gradient
			}
		}
		c.Loss.Host[i] = float32(loss)
	}
	store(c.DLogits, dLogits)
	store(c.DScores, dScores)
}

func (plain) SquaredError(s device.SquaredError) {
	targets, loss, dx := load(s.Targets), zerosLike(s.Loss), zerosLike(s.X)
	for i, difference := range load(s.X) {
		if pair := s.Pairs.Host[i]; pair >= 0 {
			addScaled(difference, -1, targets[pair])
			loss[i][0] = dot(difference, difference)
			addScaled(dx[i], 2*float64(s.Scale), difference)
		}
	}
	store(s.Loss, loss)
	store(s.DX, dx)
}

func (plain) Optimise(rule device.Rule, updates []device.Update) {
	momentum, squareDecay := float64(rule.Momentum), float64(rule.SquareDecay)
	for _, u := range updates {
		rate := float64(rule.Rate) * float64(u.RateFactor)
		for i, gradient := range u.Gradient.Host {
			at := pick(u.Rows, i/u.Gradient.Cols)*u.Gradient.Cols + i%u.Gradient.Cols
			g := float64(max(-rule.Clip, min(gradient, rule.Clip)))
			mean := g
			if momentum != 0 {
				mean = momentum*float64(u.Mean.Host[at]) + (1-momentum)*g
				u.Mean.Host[at] = float32(mean)
			}
			square := squareDecay*float64(u.Square.Host[at]) + (1-squareDecay)*g*g
			u.Square.Host[at] = float32(square)
			u.Weights.Host[at] = float32(float64(u.Weights.Host[at]) - rate*mean/(math.Sqrt(square)+float64(rule.Epsilon)))
		}
	}
}
