package parser

import (
	"github.com/purport/purport/internal/decoder"
	"github.com/purport/purport/internal/device"
	"github.com/purport/purport/internal/encoder"
	"github.com/purport/purport/internal/kernel"
	"github.com/purport/purport/internal/network"
)

// A session searches for one sentence's forms at a time. An ensemble's
// probability for a symbol is the mean of its members'.
type session struct {
	device  device.Device
	kernels *kernel.Set
	runners []*network.Runner
	search  decoder.Search
	scorer  *scorer // made when first needed

	input     *Input
	place     encoder.Place
	smoothing float32
	// attention, if not nil, collects the first member's weights for each state.
	attention [][]float32

	probabilities, row []float32
}

func newSession(d device.Device, members []*network.Frozen) *session {
	s := &session{device: d, kernels: kernel.Available()[0]}
	for _, member := range members {
		s.runners = append(s.runners, member.NewRunner(d))
	}
	s.search.Decoder, s.search.Score = members[0].Decoder(), s.score
	return s
}

func (s *session) run(in *Input, decoding Decoding, wanted int, attention bool) []decoder.Form {
	s.input, s.smoothing, s.attention = in, decoding.Smoothing, nil
	if attention {
		s.attention = [][]float32{nil} // the context has none
	}
	for _, runner := range s.runners {
		s.place = runner.Encode(in.Words)
	}
	s.search.Beam, s.search.MaxSteps = decoding.Beam, decoding.MaxSteps+2*len(in.Copies)
	s.search.Allowed, s.search.Copies, s.search.Grammar = in.allowed, in.Copies, decoding.Grammar
	return s.search.Run(wanted)
}

func (s *session) score(step *decoder.Step) []float32 {
	count, width := len(step.Inputs), len(s.input.allowed)
	s.probabilities = append(s.probabilities[:0], make([]float32, count*width)...)
	// Smoothing taught the network never to exceed 1 − smoothing. Left as it is,
	// that would tax every symbol, and so favour short forms.
	share := 1 / (float32(len(s.runners)) * (1 - s.smoothing))
	for _, runner := range s.runners {
		logits, scores := runner.Step(step)
		symbols, positions := len(logits)/count, len(scores)/count
		for i := range count {
			s.row = append(append(s.row[:0], logits[i*symbols:][:symbols]...), scores[i*positions:][:positions]...)
			s.kernels.Softmax(s.row, s.row)
			sum := s.probabilities[i*width:][:width]
			s.kernels.AddScaled(sum[:symbols], s.row, share)
			for word, symbol := range s.input.Copies {
				if symbol >= 0 {
					sum[symbol] += share * s.row[symbols+int(s.place.Word(word))]
				}
			}
		}
	}
	for i, p := range s.probabilities {
		if p > 1 {
			s.probabilities[i] = 1
		}
	}
	if s.attention != nil {
		s.keepAttention(count)
	}
	return s.probabilities
}

// keepAttention records the latest step's weights on the words, in their order.
func (s *session) keepAttention(count int) {
	weights := s.runners[0].Attention()
	for i := range count {
		row := make([]float32, len(s.input.Words))
		for word := range row {
			row[word] = weights[i*len(weights)/count+int(s.place.Word(word))]
		}
		s.attention = append(s.attention, row)
	}
}
