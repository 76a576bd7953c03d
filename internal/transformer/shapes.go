package transformer

import "fmt"

// Prefix starts the name of every weight, in a graph and in a stored file.
const Prefix = "encoder.transformer."

// The weights outside the layers.
const (
	piecesName    = Prefix + "pieces"
	positionsName = Prefix + "positions" // with BERT's first token type added
	normName      = Prefix + "norm"
	distancesName = Prefix + "distances" // MPNet's bias, as device.SelfAttention takes it
)

// A shape names one matrix of a model.
type shape struct {
	name       string
	rows, cols int
	rounding   rounding
}

func layerName(layer int, part string) string { return fmt.Sprintf("%s%d.%s", Prefix, layer, part) }

// shapes lists all of a model's matrices.
func (c Config) shapes() []shape {
	shapes := []shape{
		{piecesName, c.Pieces, c.Hidden, byRow},
		{positionsName, c.firstPosition() + c.Length, c.Hidden, never},
		{normName + ".gain", 1, c.Hidden, never},
		{normName + ".bias", 1, c.Hidden, never},
	}
	if c.Architecture == MPNet {
		shapes = append(shapes, shape{distancesName, c.Heads, 2*c.Length - 1, never})
	}
	for layer := range c.Depth {
		shapes = append(shapes, c.layerShapes(layer)...)
	}
	return shapes
}

func (c Config) layerShapes(layer int) (shapes []shape) {
	for _, p := range c.projections() {
		name := layerName(layer, p.name)
		shapes = append(shapes, shape{name + ".weight", p.in, p.out, byColumn}, shape{name + ".bias", 1, p.out, never})
	}
	for _, norm := range norms {
		name := layerName(layer, norm)
		shapes = append(shapes, shape{name + ".gain", 1, c.Hidden, never}, shape{name + ".bias", 1, c.Hidden, never})
	}
	return shapes
}

// The parts of a layer.
const (
	qkv, mix, mixNorm            = "qkv", "mix", "mix.norm"
	widen, narrow, narrowingNorm = "widen", "narrow", "narrow.norm"
)

var norms = []string{mixNorm, narrowingNorm}

type projection struct {
	name    string
	in, out int
}

func (c Config) projections() []projection {
	return []projection{
		{qkv, c.Hidden, 3 * c.Hidden}, {mix, c.Hidden, c.Hidden},
		{widen, c.Hidden, c.Intermediate}, {narrow, c.Intermediate, c.Hidden},
	}
}

// mpnetPadding is both the id of MPNet's padding piece and that piece's position,
// whatever config.json says. Other positions come after it.
const mpnetPadding = 1

func (c Config) firstPosition() int {
	if c.Architecture == MPNet {
		return mpnetPadding + 1
	}
	return 0
}
