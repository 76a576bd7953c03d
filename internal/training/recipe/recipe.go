// Package recipe holds every setting of a training run, and the presets that
// choose them from the size of the data.
package recipe

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/purport/purport/internal/engine/device"
)

// A Recipe and a training set decide a model, bit for bit on one machine.
type Recipe struct {
	Preset    string           `json:"preset"`
	Seed      uint64           `json:"seed"`
	Precision device.Precision `json:"precision"`

	// Memory adds the memory decoder, with the share Recall beside any networks.
	Memory bool    `json:"memory,omitempty"`
	Recall float64 `json:"recall,omitempty"`
	// Projection is the width to which a pretrained encoder's word vectors are narrowed.
	Projection int `json:"projection,omitempty"`
	Tuning
	// Spelt has an unknown word read as a known one that is spelt alike.
	Spelt bool `json:"spelt,omitempty"`

	Embedding     int  `json:"embedding"`
	Hidden        int  `json:"hidden"`
	Layers        int  `json:"layers"`
	Bidirectional bool `json:"bidirectional"`
	Lexical       bool `json:"lexical"`
	Tree          bool `json:"tree"`
	Copy          bool `json:"copy"`
	Members       int  `json:"members"` // of the ensemble; with a memory there may be none

	MinCount int  `json:"min_count"` // rarer words become <unk>
	Renumber bool `json:"renumber"`  // placeholders, from left to right
	Sort     bool `json:"sort"`      // the children of unordered operators
	Pairs    int  `json:"pairs"`     // for paraphrase attention
	Augmentation

	// Embeddings start from ±EmbeddingBound, all other weights from ±0.08.
	EmbeddingBound float32 `json:"embedding_bound"`
	// Blend mixes a word's vector with its random embedding instead of replacing that.
	// Opposites such as "from" and "to" have nearly the same vector.
	Blend bool `json:"blend,omitempty"`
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

	Beam   int     `json:"beam"`
	Rerank float64 `json:"rerank"` // the weight of a reverse model of the beam's forms, or 0
}

// Augmentation says how each epoch's examples are varied.
type Augmentation struct {
	// Recombine and Concatenate add that many examples for each given one.
	Recombine   float64 `json:"recombine"`
	Concatenate float64 `json:"concatenate"`
	// Shuffle is the share of examples whose placeholders change numbers.
	Shuffle float64 `json:"shuffle"`
	// A word seen n times becomes <unk> with probability DropRare / (DropRare + n).
	DropRare float64 `json:"drop_rare"`
	// DropAny is that probability for every word, which makes a network rely on the
	// pretrained vectors.
	DropAny float64 `json:"drop_any,omitempty"`
}

// Tuning says how a pretrained encoder is trained before it is frozen.
type Tuning struct {
	TuneEpochs int `json:"tune_epochs,omitempty"`
	// TuneLayers counts from the top.
	TuneLayers int     `json:"tune_layers,omitempty"`
	TuneRate   float32 `json:"tune_rate,omitempty"`
	// TunePrecision, if set, takes the place of the networks'. Tuning loses nothing in eight bits.
	TunePrecision device.Precision `json:"tune_precision,omitempty"`
	// TuneSlips is the share of words that each epoch mistypes.
	TuneSlips float64 `json:"tune_slips,omitempty"`
}

// Override replaces the settings that are named as in JSON.
func (r *Recipe) Override(settings map[string]any) error {
	encoded, err := json.Marshal(settings)
	if err == nil {
		decoder := json.NewDecoder(bytes.NewReader(encoded))
		decoder.DisallowUnknownFields()
		err = decoder.Decode(r)
	}
	if err != nil {
		return fmt.Errorf("the recipe cannot take these settings: %w", err)
	}
	return nil
}
