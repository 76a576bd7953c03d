package transformer

import "fmt"

// The architectures, as config.json names them.
const (
	BERT  = "bert"
	MPNet = "mpnet"
)

// Limits on a model's shape. They are checked before any weight is read.
const (
	MaxHidden       = 4096
	MaxIntermediate = 16384
	MaxLayers       = 48
	MaxPieces       = 1 << 20
	MaxLength       = 8192
	MaxParameters   = 500_000_000
)

// Config is a model's shape, and how it makes one vector of a sentence.
type Config struct {
	Architecture string `json:"architecture"`
	Hidden       int    `json:"hidden"`
	Intermediate int    `json:"intermediate"`
	Heads        int    `json:"heads"`
	// Depth is the number of layers, not counting the embeddings.
	Depth int `json:"depth"`
	// Pieces is the size of the vocabulary.
	Pieces int `json:"pieces"`
	// Length is the most pieces that are read of a text, with the special ones.
	Length  int     `json:"length"`
	Epsilon float32 `json:"epsilon"`

	LowerCase bool    `json:"lower_case"`
	Pooling   Pooling `json:"pooling"`
	Normalise bool    `json:"normalise"`
}

func (c Config) validate() error {
	if err := checkArchitecture(c.Architecture); err != nil {
		return err
	}
	for _, size := range []struct {
		name               string
		value, least, most int
	}{
		{"hidden size", c.Hidden, 1, MaxHidden}, {"intermediate size", c.Intermediate, 1, MaxIntermediate},
		{"number of heads", c.Heads, 1, c.Hidden}, {"number of layers", c.Depth, 1, MaxLayers},
		{"vocabulary size", c.Pieces, 1, MaxPieces}, {"sequence length", c.Length, 3, MaxLength},
	} {
		if size.value < size.least || size.value > size.most {
			return fmt.Errorf("its %s is %d, and the limits are %d and %d", size.name, size.value, size.least, size.most)
		}
	}
	parameters := 0
	for _, s := range c.shapes() {
		parameters += s.rows * s.cols
	}
	switch {
	case parameters > MaxParameters:
		return fmt.Errorf("it has %d weights, and the limit is %d", parameters, MaxParameters)
	case c.Hidden%c.Heads != 0:
		return fmt.Errorf("its %d heads do not divide its hidden size of %d", c.Heads, c.Hidden)
	case !(c.Epsilon > 0 && c.Epsilon < 1):
		return fmt.Errorf("its layer_norm_eps of %v is not between 0 and 1", c.Epsilon)
	case c.Pooling != Mean && c.Pooling != CLS && c.Pooling != Max:
		return fmt.Errorf("its pooling is %.80q, and purport has mean, cls and max", c.Pooling)
	}
	return nil
}

func checkArchitecture(name string) error {
	if name != BERT && name != MPNet {
		return fmt.Errorf("its architecture is %.40q, and purport has bert and mpnet", name)
	}
	return nil
}
