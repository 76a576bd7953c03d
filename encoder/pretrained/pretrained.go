// Package pretrained opens published sentence encoders. It stands apart from package
// encoder so that a program which only parses links no HTTP client.
package pretrained

import (
	"context"

	"github.com/purport/purport/encoder"
	"github.com/purport/purport/internal/transformer"
	"github.com/purport/purport/internal/transformer/hub"
)

// Open returns the embedder with the given name: "minilm", "mpnet", "multilingual",
// the id of a BERT or MPNet model on the Hugging Face hub, or a folder. A model that is
// not in the hub's cache yet is downloaded.
func Open(ctx context.Context, name string, o encoder.Options) (*encoder.Embedder, error) {
	return encoder.NewEmbedder(func() (*transformer.Model, error) {
		dir, err := hub.Resolve(ctx, name, hub.Options{Progress: o.Progress, Check: transformer.Check})
		if err != nil {
			return nil, err
		}
		return transformer.Read(dir)
	}, o)
}
