package model

import (
	"errors"

	"github.com/purport/purport/encoder"
	"github.com/purport/purport/internal/transformer"
)

// Embedder returns one for the model's pretrained encoder, as training left it: tuned
// if the preset tunes it, and with its weights in eight bits. It may outlive the model.
func (m *Model) Embedder(o encoder.Options) (*encoder.Embedder, error) {
	pretrained := m.parser().Contents().Pretrained
	if pretrained == nil {
		return nil, errors.New("the model has no pretrained encoder; train it with --encoder minilm")
	}
	return encoder.NewEmbedder(func() (*transformer.Model, error) { return pretrained.Model, nil }, o)
}
