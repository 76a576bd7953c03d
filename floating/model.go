package floating

import (
	_ "embed" // for the default model
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"slices"

	"github.com/purport/purport/internal/files/atomicfile"
	"github.com/purport/purport/internal/files/records"
	"github.com/purport/purport/internal/floating/learn"
)

const (
	modelFormat  = "purport-floating"
	modelVersion = 1
	// maxWeight is far above any trained weight, and keeps every score finite.
	maxWeight = 1e6
)

// Model is a parser with its weights. It is safe for concurrent use.
type Model struct {
	file       modelFile
	vocabulary *learn.Vocabulary
	weights    *learn.Weights
	vectors    *vectors // nil without an encoder
}

// modelFile is a model as it is stored.
type modelFile struct {
	Format       string             `json:"format"`
	Version      int                `json:"version"`
	Options      Options            `json:"options"`
	Applications []string           `json:"applications"`
	Weights      map[string]float64 `json:"weights"`
}

func newModel(file modelFile) *Model {
	m := &Model{file: file}
	m.vocabulary, m.weights = learn.Restore(file.Weights)
	return m
}

// defaultModel is rebuilt by "go test ./floating -run Default -update".
//
//go:embed default.json
var defaultModel []byte

// Default returns a model that suits any application. It is trained on a small
// set of model-labelled instructions to four invented applications. Each call
// decodes it afresh.
func Default() *Model {
	m, err := decodeModel("the built-in model", defaultModel)
	if err != nil {
		panic(err)
	}
	return m
}

// Applications lists, by name, those whose examples the model was trained on.
func (m *Model) Applications() []string { return slices.Clone(m.file.Applications) }

// Save replaces the file at path with the model, as JSON. The names of its
// features hold words of the training instructions.
func (m *Model) Save(path string) error {
	return atomicfile.Write(path, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", " ")
		return encoder.Encode(m.file)
	})
}

// Load reads a model that Save wrote. It refuses one of a newer version.
func Load(path string) (*Model, error) {
	return records.ReadFile(path, func(path string, file io.Reader) (*Model, error) {
		// What is not text is no model either, but a file that cannot be read may be one.
		text, err := records.ReadText(path, file)
		if errors.As(err, new(*fs.PathError)) {
			return nil, err
		}
		return decodeModel(path, []byte(text))
	})
}

func decodeModel(path string, text []byte) (*Model, error) {
	var file modelFile
	err := json.Unmarshal(text, &file)
	switch {
	case file.Format == modelFormat && file.Version > modelVersion:
		return nil, fmt.Errorf("%s has format version %d, and this purport reads up to %d; upgrade purport", path, file.Version, modelVersion)
	case err != nil || file.Format != modelFormat || file.Version < 1 || file.Weights == nil:
		return nil, fmt.Errorf("%s is not a whole model of instructions; make one with 'purport instruct train'", path)
	}
	if err := file.Options.complete(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for name, weight := range file.Weights {
		if math.Abs(weight) > maxWeight {
			return nil, fmt.Errorf("%s is damaged: feature %q has the weight %g; train it again", path, name, weight)
		}
	}
	return newModel(file), nil
}
