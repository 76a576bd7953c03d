package graph

import "github.com/purport/purport/internal/engine/device"

// Linear returns x w + bias. The bias may be nil.
func (g *Graph) Linear(x, w, bias *Value) *Value { return g.linear(x, w, bias, false) }

// Project is Linear with the weights name.weight and name.bias.
func (g *Graph) Project(name string, x *Value, width int) *Value {
	return g.project(name, x, width, false)
}

// TanhProject returns the tanh of Project's result.
func (g *Graph) TanhProject(name string, x *Value, width int) *Value {
	return g.project(name, x, width, true)
}

func (g *Graph) project(name string, x *Value, width int, tanh bool) *Value {
	return g.linear(x, g.Weight(name+".weight", x.Width(), width), g.Weight(name+".bias", 1, width), tanh)
}

func (g *Graph) linear(x, w, bias *Value, tanh bool) *Value {
	if bias != nil {
		mustMatch("Linear", bias.Width(), w.Width())
	}
	y := g.add("linear", w.Width(), x, w, bias)
	var call device.Linear
	y.forward = func() {
		mustMatch("Linear", w.matrix.Rows, x.Width())
		call = device.Linear{Y: y.result(x.matrix.Rows), X: x.matrix, W: w.matrix, Bias: bias.Matrix(), Tanh: tanh}
		g.device.Linear(call)
	}
	y.backward = func(dy device.Matrix) {
		g.device.LinearGrad(call, device.LinearGrad{DY: dy, DX: y.dInput(0), DW: y.dInput(1), DBias: y.dInput(2)})
	}
	return y
}

// A Recurrence is an LSTM over projected inputs, as device.Recur describes.
type Recurrence struct {
	Inputs, U   *Value
	Feed, Start *Value // optional
	Order       *device.Order
	// The layers and directions of a network share one Order. Indexed says whether
	// this one follows Order.Input, and Reverse replaces Order.Reverse.
	Indexed, Reverse bool
}

// Recur returns a row for each step, and then each lane's last h and c.
func (g *Graph) Recur(r Recurrence) *Value {
	width := r.U.Width() / 4
	mustMatch("Recur", r.Inputs.Width(), 4*width)
	if r.Start != nil {
		mustMatch("Recur", r.Start.Width(), width)
	}
	y, memo := g.add("recur", width, r.Inputs, r.U, r.Feed, r.Start), g.newBuffer()
	var call device.Recur
	y.forward = func() {
		rows := r.Order.Lanes.End()
		call = device.Recur{
			States: y.result(rows + 2*r.Order.Lanes.Spans()), Memo: memo.resize(rows, device.MemoWidth*width),
			Inputs: r.Inputs.matrix, U: r.U.matrix, Feed: r.Feed.Matrix(), Start: r.Start.Matrix(), Order: *r.Order,
		}
		if call.Reverse = r.Reverse; !r.Indexed {
			call.Input = device.Ints{}
		}
		g.device.Recur(call)
	}
	y.backward = func(dy device.Matrix) {
		g.device.RecurGrad(call, device.RecurGrad{DStates: dy, DInputs: y.dInput(0), DU: y.dInput(1), DFeed: y.dInput(2), DStart: y.dInput(3)})
	}
	return y
}

// Attend returns, for each query, the weighted mean of its keys joined to the
// query itself. The weights are only for reading: they carry no gradient.
func (g *Graph) Attend(queries, keys *Value, spans *device.Spans) (joined, weights *Value) {
	mustMatch("Attend", keys.Width(), queries.Width())
	y := g.add("attend", 2*keys.Width(), queries, keys)
	weights = &Value{Buffer: g.newBuffer()}
	var call device.Attention
	y.forward = func() {
		rows := spans.Lanes.End()
		mustMatch("Attend", min(queries.matrix.Rows, rows), rows)
		call = device.Attention{Queries: queries.matrix, Keys: keys.matrix, Spans: *spans}
		g.device.Attend(y.result(rows), weights.resize(rows, spans.Width), call)
	}
	y.backward = func(dy device.Matrix) {
		g.device.AttendGrad(dy, weights.matrix, call, device.AttentionGrad{DQueries: y.dInput(0), DKeys: y.dInput(1)})
	}
	return y, weights
}

// Match returns each query's dot products with its keys. The width of the
// result changes with the batch, so only CrossEntropy can take it.
func (g *Graph) Match(queries, keys *Value, spans *device.Spans) *Value {
	mustMatch("Match", keys.Width(), queries.Width())
	y := g.add("match", 0, queries, keys)
	var call device.Attention
	y.forward = func() {
		call = device.Attention{Queries: queries.matrix, Keys: keys.matrix, Spans: *spans}
		g.device.Match(y.resize(spans.Lanes.End(), spans.Width), call)
	}
	y.backward = func(dy device.Matrix) {
		g.device.MatchGrad(dy, call, device.AttentionGrad{DQueries: y.dInput(0), DKeys: y.dInput(1)})
	}
	return y
}
