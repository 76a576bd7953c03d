package transformer

import (
	"context"
	"fmt"
	"math"
	"os"

	"github.com/purport/purport/internal/engine/kernel"
	"github.com/purport/purport/internal/threads"
)

// publishedParts gives each architecture's names for the parts of a layer.
var publishedParts = map[string]map[string][]string{
	BERT: {
		qkv: {"attention.self.query", "attention.self.key", "attention.self.value"},
		mix: {"attention.output.dense"}, mixNorm: {"attention.output.LayerNorm"},
		widen: {"intermediate.dense"}, narrow: {"output.dense"}, narrowingNorm: {"output.LayerNorm"},
	},
	MPNet: {
		qkv: {"attention.attn.q", "attention.attn.k", "attention.attn.v"},
		mix: {"attention.attn.o"}, mixNorm: {"attention.LayerNorm"},
		widen: {"intermediate.dense"}, narrow: {"output.dense"}, narrowingNorm: {"output.LayerNorm"},
	},
}

// The tables that are published apart, and folded into others here.
const (
	tokenTypeName = "token type"
	bucketsName   = "buckets"
)

// An origin says which published tensors, side by side, make up a table. Those of a
// projection are transposed.
type origin struct {
	shape
	names   []string
	entries []entry
}

func (c Config) origins() (origins []origin) {
	names := map[string][]string{
		piecesName: {"embeddings.word_embeddings.weight"}, positionsName: {"embeddings.position_embeddings.weight"},
		normName + ".gain": {"embeddings.LayerNorm.weight"}, normName + ".bias": {"embeddings.LayerNorm.bias"},
		tokenTypeName: {"embeddings.token_type_embeddings.weight"}, bucketsName: {"encoder.relative_attention_bias.weight"},
	}
	for layer := range c.Depth {
		for part, published := range publishedParts[c.Architecture] {
			for ours, theirs := range map[string]string{".weight": "weight", ".gain": "weight", ".bias": "bias"} {
				name := layerName(layer, part) + ours
				for _, p := range published {
					names[name] = append(names[name], fmt.Sprintf("encoder.layer.%d.%s.%s", layer, p, theirs))
				}
			}
		}
	}
	shapes := c.shapes()
	if c.Architecture == BERT {
		shapes = append(shapes, shape{tokenTypeName, 1, c.Hidden, never})
	}
	for _, s := range shapes {
		if s.name == distancesName {
			s = shape{bucketsName, buckets, c.Heads, never}
		}
		origins = append(origins, origin{shape: s, names: names[s.name]})
	}
	return origins
}

func readWeights(path string, c Config) (map[string]table, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	tables, err := readTables(file, c)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", weightsFile, err)
	}
	if c.Architecture == MPNet {
		tables[distancesName] = c.distances(tables[bucketsName].floats)
		delete(tables, bucketsName)
		return tables, nil
	}
	// A lone text has only the first type.
	positions, tokenType := tables[positionsName].floats, tables[tokenTypeName].floats
	for i := range positions {
		positions[i] += tokenType[i%c.Hidden]
	}
	delete(tables, tokenTypeName)
	return tables, nil
}

// readTables finds every tensor before it makes room for any.
func readTables(file *os.File, c Config) (map[string]table, error) {
	a, err := openArchive(file, c.Architecture+".")
	if err != nil {
		return nil, err
	}
	origins := c.origins()
	for i := range origins {
		if err := origins[i].find(a); err != nil {
			return nil, err
		}
	}
	read := make([]table, len(origins))
	err = threads.Each(context.Background(), len(origins), 0, func(i int) (err error) {
		read[i], err = origins[i].read(a)
		return err
	})
	tables := map[string]table{}
	for _, t := range read {
		tables[t.name] = t
	}
	return tables, err
}

func (o *origin) find(a *archive) error {
	rows, cols := o.rows, o.cols/len(o.names)
	if o.rounding == byColumn {
		rows, cols = cols, rows
	}
	for _, name := range o.names {
		e, err := a.find(name, rows, cols, o.name != positionsName && o.name != tokenTypeName)
		if err != nil {
			return err
		}
		o.entries = append(o.entries, e)
	}
	return nil
}

func (o *origin) read(a *archive) (table, error) {
	t := table{shape: o.shape, floats: make([]float32, o.rows*o.cols)}
	share, scratch := len(t.floats)/len(o.entries), make([]byte, min(4*len(t.floats), 1<<17))
	for i, e := range o.entries {
		var err error
		if o.rounding == byColumn {
			width := o.cols / len(o.entries)
			err = a.readTransposed(kernel.Dense(t.floats, o.rows, o.cols).Columns(i*width, (i+1)*width), e, scratch)
		} else {
			err = a.read(t.floats[i*share:][:share], e, 0, scratch)
		}
		if err != nil {
			return t, fmt.Errorf("%s: %w", o.names[i], err)
		}
	}
	return t, nil
}

func (a *archive) readTransposed(dst kernel.View, e entry, scratch []byte) error {
	const strip = 32
	kernels, buffer := kernel.Usual(), new(kernel.Buffer)
	for first := 0; first < dst.Cols; first += strip {
		rows := buffer.Dense(min(strip, dst.Cols-first), dst.Rows)
		if err := a.read(rows.Data, e, first*dst.Rows, scratch); err != nil {
			return err
		}
		kernels.Copy(dst.Columns(first, first+rows.Rows), rows.T())
	}
	return nil
}

// buckets is the number of MPNet's classes of distance, whatever config.json says.
const buckets = 32

// distances spreads each head's bias by bucket over every distance.
func (c Config) distances(byBucket []float32) table {
	t := table{shape: shape{distancesName, c.Heads, 2*c.Length - 1, never}}
	for head := range c.Heads {
		for distance := 1 - c.Length; distance < c.Length; distance++ {
			t.floats = append(t.floats, byBucket[bucket(distance)*c.Heads+head])
		}
	}
	return t
}

// bucket classes a key's position less the query's. Each side has eight exact
// distances, and then two buckets for each doubling.
func bucket(distance int) int {
	const exact, side = buckets / 4, buckets / 2
	size := max(distance, -distance)
	if size >= exact {
		size = min(exact+math.Ilogb(float64(size*size)/(exact*exact)), side-1)
	}
	if distance > 0 {
		return side + size
	}
	return size
}
