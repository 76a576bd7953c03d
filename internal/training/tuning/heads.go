package tuning

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/purport/purport/internal/files/tensorfile"
)

// A head starts with logits of about so many times a cosine.
const rootSharpness, tagSharpness = 16, 10

const rootHead, tagHead = "roots", "tags"

// headsOf starts each head from the means of its classes at the top of the encoder, so that no
// early step has to bend the encoder to a random head.
func headsOf(items []item, width int) tensorfile.Tensors {
	roots, tags := classMeans{width: width}, classMeans{width: width}
	for _, it := range items {
		roots.add(it.root, it.top[0])
		for i, tag := range it.tags {
			tags.add(tag, it.top[1+i])
		}
	}
	// Attend joins each mean to its query, so the roots' head has twice the rows.
	heads := roots.head(rootHead, 2*width, rootSharpness)
	if tags.sums != nil {
		heads = append(heads, tags.head(tagHead, width, tagSharpness)...)
	}
	return heads
}

// classMeans collects vectors by class.
type classMeans struct {
	width          int
	sums           [][]float64
	count, lengths float64
}

func (c *classMeans) add(class int32, vector []float32) {
	for len(c.sums) <= int(class) {
		c.sums = append(c.sums, make([]float64, c.width))
	}
	squares := 0.0
	for i, x := range vector {
		c.sums[class][i] += float64(x)
		squares += float64(x) * float64(x)
	}
	c.count, c.lengths = c.count+1, c.lengths+math.Sqrt(squares)
}

// head returns a projection whose logits are about sharpness times the cosine with
// each class's mean.
func (c *classMeans) head(name string, rows int, sharpness float64) tensorfile.Tensors {
	classes := len(c.sums)
	weights := make([]float32, rows*classes)
	for class, sum := range c.sums {
		scale := sharpness * c.count / (c.lengths*floats.Norm(sum, 2) + 1e-9)
		for i, x := range sum {
			weights[i*classes+class] = float32(scale * x)
		}
	}
	return tensorfile.Tensors{
		{Name: name + ".weight", Rows: rows, Cols: classes, Data: weights},
		{Name: name + ".bias", Rows: 1, Cols: classes, Data: make([]float32, classes)},
	}
}
