package decoder

import (
	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/graph"
	"github.com/purport/purport/internal/engine/kernel"
	"github.com/purport/purport/internal/engine/layout"
)

// An ensemble is trained LSTM decoders under one search. Its probability for a
// symbol is the mean of its members'.
type ensemble struct {
	search
	device    device.Device
	members   []*stepper
	kernels   *kernel.Set
	smoothing float32

	place     layout.Place
	attention [][]float32 // the first member's, for each state

	probabilities, weights, row []float32
}

// Trained returns the decoder of one or more networks of this shape, which were
// trained with the given label smoothing. It serves the goroutine that has the device.
func (d LSTM) Trained(on device.Device, members []*graph.Frozen, smoothing float32) Decoder {
	e := &ensemble{device: on, kernels: kernel.Available()[0], smoothing: smoothing}
	for _, weights := range members {
		e.members = append(e.members, d.newStepper(on, weights))
	}
	e.score = e.average
	return e
}

func (e *ensemble) Decode(in *Input, o Options) []Form {
	e.place, e.attention = layout.Alone(len(in.Words)), append(e.attention[:0], nil) // the context has none
	for i, member := range e.members {
		member.begin(in.States[i], e.place)
	}
	forms := e.run(in, o)
	for i := 0; o.Explain && i < len(forms); i++ {
		for _, state := range forms[i].states {
			forms[i].Attention = append(forms[i].Attention, e.attention[state])
		}
	}
	return forms
}

func (e *ensemble) average(step *step) []float32 {
	count := len(step.Inputs)
	e.probabilities = append(e.probabilities[:0], make([]float32, count*e.Symbols)...)
	// Smoothing taught the network never to exceed 1 − smoothing. Left as it is,
	// that would tax every symbol, and so favour short forms.
	share := 1 / (float32(len(e.members)) * (1 - e.smoothing))
	e.runMembers(step)
	for _, member := range e.members {
		symbols, positions := len(member.logits)/count, len(member.scores)/count
		for i := range count {
			e.row = append(append(e.row[:0], member.logits[i*symbols:][:symbols]...), member.scores[i*positions:][:positions]...)
			e.kernels.Softmax(e.row, e.row)
			sum := e.probabilities[i*e.Symbols:][:e.Symbols]
			e.kernels.AddScaled(sum[:symbols], e.row, share)
			for word, symbol := range e.Copies {
				if symbol >= 0 {
					sum[symbol] += share * e.row[symbols+int(e.place.Word(word))]
				}
			}
		}
	}
	for i, p := range e.probabilities {
		if p > 1 {
			e.probabilities[i] = 1
		}
	}
	if e.Explain {
		e.keepAttention(count)
	}
	return e.probabilities
}

// runMembers takes the step in all members, and waits once for all their results.
func (e *ensemble) runMembers(step *step) {
	for _, member := range e.members {
		member.run(step)
	}
	if e.Explain {
		e.weights = e.members[0].Weights.DownloadLater(e.weights)
	}
	_ = e.device.Sync() // a failure stays, for the device's owner to report
}

// keepAttention records the latest step's weights on the words, in their order.
func (e *ensemble) keepAttention(count int) {
	for i := range count {
		row := make([]float32, len(e.Words))
		for word := range row {
			row[word] = e.weights[i*len(e.weights)/count+int(e.place.Word(word))]
		}
		e.attention = append(e.attention, row)
	}
}
