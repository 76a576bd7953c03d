package tune

import (
	"math"
	"slices"
	"testing"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/engine/graph"
	"github.com/purport/purport/internal/engine/layout"
	"github.com/purport/purport/internal/parser"
	"github.com/purport/purport/internal/parser/network"
	"github.com/purport/purport/train"
)

// rough returns a model of two layers that is hardly trained.
func rough(t *testing.T) *parser.Parser {
	examples := []data.Example{{Sentence: "stop the fan now", Form: "(off fan)"}, {Sentence: "start it", Form: "(on fan)"}}
	m, _, err := train.Train(t.Context(), examples, train.Options{Hidden: 12, Layers: 2, Epochs: 10, Threads: 1, Precision: "f32"})
	if err != nil {
		t.Fatal(err)
	}
	return parser.Of(m)
}

func start(t *testing.T, m Method, p *parser.Parser, pair data.Pair) *Tuner {
	tuner, err := m.Start(p, State{}, []data.Pair{pair}, []string{"(off fan)"}, 0, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(tuner.Close)
	if err := tuner.Epoch(t.Context()); err != nil {
		t.Fatal(err)
	}
	return tuner
}

// contexts returns a sentence's last h and c, of every layer of every member.
func contexts(p *parser.Parser, words []int32) (values []float32) {
	d := p.Fork()
	defer d.Close()
	for _, member := range p.Members() {
		var (
			batch   layout.Sentences
			builder layout.SentenceBuilder
			indices graph.Indices
		)
		builder.Add(words, nil)
		builder.Finish(&batch, &indices)
		indices.Stage(d)
		g := graph.New(d, member.Source)
		states := p.Contents().Architecture.Encode(g, &batch, 0)
		g.Forward()
		for _, layer := range states {
			values = append(values, layer.Download(nil)[(len(words)+2)*p.Contents().Architecture.Hidden:]...)
		}
	}
	return values
}

func TestThePapersLossStartsAsTheDistanceOfTheContexts(t *testing.T) {
	tuner := start(t, Named("encoder"), rough(t), data.Pair{New: "halt it", Known: "stop the fan now"})
	pair := tuner.items[len(tuner.items)-1]
	want, known := 0.0, contexts(tuner.start, pair.known.Words)
	for i, x := range contexts(tuner.start, pair.Words) {
		want += math.Pow(float64(x-known[i]), 2)
	}
	if want < 1e-3 || math.Abs(tuner.loss-want) > 1e-4*want {
		t.Errorf("the loss is %v, want %v", tuner.loss, want)
	}
}

func TestAlignedStatesMeet(t *testing.T) {
	p := rough(t)
	tuner := start(t, Named("rows"), p, data.Pair{New: "halt the fan now", Known: "stop the fan now"})
	first := tuner.loss
	for range 200 {
		if err := tuner.Epoch(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	state, err := tuner.State()
	if err != nil || tuner.loss > first/100 {
		t.Fatalf("the loss went from %v to %v; %v", first, tuner.loss, err)
	}
	// The state must hold what the optimiser had.
	again, err := Named("rows").Start(p, state, []data.Pair{{New: "halt the fan now", Known: "stop the fan now"}}, []string{"(off fan)"}, 0, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer again.Close()
	if err := again.Epoch(t.Context()); err != nil || again.loss > first/100 {
		t.Errorf("from the saved state the loss is %v; %v", again.loss, err)
	}
}

func TestAlign(t *testing.T) {
	// Positions run <s>, the words in reverse, </s>.
	known := lane{Example: &network.Example{Words: []int32{7, 8, 9}}, states: []int32{0, 1, 2, 3, 4}}
	for _, c := range []struct{ words, want []int32 }{
		{[]int32{7, 20, 9}, []int32{0, 1, 2, 3, 4}},
		{[]int32{7, 20, 21, 9}, []int32{0, 1, -1, 2, 3, 4}},
		{[]int32{20, 9}, []int32{0, 1, 3, 4}},
		{[]int32{7, 8, 9, 20}, []int32{0, -1, 1, 2, 3, 4}},
	} {
		if got := align(c.words, known); !slices.Equal(got, c.want) {
			t.Errorf("%v: got %v, want %v", c.words, got, c.want)
		}
	}
}

func TestEveryMethodLowersItsLoss(t *testing.T) {
	p := rough(t)
	for _, m := range Methods() {
		m.Dropout = 0
		tuner := start(t, m, p, data.Pair{New: "halt it", Known: "stop the fan now"})
		first := tuner.loss
		for range m.Epochs {
			if err := tuner.Epoch(t.Context()); err != nil {
				t.Fatal(err)
			}
		}
		if tuner.loss >= first {
			t.Errorf("%s: the loss went from %v to %v", m.Name, first, tuner.loss)
		}
	}
}
