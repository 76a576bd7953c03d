// Package recipe holds every setting of a training run, and the presets that
// choose them from the size of the data.
package recipe

import (
	"fmt"

	"github.com/purport/purport/internal/device"
)

// A Recipe and a training set decide a model, bit for bit on one machine.
type Recipe struct {
	Preset    string           `json:"preset"`
	Seed      uint64           `json:"seed"`
	Precision device.Precision `json:"precision"`

	Embedding     int  `json:"embedding"`
	Hidden        int  `json:"hidden"`
	Layers        int  `json:"layers"`
	Bidirectional bool `json:"bidirectional"`
	Lexical       bool `json:"lexical"`
	Tree          bool `json:"tree"`
	Copy          bool `json:"copy"`
	Members       int  `json:"members"` // of the ensemble

	MinCount int  `json:"min_count"` // rarer words become <unk>
	Renumber bool `json:"renumber"`  // placeholders from left to right
	Pairs    int  `json:"pairs"`     // for paraphrase attention

	// Bucket batches examples of like length together. That keeps the products of
	// every step large, but makes batches less varied.
	Bucket bool `json:"bucket"`
	Epochs int  `json:"epochs"`
	Batch  int  `json:"batch"`
	// Adam has a rate that rises, holds and falls to zero. Otherwise the optimiser
	// is RMSProp, with a rate that decays by 2% an epoch after the fifth.
	Adam      bool    `json:"adam"`
	Rate      float32 `json:"rate"`
	Dropout   float32 `json:"dropout"`
	Smoothing float32 `json:"smoothing"`

	Beam int `json:"beam"`
}

// Data is what a preset may know of a training set.
type Data struct {
	Examples int
	// Copied is the share of examples whose form repeats a rare word of the sentence.
	Copied float64
}

// Presets lists the presets' names.
var Presets = []string{"default", "paper", "best"}

// New returns a preset's recipe. The name "" means "default".
func New(preset string, data Data, tree bool) (Recipe, error) {
	switch preset {
	case "paper":
		return paper(data, tree), nil
	case "", "default", "best":
		r := paper(data, tree)
		r.Preset, r.Adam, r.Rate, r.Epochs, r.Bidirectional, r.MinCount, r.Renumber = "default", true, 0.008, 40, true, 1, true
		r.Copy, r.Pairs = data.Copied > 0.02, 0
		r.Lexical, r.Bucket, r.Hidden, r.Embedding, r.Precision = true, false, 128, 64, device.BFloat16
		if data.Examples >= 2000 {
			r.Epochs, r.Dropout, r.Batch = 16, 0.25, 32
		}
		return r, nil
	}
	return Recipe{}, fmt.Errorf("there is no preset %q; use default, paper or best", preset)
}

// paper is the published architecture and optimiser. Its rate is half the
// published one, with label smoothing, which is more accurate.
func paper(data Data, tree bool) Recipe {
	r := Recipe{
		Preset: "paper", Precision: device.BFloat16, Layers: 1, Tree: tree, Members: 1, MinCount: 2,
		Bucket: true, Batch: 20, Rate: 0.005, Smoothing: 0.1, Beam: 1,
		Hidden: 150, Dropout: 0.5, Epochs: 90, Pairs: 150,
	}
	if data.Examples >= 2000 {
		r.Hidden, r.Dropout, r.Epochs, r.Pairs = 200, 0.4, 80, 200
	}
	r.Embedding = r.Hidden
	return r
}
