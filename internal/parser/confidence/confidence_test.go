package confidence

import (
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/purport/purport/internal/language/vocab"
)

// The words of a toy training set.
const (
	turn = vocab.Reserved + iota
	off
	lights
	in
	the
	room
	please
	vocabulary
)

func parseOf(shape []int32, words ...int32) Parse {
	p := Parse{Shape: shape}
	for _, id := range words {
		if p.Words = append(p.Words, Word{ID: id}); id == room {
			p.Words[len(p.Words)-1].Role = Name
		}
	}
	return p
}

func toyModel() *Model {
	var parses []Parse
	for range 50 {
		parses = append(parses,
			parseOf([]int32{1, 2}, turn, off, the, lights, in, the, room), parseOf([]int32{1, 3}, please, turn, off, the, lights),
			parseOf([]int32{4, 5}, lights, off), parseOf([]int32{5, 4}, lights, off))
	}
	return Learn(append(parses, parseOf([]int32{6}, off, lights)), vocabulary)
}

func TestHabitsLeaveEachExampleOut(t *testing.T) {
	// Only the last example is new, in its form and in two of its three pairs.
	m := toyModel()
	if m.UnknownWords != 0.5/803 || m.NewPairs != 2.5/1004 || m.NewForms != 1.5/202 {
		t.Errorf("got %v, %v, %v", m.UnknownWords, m.NewPairs, m.NewForms)
	}
}

func TestWhatLowersConfidence(t *testing.T) {
	const unknown, taught = vocab.Unknown, vocabulary
	m, shape := toyModel(), []int32{1, 3}
	quoting, ignoring := parseOf(shape, turn, off, the, lights, in, the, unknown, unknown), parseOf(shape, turn, off, the, lights, in, the, room)
	quoting.Words[6].Role, quoting.Words[7].Role, ignoring.Words[6].Role = Quoted, Quoted, Ignored
	for _, c := range []struct {
		name           string
		parse          Parse
		logProbability float64
		least, most    float64
	}{
		{"a familiar sentence", parseOf(shape, please, turn, off, the, lights), 0, 0.9, 1},
		{"a taught word", parseOf(shape, please, taught, the, lights), 0, 0.9, 1},
		{"quoted unknown words", quoting, 0, 0.9, 1},
		{"an unknown courtesy", parseOf(shape, unknown, turn, off, the, lights), 0, 0.6, 0.95},
		{"an unknown name", parseOf(shape, turn, off, the, lights, in, the, unknown), 0, 0, 0.3},
		{"an unknown name of two words", parseOf(shape, turn, off, the, lights, in, the, unknown, unknown), 0, 0, 0.3},
		{"an ignored name", ignoring, -0.2, 0, 0.5},
		{"another topic", parseOf(shape, unknown, unknown, in, the, unknown), 0, 0, 0.02},
		{"known words in disorder", parseOf(shape, the, in, off, please, lights, turn), 0, 0, 0.02},
		{"the network's doubt", parseOf(shape, please, turn, off, the, lights), -3, 0.01, 0.25},
		{"no probability at all", parseOf(shape, lights, off), math.Inf(-1), 0, 0.01},
	} {
		if got, _ := m.Confidence(c.parse, c.logProbability, 0); !(got >= c.least && got <= c.most) {
			t.Errorf("%s: %.3f, want %v to %v", c.name, got, c.least, c.most)
		}
	}
	rivalled, _ := m.Confidence(parseOf([]int32{4, 5}, lights, off), -0.5, 0)
	if usual, _ := m.Confidence(parseOf(shape, lights, off), -0.5, 0); rivalled >= usual {
		t.Error("a form with a rival order is not doubted")
	}
}

func TestStoredFilterKeepsItsMeaning(t *testing.T) {
	const stored = `"CAQCAMAAEQAQgAAgIEA="`
	keys := []key{wordPair.with(4, 5), nameBetween.with(0, 1), Parse{Shape: []int32{7, 8}}.bag()}
	if got, err := json.Marshal(newFilter(keys)); err != nil || string(got) != stored {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestFilterIsSeldomWrong(t *testing.T) {
	const n = 20_000
	var keys []key
	for i := range int32(n) {
		keys = append(keys, wordPair.with(i/100, i%100))
	}
	f, wrong := newFilter(keys), 0
	for i := range int32(n) {
		if !f.has(keys[i]) {
			t.Fatalf("key %d is lost", i)
		}
		if f.has(wordPair.with(i/100, 100+i%100)) {
			wrong++
		}
	}
	if wrong > n/250 {
		t.Errorf("%d of %d absent keys are taken for present", wrong, n)
	}
}

func TestModelSurvivesJSON(t *testing.T) {
	var loaded Model
	stored, err := json.Marshal(toyModel())
	if err = errors.Join(err, json.Unmarshal(stored, &loaded)); err != nil || !reflect.DeepEqual(&loaded, toyModel()) {
		t.Errorf("%s became %+v, %v", stored, loaded, err)
	}
}

func TestCheckRefusesDamage(t *testing.T) {
	if err := toyModel().Check(); err != nil {
		t.Fatal(err)
	}
	for i, damage := range []func(*Model){
		func(m *Model) { m.Seen = nil }, func(m *Model) { m.NewPairs = 0 }, func(m *Model) { m.UnknownWords = 1 }, func(m *Model) { m.Weights[1] = 1e308 },
	} {
		m := toyModel()
		if damage(m); m.Check() == nil {
			t.Errorf("damage %d passes", i)
		}
	}
}

func TestFitFindsTheWeightsThatMadeTheData(t *testing.T) {
	random, truth := rand.New(rand.NewPCG(1, 2)), Weights{1, -2, 0.5, 0, 1.5}
	cases := make([]Case, 5000)
	for i := range cases {
		for j := range truth {
			cases[i].Features[j] = random.NormFloat64()
		}
		cases[i].Right = random.Float64() < truth.Probability(cases[i].Features)
	}
	for j, got := range Fit(cases, SharedWeights(), 0.1) {
		if math.Abs(got-truth[j]) > 0.15 {
			t.Errorf("weight %d is %.2f, want %v", j, got, truth[j])
		}
	}
	if got := Fit(nil, truth, 1); got != truth {
		t.Errorf("no cases moved the weights to %v", got)
	}
}

func TestMeasures(t *testing.T) {
	// The bins are off by 0.45 on two answers, by 0.2 on one and by 0.55 on one.
	answers := []Answer{{1, true}, {0.9, false}, {0.2, false}, {0.45, true}}
	if got, want := CalibrationError(answers), (2*0.45+0.2+0.55)/4; math.Abs(got-want) > 1e-12 {
		t.Errorf("calibration error %v, want %v", got, want)
	}
}
