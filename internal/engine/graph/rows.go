package graph

import "github.com/purport/purport/internal/engine/device"

// Embed returns the table's rows for some distinct ids, after dropout. Where
// nothing else uses the table, its gradient has only those rows, so a step costs
// the same for any size of vocabulary.
func (g *Graph) Embed(table *Value, ids *device.Ints, dropout float32) *Value {
	y := g.Gather(table, ids, dropout)
	mask, dense := g.dropout(dropout), y.backward
	y.name = "embed"
	y.backward = func(dy device.Matrix) {
		if table.uses > 1 || table.forward != nil {
			dense(dy)
			return
		}
		y.dInputs[0].rows = *ids
		g.device.Gather(y.dInputs[0].resize(dy.Rows, dy.Cols), dy, device.Ints{}, mask())
	}
	return y
}

// Gather returns the given rows of x, after dropout.
func (g *Graph) Gather(x *Value, rows *device.Ints, dropout float32) *Value {
	return g.pick("gather", x, rows, func() int { return rows.Len() }, dropout)
}

// Dropout zeroes a share of x at random and scales up the rest.
func (g *Graph) Dropout(x *Value, rate float32) *Value {
	if rate == 0 {
		return x
	}
	return g.pick("dropout", x, new(device.Ints), func() int { return x.matrix.Rows }, rate)
}

// Steps returns the result of Recur without the lanes' last states, after dropout.
func (g *Graph) Steps(states *Value, order *device.Order, dropout float32) *Value {
	return g.pick("steps", states, new(device.Ints), func() int { return order.Lanes.End() }, dropout)
}

func (g *Graph) pick(name string, x *Value, rows *device.Ints, count func() int, dropout float32) *Value {
	y := g.add(name, x.Width(), x)
	mask := g.dropout(dropout)
	y.forward = func() { g.device.Gather(y.result(count()), x.matrix, *rows, mask()) }
	y.backward = func(dy device.Matrix) { g.device.Scatter(y.dInput(0), dy, *rows, mask()) }
	return y
}

// Add returns a + b.
func (g *Graph) Add(a, b *Value) *Value {
	mustMatch("Add", b.Width(), a.Width())
	y := g.add("add", a.Width(), a, b)
	y.forward = func() {
		mustMatch("Add", b.matrix.Rows, a.matrix.Rows)
		g.device.Add(y.result(a.matrix.Rows), a.matrix, b.matrix)
	}
	y.backward = func(dy device.Matrix) {
		// Each gets a copy, because summing gradients overwrites them.
		for i := range y.inputs {
			if d := y.dInput(i); !d.Empty() {
				g.device.Gather(d, dy, device.Ints{}, device.Dropout{})
			}
		}
	}
	return y
}

// Join returns a and b side by side.
func (g *Graph) Join(a, b *Value) *Value {
	y := g.add("join", a.Width()+b.Width(), a, b)
	for i := range y.dInputs {
		y.dInputs[i] = g.newBuffer() // Split always writes both
	}
	y.forward = func() {
		mustMatch("Join", b.matrix.Rows, a.matrix.Rows)
		g.device.Join(y.result(a.matrix.Rows), a.matrix, b.matrix)
	}
	y.backward = func(dy device.Matrix) { g.device.Split(y.dInput(0), y.dInput(1), dy) }
	return y
}

// Rows returns a copy of some rows in the host's memory, which the caller replaces
// between runs. Nil stands for zeros.
func (g *Graph) Rows(cols int, rows *[][]float32) *Value {
	y := g.add("rows", cols, g.Input(1)) // Gorgonia wants an Op to have an input
	var values []float32
	y.forward = func() {
		values = append(values[:0], make([]float32, len(*rows)*cols)...)
		for i, row := range *rows {
			copy(values[i*cols:][:cols], row)
		}
		y.Upload(values)
	}
	return y
}
