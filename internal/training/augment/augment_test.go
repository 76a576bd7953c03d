package augment

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/pipeline"
	"github.com/purport/purport/internal/language/vocab"
	"github.com/purport/purport/internal/parser"
	"github.com/purport/purport/internal/parser/network"
	"github.com/purport/purport/internal/training/recipe"
)

func prepare(t *testing.T, lines string) (*pipeline.Pipeline, []pipeline.Instance) {
	t.Helper()
	examples, err := data.ParseExamples("examples", strings.NewReader(lines), data.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	names, _ := data.NewLexicon(data.Name{Phrase: "ohio", Constant: "ohio:s"}, data.Name{Phrase: "utah", Constant: "utah:s"})
	p, err := pipeline.Learn(examples, pipeline.Options{Lexicon: names})
	if err != nil {
		t.Fatal(err)
	}
	instances, err := p.PrepareAll(examples)
	if err != nil {
		t.Fatal(err)
	}
	return p, instances
}

func TestRecombinationNestsPhrasesWithoutCapturingVariables(t *testing.T) {
	p, instances := prepare(t, `name the capital of ohio	(get capital ohio:s)
name the capital of the largest state	(get capital (argmax $1 (size $1)))
tell me the capital of utah	(say (get capital utah:s))
rank by capital of utah	(say (get capital utah:s) (argmax $1 (size $1)))
`)
	var got []string
	for _, made := range recombine(p, instances) {
		got = append(got, fmt.Sprint(made.Words, made.Symbols))
	}
	want := []string{"[tell me the capital of the largest state] [( say ( get capital ( argmax $1 ( size $1 ) ) ) )]"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAlteredExamplesKeepTheirMeaningAndTheOriginals(t *testing.T) {
	p, instances := prepare(t, strings.Repeat("from ohio to utah\t(go ohio:s utah:s)\n", 40))
	words, _ := vocab.New([]string{"from", "to", "<s0>", "<s1>"})
	symbols, _ := vocab.New([]string{"(", ")", "<s0>", "<s1>", "go"}) // placeholders have equal ids in both
	codec := parser.NewCodec(parser.Codec{Pipeline: p, Words: words, Symbols: symbols, Series: parser.NewSeries(p, instances)})
	original := codec.Encode(instances[0].Sentence).Example(instances[0].Symbols)
	before, examples := fmt.Sprint(original), slices.Repeat([]network.Example{original}, 40)

	a := New(recipe.Augmentation{Concatenate: 0.25, Shuffle: 1, DropRare: 10}, codec, instances, examples)
	var joined, shuffled, dropped int
	for _, e := range a.Apply(examples, rand.New(rand.NewPCG(1, 2))) {
		if e.Words[1] != e.Symbols[2] || e.Words[3] != e.Symbols[3] {
			t.Fatalf("the names of %v do not fit", e)
		}
		if len(e.Words) == 9 && e.Words[4] == vocab.Nonterminal && len(e.Symbols) == 10 {
			joined++
		}
		if e.Words[1] != original.Words[1] {
			shuffled++
		}
		if slices.Contains(e.Words, vocab.Unknown) {
			dropped++
		}
	}
	if joined != 10 || shuffled == 0 || dropped == 0 || fmt.Sprint(original) != before {
		t.Errorf("%d joined, %d shuffled, %d with a word dropped; the original is now %v", joined, shuffled, dropped, original)
	}
}
