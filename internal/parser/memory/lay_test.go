package memory

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/purport/purport/decoder"
	"github.com/purport/purport/internal/language/vocab"
)

// The symbols below firstWord are constants.
const firstConstant, firstWord = 10, 20

// randomExample has a nested form that repeats some words in order, among constants.
func randomExample(random *rand.Rand) (e Example) {
	word := func() int32 {
		e.Copies = append(e.Copies, firstWord+random.Int32N(6))
		return e.Copies[len(e.Copies)-1]
	}
	var node func(depth int)
	node = func(depth int) {
		e.Symbols = append(e.Symbols, vocab.Open, firstConstant+random.Int32N(5))
		for range random.IntN(5) {
			switch kind := random.IntN(5); {
			case kind == 0:
				word()
			case kind == 1:
				e.Symbols = append(e.Symbols, firstConstant+5+random.Int32N(5))
			case kind == 2 && depth < 3:
				node(depth + 1)
			default:
				e.Symbols = append(e.Symbols, word())
			}
		}
		e.Symbols = append(e.Symbols, vocab.Close)
	}
	for range 1 + random.IntN(2) {
		node(0)
	}
	word()
	e.Words = make([]string, len(e.Copies))
	return e
}

func TestALaidFormIsWrittenBackTheSame(t *testing.T) {
	random, laid := rand.New(rand.NewPCG(1, 2)), 0
	const trials = 2000
	for range trials {
		e := randomExample(random)
		if _, ordered := lay(e.Symbols, e.Copies); !ordered {
			continue // a repeated word may be taken at the wrong place
		}
		laid++
		l := Lay([]Example{e}, firstWord)
		var tags []*tag
		for _, number := range slices.Concat(l.WordTags...) {
			if tags = append(tags, &l.Tags[number]); len(tags) > 1 && !tags[len(tags)-1].follows(tags[len(tags)-2]) {
				t.Fatalf("%v on %v: tag %d cannot follow", e.Symbols, e.Copies, len(tags))
			}
		}
		var written []int32
		write(l.Frames, l.Roots[0], tags, e.Copies, func(symbol int32, _ int, _ bool) { written = append(written, symbol) })
		if !slices.Equal(written, e.Symbols) {
			t.Fatalf("%v on %v came back as %v", e.Symbols, e.Copies, written)
		}
	}
	if laid < trials*9/10 {
		t.Errorf("only %d forms were laid", laid)
	}
}

func TestFormsOutOfOrderOrOfTheirOwnShapeAreOutOfReach(t *testing.T) {
	example := func(head int32, words ...int32) Example {
		return Example{
			Sentence: decoder.Sentence{Words: []string{"a", "b"}, Copies: []int32{firstWord, firstWord + 1}},
			Symbols:  slices.Concat([]int32{vocab.Open, head}, words, []int32{vocab.Close}),
		}
	}
	l := Lay([]Example{
		example(firstConstant, firstWord), example(firstConstant, firstWord, firstWord+1),
		example(firstConstant, firstWord+1, firstWord), example(firstConstant+1, firstWord),
	}, firstWord)
	if l.Reach != 0.5 {
		t.Errorf("the reach is %v", l.Reach)
	}
}
