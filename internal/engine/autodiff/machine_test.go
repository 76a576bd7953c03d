package autodiff

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/device/cpu"
	"github.com/purport/purport/internal/engine/graph"
	"github.com/purport/purport/internal/engine/kernel"
)

func ints(values ...int32) *device.Ints { return &device.Ints{Host: values} }

// newTestGraph returns a graph with random weights. Those named "frozen…" are
// not trained.
func newTestGraph() *graph.Graph {
	d := cpu.New(kernel.Available()[0], device.Float32, 1)
	random := rand.New(rand.NewPCG(1, 2))
	return graph.New(d, func(name string, rows, cols int) (device.Matrix, bool) {
		m := d.Alloc(rows, cols)
		for i := range m.Host {
			m.Host[i] = float32(0.6 * random.NormFloat64())
		}
		return m, !strings.HasPrefix(name, "frozen")
	})
}

// distance is a loss on all of x's rows.
func distance(g *graph.Graph, x *graph.Value, rows int) graph.Loss {
	pairing := &graph.Pairing{Scale: 1}
	for i := range rows {
		pairing.Rows.Host = append(pairing.Rows.Host, int32(i))
	}
	return g.SquaredError(x, g.Weight("frozen targets", rows, x.Width()), pairing)
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	spans := &device.Spans{Lanes: *ints(0, 2, 5), Ranges: *ints(4, 7, 0, 2), Width: 3}
	recur := func(order *device.Order) func(g *graph.Graph) []graph.Loss {
		return func(g *graph.Graph) []graph.Loss {
			var feed, start *graph.Value
			if !order.Nodes.Empty() {
				feed = g.Weight("feed", 3, 12)
			}
			if !order.First.Empty() {
				start = g.Weight("start", 5, 3)
			}
			return []graph.Loss{distance(g, g.Recur(graph.Recurrence{
				Inputs: g.Weight("inputs", 7, 12), U: g.Weight("u", 3, 12), Feed: feed, Start: start,
				Order: order, Indexed: true, Reverse: order.Reverse,
			}), 11)}
		}
	}
	for name, build := range map[string]func(g *graph.Graph) []graph.Loss{
		"embed": func(g *graph.Graph) []graph.Loss {
			return []graph.Loss{distance(g, g.Embed(g.Weight("table", 7, 5), ints(6, 0, 3), 0.3), 3)}
		},
		"embed twice": func(g *graph.Graph) []graph.Loss {
			table := g.Weight("table", 7, 5)
			return []graph.Loss{distance(g, g.Add(g.Embed(table, ints(6, 0, 3), 0), g.Embed(table, ints(1, 6, 0), 0.5)), 3)}
		},
		"gather and join": func(g *graph.Graph) []graph.Loss {
			x := g.Weight("x", 3, 5)
			return []graph.Loss{distance(g, g.Join(g.Gather(x, ints(2, 2, 0), 0.4), g.Join(g.Dropout(x, 0.2), g.Weight("frozen", 3, 2))), 3)}
		},
		"linear, with two losses": func(g *graph.Graph) []graph.Loss {
			y := g.TanhProject("layer", g.Weight("x", 3, 5), 7)
			return []graph.Loss{distance(g, y, 3), distance(g, g.Linear(y, g.Weight("frozen", 7, 7), nil), 3)}
		},
		"recur":          recur(&device.Order{Lanes: *ints(0, 3, 7)}),
		"recur backward": recur(&device.Order{Lanes: *ints(0, 3, 7), Reverse: true, Input: *ints(1, 1, 0, 5, 1, 6, 2), First: *ints(3, 3)}),
		"recur on trees": recur(&device.Order{Lanes: *ints(0, 1, 7), First: *ints(0, 2), Nodes: *ints(0, 1, 3, 5, 6, 7), Parents: *ints(-1, -1, 1, 2, 3)}),
		"attend": func(g *graph.Graph) []graph.Loss {
			joined, _ := g.Attend(g.Weight("queries", 6, 3), g.Weight("keys", 7, 3), spans)
			return []graph.Loss{distance(g, joined, 5)}
		},
		"softmax": func(g *graph.Graph) []graph.Loss {
			return []graph.Loss{g.CrossEntropy(g.Weight("logits", 3, 5), nil, nil, &graph.Gold{Symbols: *ints(4, 0, 2), Scale: 1}, 0.1)}
		},
		"pointer": func(g *graph.Graph) []graph.Loss {
			scores := g.Match(g.Weight("queries", 5, 3), g.Weight("keys", 7, 3), spans)
			gold := &graph.Gold{Symbols: *ints(9, 1, 0, 2, 8), Copies: *ints(2, 8, -1, -1, 9, 1, 9), Scale: 1}
			return []graph.Loss{g.CrossEntropy(g.Weight("logits", 5, 4), scores, spans, gold, 0.1)}
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := newTestGraph()
			machine, err := Differentiate(g, build(g)...)
			if err != nil {
				t.Fatal(err)
			}
			checkGradients(t, g, machine)
		})
	}
}

func checkGradients(t *testing.T, g *graph.Graph, machine *Machine) {
	t.Helper()
	loss := func() float64 {
		if err := machine.Run(); err != nil {
			t.Fatal(err)
		}
		sum, _ := machine.TakeLoss()
		return sum
	}
	for i, name := range machine.Trained() {
		weights := g.Weight(name, 0, 0).Matrix()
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
	machine, err := Differentiate(g, distance(g, g.Embed(g.Weight("table", 20000, 5), ints(19999, 4), 0), 2))
	if err != nil || machine.Run() != nil {
		t.Fatal(err)
	}
	if gradient, rows := machine.Gradient(0); gradient.Rows != 2 || rows.Len() != 2 {
		t.Errorf("the gradient has %d rows, listed as %v", gradient.Rows, rows.Host)
	}
}

func TestPanicInAnOpBecomesAnError(t *testing.T) {
	g := newTestGraph()
	machine, err := Differentiate(g, distance(g, g.Gather(g.Weight("x", 3, 5), ints(99), 0), 1))
	if err != nil {
		t.Fatal(err)
	}
	if err := machine.Run(); err == nil || !strings.Contains(err.Error(), "gather") {
		t.Errorf("got error %v", err)
	}
}

func TestFrozenGraphIsRefused(t *testing.T) {
	g := newTestGraph()
	if _, err := Differentiate(g, distance(g, g.Weight("frozen", 3, 5), 3)); err == nil {
		t.Error("a loss with nothing to train was differentiated")
	}
}
