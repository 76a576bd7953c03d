package pretrained

import (
	"slices"
	"strings"
	"testing"

	"github.com/purport/purport/internal/language/reading"
	"github.com/purport/purport/internal/language/text"
	"github.com/purport/purport/internal/transformer/transformertest"
)

func TestASlipIsReadAsTheKnownWordInItsPlace(t *testing.T) {
	r := readerOf(t, transformertest.Pretrained(t, "minilm"))
	if err := r.LearnWords([]string{"add it to the playlist"}); err != nil {
		t.Fatal(err)
	}
	// The words are read as those of meant, one for one.
	vectors := func(typed, meant string) []float32 {
		s := &reading.Sentence{Text: typed}
		for i, token := range text.Tokenize(typed) {
			s.Add(token.Word, token.Word, token.Start, token.End)
			if word := strings.Fields(meant)[i]; word != token.Word {
				s.Mended = append(s.Mended, reading.Mending{Span: s.Spans[i], Word: word})
			}
		}
		if err := r.Describe(nil, s); err != nil {
			t.Fatal(err)
		}
		return slices.Concat(s.Vectors...)
	}
	const meant = "add zoë to the playlist now"
	want := vectors("add Zoë to the playlist, now", meant)
	if !slices.Equal(vectors("addd Zoë to hte plylist, now", meant), want) {
		t.Error("the mended words have other vectors than those that were meant")
	}
	if slices.Equal(vectors("addd Zoë to hte plylist, now", "addd zoë to hte plylist now"), want) {
		t.Error("slips that were not mended make no difference")
	}
	if !r.IsWord("clay") || r.IsWord("plylist") {
		t.Error("the encoder's pieces are no dictionary")
	}
}
