package report

import (
	"math"

	"github.com/purport/purport/internal/parser/confidence"
	"github.com/purport/purport/model"
)

// plotSide is the side of the plot's square in page.html.
const plotSide = 300

type calibration struct {
	Points     []point
	Ticks      []tick
	Thresholds []threshold
}

// A point is a bin on the plot. Its area grows with its count.
type point struct {
	confidence.Bin
	X, Y, Radius float64
}

type tick struct{ Value, X, Y float64 }

// A threshold is what --min-confidence would do.
type threshold struct {
	Confidence         float64
	Answered, Accuracy float64
	Wrong              int
}

func newCalibration(outcomes []model.Outcome) (c calibration) {
	answers := make([]confidence.Answer, len(outcomes))
	for i, outcome := range outcomes {
		answers[i] = confidence.Answer{Confidence: outcome.Confidence, Right: outcome.Correct}
	}
	for _, bin := range confidence.Bins(answers) {
		if bin.Count > 0 {
			radius := 3 + 13*math.Sqrt(float64(bin.Count)/float64(len(answers)))
			c.Points = append(c.Points, point{bin, plotSide * bin.Confidence, plotSide * (1 - bin.Accuracy), radius})
		}
	}
	for value := 0.0; value <= 1; value += 0.25 {
		c.Ticks = append(c.Ticks, tick{value, plotSide * value, plotSide * (1 - value)})
	}
	for _, least := range []float64{0, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95} {
		answered, wrong := 0, 0
		for _, outcome := range outcomes {
			if outcome.Confidence < least || outcome.Form == "" {
				continue
			}
			if answered++; !outcome.Correct {
				wrong++
			}
		}
		if answered > 0 {
			c.Thresholds = append(c.Thresholds, threshold{least, float64(answered) / float64(len(outcomes)), 1 - float64(wrong)/float64(answered), wrong})
		}
	}
	return c
}
