package pretrained

import (
	"context"
	"slices"
	"sync"

	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/language/reading"
	"github.com/purport/purport/internal/threads"
	"github.com/purport/purport/internal/transformer"
)

// A Reader is an encoder on a device. It is safe for concurrent use.
type Reader struct {
	*Encoder
	frozen *transformer.Frozen

	mutex  sync.Mutex // guards the rest
	device device.Device
	idle   []*transformer.Reader
	orders []*order
}

// On returns a reader, which takes the device over.
func (e *Encoder) On(d device.Device) (*Reader, error) {
	frozen, err := e.Model.Respelling().Freeze(d, true)
	if err != nil {
		d.Close()
		return nil, err
	}
	return &Reader{Encoder: e, frozen: frozen, device: d}, nil
}

// Close releases the device. It takes nil.
func (r *Reader) Close() {
	if r == nil {
		return
	}
	for _, reader := range r.idle {
		reader.Close()
	}
	r.idle = nil
	r.device.Close()
}

// Encode calls use with what the transformer makes of some texts, which is valid until
// it returns.
func (r *Reader) Encode(texts []string, use func([]transformer.Encoded)) error {
	r.mutex.Lock()
	if len(r.idle) == 0 {
		r.idle = append(r.idle, r.frozen.NewReader(r.device))
	}
	reader := r.idle[len(r.idle)-1]
	r.idle = r.idle[:len(r.idle)-1]
	r.mutex.Unlock()

	encoded, err := reader.Read(texts)
	if err == nil {
		use(encoded)
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if err != nil {
		reader.Close() // its device may have failed for good
		return err
	}
	r.idle = append(r.idle, reader)
	return nil
}

// Describe gives readings their vectors. Those of one text that come in a row share
// the work. A nil reader does nothing. With a pause, it shares a pass with other callers.
func (r *Reader) Describe(pause Pause, readings ...*reading.Sentence) error {
	if r == nil || len(readings) == 0 {
		return nil
	}
	var texts, mended []string
	var mendings []mending
	for i, s := range readings {
		if i == 0 || s.Text != readings[i-1].Text {
			m := mend(s)
			texts, mended, mendings = append(texts, s.Text), append(mended, m.text), append(mendings, m)
		}
	}
	return r.encodeAfter(pause, mended, func(encoded []transformer.Encoded) {
		for i, m := range mendings {
			m.restore(encoded[i].Tokens)
		}
		at := 0
		for _, s := range readings {
			if s.Text != texts[at] {
				at++
			}
			r.describe(s, encoded[at])
		}
	})
}

// BatchSize is enough sentences for reading the weights to cost little beside using them.
const BatchSize = 16

// DescribeAll is Describe for many, on several cores.
func (r *Reader) DescribeAll(ctx context.Context, readings []*reading.Sentence, cores int) error {
	if r == nil {
		return nil
	}
	batches := slices.Collect(slices.Chunk(readings, BatchSize))
	return threads.Each(ctx, len(batches), cores, func(i int) error { return r.Describe(nil, batches[i]...) })
}

// LearnWords has a new encoder give words vectors too, centred on those of some texts.
func (r *Reader) LearnWords(texts []string) error {
	const most = 128
	sample := make([]string, min(most, len(texts)))
	for i := range sample {
		sample[i] = texts[i*len(texts)/len(sample)]
	}
	c := r.Model.Config
	sums, count := make([]float32, (c.Depth+1)*c.Hidden), 0
	for batch := range slices.Chunk(sample, BatchSize) {
		err := r.Encode(batch, func(encoded []transformer.Encoded) {
			for i, text := range encoded {
				for _, piece := range Pieces(text.Tokens, reading.Span{End: len(batch[i])}) {
					count++
					for layer := range c.Depth + 1 {
						kernels.AddScaled(sums[layer*c.Hidden:][:c.Hidden], text.State(layer, piece), 1)
					}
				}
			}
		})
		if err != nil {
			return err
		}
	}
	kernels.Affine(sums, sums, 1/float32(max(count, 1)), 0)
	r.layers, r.centres = usualLayers(c.Depth), sums
	return nil
}

// Embed returns a unit vector for each text. A nil reader returns none.
func (r *Reader) Embed(texts []string) (vectors [][]float32, err error) {
	if r == nil {
		return nil, nil
	}
	for batch := range slices.Chunk(texts, 4*BatchSize) {
		err := r.Encode(batch, func(encoded []transformer.Encoded) {
			for _, text := range encoded {
				kernels.Affine(text.Vector, text.Vector, inverseLength(text.Vector), 0)
				vectors = append(vectors, slices.Clone(text.Vector))
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return vectors, nil
}
