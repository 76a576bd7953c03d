package recipe

import "math"

// RateAt returns the learning rate for a batch of an epoch, both counted from 0.
func (r *Recipe) RateAt(epoch, batch, batches int) float32 {
	if !r.Adam {
		return r.Rate * float32(math.Pow(0.98, float64(max(0, epoch-4))))
	}
	const rising, falling = 0.03, 0.6 // shares of the whole run
	done := (float32(epoch) + (float32(batch)+0.5)/float32(batches)) / float32(r.Epochs)
	return r.Rate * min(1, done/rising, (1-done)/falling)
}
