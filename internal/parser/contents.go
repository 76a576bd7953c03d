package parser

import (
	"encoding/json"
	"errors"
	"sync"

	"github.com/purport/purport/data"
	"github.com/purport/purport/decoder"
	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/files/tensorfile"
	"github.com/purport/purport/internal/parser/account"
	"github.com/purport/purport/internal/parser/calling"
	"github.com/purport/purport/internal/parser/confidence"
	"github.com/purport/purport/internal/parser/memory"
	"github.com/purport/purport/internal/parser/network"
	"github.com/purport/purport/internal/parser/pretrained"
	"github.com/purport/purport/internal/parser/reverse"
)

// Contents is all that a model file holds.
type Contents struct {
	*Codec
	Architecture network.Architecture
	Decoding     Decoding
	// Members has the weights of each network. A model with a memory may have none.
	Members    []tensorfile.Tensors
	Pretrained *pretrained.Encoder
	Memory     *memory.Memory
	Glossary   calling.Glossary
	// Wordings, if set, has the training sentences without their forms, and any that were
	// given as off topic. It need not be ready.
	Wordings *memory.Memory
	// Reverse, if set, reranks the beam.
	Reverse *reverse.Model
	// Confidence, if set, calibrates the network's probabilities.
	Confidence *confidence.Model
	// Ledger, if set, audits parses, and lets slips be mended.
	Ledger *account.Ledger
	// Recipe records how the model was trained. Nothing depends on it.
	Recipe json.RawMessage
	// Examples is the training set as EncodeExamples writes it, or empty.
	Examples string

	hashOnce sync.Once
	hash     string

	examplesOnce sync.Once
	examples     []data.Example
	examplesErr  error

	indexOnce sync.Once
	index     *exampleIndex

	wordingsOnce sync.Once
	ownWordings  *memory.Memory

	trainedOnce     sync.Once
	trainedWordings map[string]bool

	toolkitOnce sync.Once
	tools       *toolkit
}

// Decoding is how a model parses unless told otherwise.
type Decoding struct {
	// Precision is Int8 for eight bits wherever they are faster, and BFloat16 for them only with AVX-512 BF16.
	Precision device.Precision `json:"precision"`
	Beam      int              `json:"beam"`
	// MaxSteps bounds a form's length, apart from words that it copies.
	MaxSteps int `json:"max_steps"`
	// Smoothing is the label smoothing of training, which decoding undoes.
	Smoothing float32 `json:"smoothing"`
	// Rerank is the reverse model's weight beside the network's.
	Rerank float64 `json:"rerank,omitempty"`
	// Recall is the memory's share in the log probabilities, where there are networks too.
	Recall  float64         `json:"recall,omitempty"`
	Grammar decoder.Grammar `json:"grammar,omitzero"`
}

// WithMembers returns the same contents with other weights.
func (c *Contents) WithMembers(members []tensorfile.Tensors) *Contents {
	return &Contents{
		Codec: c.Codec, Architecture: c.Architecture, Decoding: c.Decoding, Members: members,
		Pretrained: c.Pretrained, Memory: c.Memory, Glossary: c.Glossary, Wordings: c.Wordings,
		Reverse: c.Reverse, Confidence: c.Confidence, Ledger: c.Ledger, Recipe: c.Recipe, Examples: c.Examples,
	}
}

// Hash identifies the model: it is the checksum of its file.
func (c *Contents) Hash() string {
	c.hashOnce.Do(func() {
		if c.hash == "" {
			c.hash = tensorfile.Checksum(c.file())
		}
	})
	return c.hash
}

// EncodeExamples returns the value of Contents.Examples.
func EncodeExamples(examples []data.Example) string {
	rows := make([][2]string, len(examples))
	for i, e := range examples {
		rows[i] = [2]string{e.Sentence, e.Form}
	}
	return mustJSON(rows)
}

// ErrNoExamples reports a model that was saved without its training set.
var ErrNoExamples = errors.New("the model does not hold its training examples; train it again without --omit-examples")

// TrainingSet decodes the examples, which most uses of a model never need.
// The caller must not change them.
func (c *Contents) TrainingSet() ([]data.Example, error) {
	c.examplesOnce.Do(func() { c.examples, c.examplesErr = c.decodeExamples() })
	return c.examples, c.examplesErr
}

func (c *Contents) decodeExamples() ([]data.Example, error) {
	if c.Examples == "" {
		return nil, ErrNoExamples
	}
	var rows [][2]string
	if err := json.Unmarshal([]byte(c.Examples), &rows); err != nil {
		return nil, errors.New("the model's training examples are damaged; train it again")
	}
	examples := make([]data.Example, len(rows))
	for i, row := range rows {
		examples[i] = data.Example{Sentence: row[0], Form: row[1]}
	}
	return examples, nil
}
