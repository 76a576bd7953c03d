// Package recipe holds every setting of a training run, and the presets that
// choose them from the size of the data.
package recipe

import "github.com/purport/purport/internal/device"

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
}
