package model_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/parser"
	"github.com/purport/purport/train"
)

func TestAWordCopiedWhereTrainingQuotedNothingIsStillUnknown(t *testing.T) {
	examples := slices.Repeat([]data.Example{{Sentence: "ring soon", Form: "(alarm soon)"}}, 3)
	for word := range strings.FieldsSeq("apples bread cheese dates eggs figs") {
		examples = append(examples, data.Example{Sentence: "note buy " + word, Form: fmt.Sprintf(`(memo "buy %s")`, word)})
	}
	m, _, err := train.Train(t.Context(), examples, train.Options{Hidden: 8, Epochs: 1, Members: 1, Threads: 1})
	if err != nil {
		t.Fatal(err)
	}
	p := parser.Of(m)
	usual, err := p.Contents().Pipeline.Prepare(data.Example{Sentence: "note zed", Form: `(memo "zed")`})
	if err != nil {
		t.Fatal(err)
	}
	for want, symbols := range [][]string{usual.Symbols, {"(", "alarm", "zed", ")"}} {
		h := parser.Hypothesis{Reading: usual.Sentence, Input: p.Contents().Encode(usual.Sentence), Symbols: symbols}
		if got := p.UnknownWords(&h); len(got) != want {
			t.Errorf("with %q, the unknown words are %q (quoting %q)", symbols, got, p.Contents().Quoting)
		}
	}
}
