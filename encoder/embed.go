package encoder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/device/open"
	"github.com/purport/purport/internal/threads"
	"github.com/purport/purport/internal/transformer"
)

// Options configure an [Embedder]. The zero value is float32 on all the processor's cores.
type Options struct {
	// Precision is "f32", "bf16" or "int8": the number format of the matrix products.
	// Hardware that lacks one computes in float32.
	Precision string
	// Device is "cpu" or "cuda".
	Device string
	// Threads limits the cores that all calls use together. Zero means all.
	Threads int
	// Progress, if set, is told how many bytes of a file have been downloaded.
	Progress func(file string, done, total int64)
}

// An Embedder turns sentences into vectors, as sentence-transformers does. It is safe
// for concurrent use.
type Embedder struct {
	width   int
	readers chan *transformer.Reader // those not in use

	inUse  sync.RWMutex
	device device.Device // nil once closed
}

// NewEmbedder serves this module's own packages, which alone can load a model; others call
// Open in package pretrained. It refuses bad options before it loads, which may take minutes.
func NewEmbedder(load func() (*transformer.Model, error), o Options) (_ *Embedder, err error) {
	precision, ok := map[string]device.Precision{
		"": device.Float32, "f32": device.Float32, "bf16": device.BFloat16, "int8": device.Float32,
	}[o.Precision]
	if !ok {
		return nil, fmt.Errorf("there is no precision %q; use f32, bf16 or int8", o.Precision)
	}
	d, err := open.Device(o.Device, open.Options{Threads: 1, Precision: precision})
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			d.Close()
		}
	}()
	m, err := load()
	if err != nil {
		return nil, err
	}
	frozen, err := m.Freeze(d, o.Precision == "int8")
	if err != nil {
		return nil, err
	}
	e := &Embedder{width: m.Config.Hidden, device: d, readers: make(chan *transformer.Reader, threads.Limit(o.Threads))}
	for range cap(e.readers) {
		e.readers <- frozen.NewReader(d)
	}
	return e, nil
}

// Width returns the length of a vector.
func (e *Embedder) Width() int { return e.width }

// Embed returns a vector for each sentence, which does not depend on the others. Of a
// sentence that is longer than the model allows, it reads the beginning.
func (e *Embedder) Embed(ctx context.Context, sentences ...string) ([][]float32, error) {
	e.inUse.RLock()
	defer e.inUse.RUnlock()
	if e.device == nil {
		return nil, errors.New("the embedder is closed")
	}
	vectors, batches := make([][]float32, len(sentences)), batchesOf(sentences, cap(e.readers))
	err := threads.Each(ctx, len(batches), cap(e.readers), func(b int) error {
		texts := make([]string, len(batches[b]))
		for i, sentence := range batches[b] {
			texts[i] = sentences[sentence]
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case reader := <-e.readers:
			defer func() { e.readers <- reader }()
			encoded, err := reader.Read(texts)
			for i := range encoded {
				vectors[batches[b][i]] = slices.Clone(encoded[i].Vector)
			}
			return err
		}
	})
	if err != nil {
		return nil, err
	}
	return vectors, nil
}

// batchesOf divides the sentences' numbers into batches of about equal work. The
// longest come first, so that the workers end together.
func batchesOf(sentences []string, workers int) (batches [][]int) {
	// Work is counted in bytes: about 200 pieces a batch, and two special ones a sentence.
	const batchBytes, specialBytes = 900, 8
	order, total := make([]int, len(sentences)), 0
	for i, sentence := range sentences {
		order[i], total = i, total+len(sentence)+specialBytes
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(len(sentences[b]), len(sentences[a])) })
	rounds := total/(workers*batchBytes) + 1
	for share := total/(workers*rounds) + 1; len(order) > 0; {
		n := 0
		for size := 0; n < len(order) && size < share; n++ {
			size += len(sentences[order[n]]) + specialBytes
		}
		batches, order = append(batches, order[:n]), order[n:]
	}
	return batches
}

// Close waits for calls in progress, and releases the device.
func (e *Embedder) Close() {
	e.inUse.Lock()
	defer e.inUse.Unlock()
	if e.device == nil {
		return
	}
	for range cap(e.readers) {
		(<-e.readers).Close()
	}
	e.device.Close()
	e.device = nil
}
