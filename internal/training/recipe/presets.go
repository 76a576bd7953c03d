package recipe

import (
	"fmt"

	"github.com/purport/purport/internal/engine/device"
)

// Data is what a preset may know of a training set.
type Data struct {
	Examples int
	// Copied is the share of examples whose form repeats a rare word of the sentence.
	Copied float64
	// Labels says that forms are plain labels, and Laid that they repeat their
	// sentences' words in order, within reach of a memory.
	Labels, Laid bool
	// Calls says that they are tool calls, and OnlyDescribed that no tool has examples.
	Calls, OnlyDescribed bool
	// Pretrained says that there is such an encoder.
	Pretrained bool
}

// large is the number of examples from which a set gets a wider network and less
// regularisation.
const large = 2000

// New returns a preset's recipe. The name "" means "default".
func New(preset string, data Data, tree bool) (r Recipe, err error) {
	switch preset {
	case "paper":
		r = paper(data, tree)
	case "", "default":
		r = standard(data)
	case "best":
		r = best(data)
	default:
		return r, fmt.Errorf("there is no preset %q; use default, paper or best", preset)
	}
	if data.Pretrained {
		r.Projection = r.Hidden
	}
	if r.Recall = 0.5; data.Labels || data.Laid || data.Calls {
		r.Recall = 0.7
	}
	r.Tree, r.Layers, r.Precision, r.Smoothing = tree, 1, device.BFloat16, 0.1
	return r, nil
}

// paper is the published architecture and optimiser. Its rate is half the
// published one, which with label smoothing is more accurate.
func paper(data Data, tree bool) Recipe {
	r := Recipe{
		Preset: "paper", Members: 1, MinCount: 2, EmbeddingBound: 0.08, Bucket: true, Batch: 20, Rate: 0.005, Beam: 1,
		Hidden: 150, Dropout: 0.5, Epochs: 90, Pairs: 150,
	}
	if data.Examples >= large {
		r.Hidden, r.Dropout, r.Epochs, r.Pairs = 200, 0.4, 80, 200
	}
	if tree {
		r.Dropout *= 0.7 // as published, the tree decoder takes less
	}
	r.Embedding = r.Hidden
	return r
}

// standard is the preset "default". Its two networks take one core each.
func standard(data Data) Recipe {
	r := Recipe{
		Preset: "default", Bidirectional: true, Lexical: true, Copy: data.Copied > 0.02, Members: 2,
		Spelt: true, Memory: data.Labels || data.Calls || data.Laid && data.Pretrained,
		MinCount: 1, Renumber: true, EmbeddingBound: 0.4, Blend: true, Adam: true, Batch: 20, Beam: 5, Rerank: 0.5,
		Hidden: 128, Embedding: 64, Dropout: 0.35, Rate: 0.007, Epochs: 50,
		Augmentation: Augmentation{Recombine: 0.3, Concatenate: 0.2, DropRare: 0.25},
	}
	if data.Examples >= large {
		r.Hidden, r.Embedding, r.Dropout, r.Rate, r.Epochs, r.Sort = 192, 96, 0.3, 0.006, 40, true
		r.Augmentation = Augmentation{Shuffle: 0.5, DropRare: 0.25}
	}
	if data.Pretrained {
		r.DropAny = 0.05
	}
	if data.Pretrained && data.Examples < large {
		r.Epochs = 70 // its projection learns slowly
	}
	if data.Pretrained && (data.Laid || data.Calls && !data.OnlyDescribed) {
		// An encoder's word vectors, unlike its sentence vectors, gain much from tuning.
		r.Tuning = Tuning{TuneEpochs: tuneEpochs(10, data), TuneLayers: 6, TuneRate: 1e-4, TunePrecision: device.Int8, TuneSlips: 0.15}
	}
	// A tiny set needs as many steps as a small one, and a huge one no more than
	// a large one, down to a few epochs.
	const fewestSeen, mostSeen = 15_000, 400_000
	r.Epochs = min(max(r.Epochs, fewestSeen/max(data.Examples, 30)), max(8, mostSeen/max(data.Examples, 1)))
	return r
}

// best is the default with more networks, trained for longer, and with embeddings
// as wide as the usual word vectors.
func best(data Data) Recipe {
	r := standard(data)
	r.Preset, r.Members, r.Epochs, r.Embedding, r.Rate = "best", 8, r.Epochs*6/5, 100, 0.005
	if data.Examples >= large {
		r.Rerank = 0.3 // so many networks on so much data need less of its help
	}
	const everyLayer = 1000
	if data.Pretrained && data.Labels {
		r.Tuning = Tuning{TuneEpochs: tuneEpochs(6, data), TuneLayers: everyLayer, TuneRate: 5e-5, TunePrecision: device.Int8}
	} else if r.TuneEpochs > 0 {
		r.TuneLayers, r.TuneEpochs = everyLayer, max(6, r.TuneEpochs*3/2)
	}
	return r
}

// tuneEpochs lowers a number of epochs for a set of more than 1,500 examples.
func tuneEpochs(most int, data Data) int {
	return min(most, max(2, most*1500/max(data.Examples, 1)))
}

// Resize changes the width of the states, and that of the embeddings in proportion.
// Adam's rate falls as they grow: at twice what it should be, attention saturates
// and never recovers.
func (r *Recipe) Resize(hidden int) {
	if r.Adam && hidden > r.Hidden {
		r.Rate *= float32(r.Hidden) / float32(hidden)
	}
	r.Embedding, r.Hidden = max(r.Embedding*hidden/r.Hidden, min(hidden, r.Embedding)), hidden
}
