// Package transformer runs pretrained BERT and MPNet encoders on the engine's Ops.
//
// Layers are numbered from 0. State 0 is the embeddings, and layer i turns state i
// into state i+1.
package transformer

import (
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/purport/purport/internal/files/tensorfile"
	"github.com/purport/purport/internal/threads"
	"github.com/purport/purport/internal/transformer/tokenizer"
)

// A Model is an encoder with its tokenizer. It never changes.
type Model struct {
	Config    Config
	Tokenizer *tokenizer.Tokenizer

	tables  map[string]table
	mapping *tensorfile.Mapping // which must live while the tables' bytes are read
}

// Weights returns copies, in float32, of the weights of the layers from the given
// one to the last.
func (m *Model) Weights(from int) (weights tensorfile.Tensors) {
	defer runtime.KeepAlive(m)
	for layer := from; layer < m.Config.Depth; layer++ {
		for _, s := range m.Config.layerShapes(layer) {
			weights = append(weights, tensorfile.Tensor{Name: s.name, Rows: s.rows, Cols: s.cols, Data: slices.Clone(m.tables[s.name].asFloats())})
		}
	}
	return weights
}

// WithWeights returns a model that has copies of the given weights in place of its
// own. It passes over names without Prefix, and panics at others that do not fit.
func (m *Model) WithWeights(weights tensorfile.Tensors) *Model {
	changed := m.clone()
	for _, w := range weights {
		if !strings.HasPrefix(w.Name, Prefix) {
			continue
		}
		t, ok := m.tables[w.Name]
		if !ok || t.rows != w.Rows || t.cols != w.Cols || len(w.Data) != w.Rows*w.Cols {
			panic(fmt.Sprintf("transformer: no %d × %d weights are named %s", w.Rows, w.Cols, w.Name))
		}
		changed.tables[w.Name] = table{shape: t.shape, floats: slices.Clone(w.Data)}
	}
	return changed
}

// Rounded returns the model with its large matrices in eight bits. Those that are
// so already stay as they are.
func (m *Model) Rounded() *Model {
	rounded, tables := m.clone(), slices.Collect(maps.Values(m.tables))
	slices.SortFunc(tables, func(a, b table) int { return len(b.floats) - len(a.floats) }) // so that the cores end together
	_ = threads.Each(context.Background(), len(tables), 0, func(i int) error {
		tables[i] = tables[i].rounded()
		return nil
	})
	for _, t := range tables {
		rounded.tables[t.name] = t
	}
	return rounded
}

// Respelling returns the model with its tokenizer's Respelling.
func (m *Model) Respelling() *Model {
	return &Model{Config: m.Config, Tokenizer: m.Tokenizer.Respelling(), tables: m.tables, mapping: m.mapping}
}

func (m *Model) clone() *Model {
	return &Model{Config: m.Config, Tokenizer: m.Tokenizer, tables: maps.Clone(m.tables), mapping: m.mapping}
}

func checkTokenizer(c Config, t *tokenizer.Tokenizer) error {
	if t.Size() > c.Pieces {
		return fmt.Errorf("its tokenizer has %d pieces, and its embeddings only %d", t.Size(), c.Pieces)
	}
	return nil
}
