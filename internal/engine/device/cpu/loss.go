package cpu

import (
	"math"

	"github.com/purport/purport/internal/engine/device"
)

type crossEntropyJob struct{ device.CrossEntropy }

// CrossEntropy implements device.Device.
func (d *Device) CrossEntropy(c device.CrossEntropy) {
	d.entropy = crossEntropyJob{c}
	if c.Scores.Empty() {
		d.pool.run(&d.entropy, c.Logits.Rows, rowsPerTask(2*c.Logits.Cols))
	} else {
		d.pool.run(&d.entropy, c.Spans.Lanes.Spans(), 1)
	}
}

// run takes rows or, with a pointer, one lane.
func (j *crossEntropyJob) run(w *worker, from, to int) {
	var symbols []int32
	if !j.Scores.Empty() {
		first, end := j.Spans.Range(from)
		symbols = j.Symbols.Host[first:end]
		from, to = j.Spans.Lanes.Span(from)
	}
	for row := from; row < to; row++ {
		j.row(w, row, symbols)
	}
}

func (j *crossEntropyJob) row(w *worker, row int, symbols []int32) {
	vocabulary, gold := j.Logits.Cols, j.Gold.Host[row]
	scores, p := w.a.Take(vocabulary+len(symbols)), w.b.Take(vocabulary+len(symbols))
	copy(scores, j.Logits.Row(row))
	logGold := math.Inf(-1) // of the sum of exp(score) over the ways to produce gold
	if int(gold) < vocabulary {
		logGold = float64(scores[gold])
	}
	for k, symbol := range symbols {
		scores[vocabulary+k] = j.Scores.Row(row)[k]
		if symbol == gold {
			score := float64(scores[vocabulary+k])
			logGold = max(logGold, score) + math.Log1p(math.Exp(-math.Abs(logGold-score)))
		}
	}
	logTotal := w.Softmax(p, scores)
	spread := j.Smoothing / float32(vocabulary)
	j.Loss.Host[row] = logTotal - (1-j.Smoothing)*float32(logGold) - spread*w.Sum(scores[:vocabulary])
	if j.DLogits.Empty() {
		return
	}

	goldShare := func(i int) float32 {
		return j.Scale * (1 - j.Smoothing) * float32(math.Exp(float64(scores[i])-logGold))
	}
	dLogits := j.DLogits.Row(row)
	w.Affine(dLogits, p, j.Scale, -j.Scale*spread)
	if int(gold) < vocabulary {
		dLogits[gold] -= goldShare(int(gold))
	}
	if j.Scores.Empty() {
		return
	}
	dScores := j.DScores.Row(row)
	clear(dScores)
	for k, symbol := range symbols {
		dScores[k] = j.Scale * p[vocabulary+k]
		if symbol == gold {
			dScores[k] -= goldShare(vocabulary + k)
		}
	}
}

// SquaredError implements device.Device.
func (d *Device) SquaredError(s device.SquaredError) {
	w := d.pool.workers[0]
	difference := w.a.Take(s.X.Cols)
	for row, pair := range s.Pairs.Host {
		if pair < 0 {
			clear(difference)
		} else {
			copy(difference, s.X.Row(row))
			w.AddScaled(difference, s.Targets.Row(int(pair)), -1)
		}
		s.Loss.Host[row] = w.Dot(difference, difference)
		if !s.DX.Empty() {
			w.Affine(s.DX.Row(row), difference, 2*s.Scale, 0)
		}
	}
}
