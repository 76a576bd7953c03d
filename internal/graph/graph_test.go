package graph

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/purport/purport/internal/device"
	"github.com/purport/purport/internal/device/cpu"
	"github.com/purport/purport/internal/kernel"
)

func ints(values ...int32) *device.Ints { return &device.Ints{Host: values} }

// newTestGraph returns a graph with random weights. Those named "frozen…" are
// not trained.
func newTestGraph() *Graph {
	d := cpu.New(kernel.Available()[0], device.Float32, 1)
	random := rand.New(rand.NewPCG(1, 2))
	return New(d, func(name string, rows, cols int) (device.Matrix, bool) {
		m := d.Alloc(rows, cols)
		for i := range m.Host {
			m.Host[i] = float32(0.6 * random.NormFloat64())
		}
		return m, !strings.HasPrefix(name, "frozen")
	})
}

// distance is a loss on all of x's rows.
func distance(g *Graph, x *Value, rows int) Loss {
	pairing := &Pairing{Scale: 1}
	for i := range rows {
		pairing.Rows.Host = append(pairing.Rows.Host, int32(i))
	}
	return g.SquaredError(x, g.Weight("frozen targets", rows, x.Width()), pairing)
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	spans := &device.Spans{Lanes: *ints(0, 2, 5), Ranges: *ints(4, 7, 0, 2), Width: 3}
	recur := func(order *device.Order) func(g *Graph) []Loss {
		return func(g *Graph) []Loss {
			var feed, start *Value
			if !order.Nodes.Empty() {
				feed = g.Weight("feed", 3, 12)
			}
			if !order.First.Empty() {
				start = g.Weight("start", 5, 3)
			}
			return []Loss{distance(g, g.Recur(Recurrence{
				Inputs: g.Weight("inputs", 7, 12), U: g.Weight("u", 3, 12), Feed: feed, Start: start,
				Order: order, Indexed: true, Reverse: order.Reverse,
			}), 11)}
		}
	}
	for name, build := range map[string]func(g *Graph) []Loss{
		"embed": func(g *Graph) []Loss {
			return []Loss{distance(g, g.Embed(g.Weight("table", 7, 5), ints(6, 0, 3), 0.3), 3)}
		},
		"embed twice": func(g *Graph) []Loss {
			table := g.Weight("table", 7, 5)
			return []Loss{distance(g, g.Add(g.Embed(table, ints(6, 0, 3), 0), g.Embed(table, ints(1, 6, 0), 0.5)), 3)}
		},
		"gather and join": func(g *Graph) []Loss {
			x := g.Weight("x", 3, 5)
			return []Loss{distance(g, g.Join(g.Gather(x, ints(2, 2, 0), 0.4), g.Join(g.Dropout(x, 0.2), g.Weight("frozen", 3, 2))), 3)}
		},
		"linear, with two losses": func(g *Graph) []Loss {
			y := g.TanhProject("layer", g.Weight("x", 3, 5), 7)
			return []Loss{distance(g, y, 3), distance(g, g.Linear(y, g.Weight("frozen", 7, 7), nil), 3)}
		},
		"recur":          recur(&device.Order{Lanes: *ints(0, 3, 7)}),
		"recur backward": recur(&device.Order{Lanes: *ints(0, 3, 7), Reverse: true, Input: *ints(1, 1, 0, 5, 1, 6, 2), First: *ints(3, 3)}),
		"recur on trees": recur(&device.Order{Lanes: *ints(0, 1, 7), First: *ints(0, 2), Nodes: *ints(0, 1, 3, 5, 6, 7), Parents: *ints(-1, -1, 1, 2, 3)}),
		"attend": func(g *Graph) []Loss {
			joined, _ := g.Attend(g.Weight("queries", 6, 3), g.Weight("keys", 7, 3), spans)
			return []Loss{distance(g, joined, 5)}
		},
		"softmax": func(g *Graph) []Loss {
			return []Loss{g.CrossEntropy(g.Weight("logits", 3, 5), nil, nil, &Gold{Symbols: *ints(4, 0, 2), Scale: 1}, 0.1)}
		},
		"pointer": func(g *Graph) []Loss {
			scores := g.Match(g.Weight("queries", 5, 3), g.Weight("keys", 7, 3), spans)
			gold := &Gold{Symbols: *ints(9, 1, 0, 2, 8), Copies: *ints(2, 8, -1, -1, 9, 1, 9), Scale: 1}
			return []Loss{g.CrossEntropy(g.Weight("logits", 5, 4), scores, spans, gold, 0.1)}
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := newTestGraph()
			machine, err := g.Differentiate(build(g)...)
			if err != nil {
				t.Fatal(err)
			}
			checkGradients(t, g, machine)
		})
	}
}

func checkGradients(t *testing.T, g *Graph, machine *Machine) {
	t.Helper()
	loss := func() float64 {
		if err := machine.Run(); err != nil {
			t.Fatal(err)
		}
		sum, _ := machine.TakeLoss()
		return sum
	}
	for i, name := range machine.Trained() {
		weights := g.weights[name].matrix
		loss()
		got := make([]float32, weights.Len())
		gradient, rows := machine.Gradient(i)
		if rows.Empty() {
			copy(got, gradient.Host)
		}
		for k, row := range rows.Host {
			copy(got[int(row)*weights.Cols:], gradient.Row(k))
		}
		for k, w := range weights.Host {
			const step = 1.0 / 64
			weights.Host[k] = w + step
			above := loss()
			weights.Host[k] = w - step
			want := (above - loss()) / (2 * step)
			weights.Host[k] = w
			if !(math.Abs(float64(got[k])-want) <= 2e-3*(1+math.Abs(want))) {
				t.Fatalf("%s[%d]: gradient is %v, want %v", name, k, got[k], want)
			}
		}
	}
}

func TestEmbeddingGradientHoldsOnlyTheRowsRead(t *testing.T) {
	g := newTestGraph()
	machine, err := g.Differentiate(distance(g, g.Embed(g.Weight("table", 20000, 5), ints(19999, 4), 0), 2))
	if err != nil || machine.Run() != nil {
		t.Fatal(err)
	}
	if gradient, rows := machine.Gradient(0); gradient.Rows != 2 || rows.Len() != 2 {
		t.Errorf("the gradient has %d rows, listed as %v", gradient.Rows, rows.Host)
	}
}

func TestPanicInAnOpBecomesAnError(t *testing.T) {
	g := newTestGraph()
	machine, err := g.Differentiate(distance(g, g.Gather(g.Weight("x", 3, 5), ints(99), 0), 1))
	if err != nil {
		t.Fatal(err)
	}
	if err := machine.Run(); err == nil || !strings.Contains(err.Error(), "gather") {
		t.Errorf("got error %v", err)
	}
}

func TestFrozenGraphIsRefused(t *testing.T) {
	g := newTestGraph()
	if _, err := g.Differentiate(distance(g, g.Weight("frozen", 3, 5), 3)); err == nil {
		t.Error("a loss with nothing to train was differentiated")
	}
}
