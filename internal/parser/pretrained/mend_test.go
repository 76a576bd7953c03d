package pretrained

import (
	"slices"
	"strings"
	"testing"

	"github.com/purport/purport/internal/engine/device/open"
	"github.com/purport/purport/internal/language/reading"
	"github.com/purport/purport/internal/language/text"
	"github.com/purport/purport/internal/language/vocab"
	"github.com/purport/purport/internal/transformer"
	"github.com/purport/purport/internal/transformer/transformertest"
)

func TestASlipIsReadAsTheKnownWordInItsPlace(t *testing.T) {
	m, err := transformer.Read(transformertest.Pretrained(t, "minilm"))
	if err != nil {
		t.Fatal(err)
	}
	d, err := open.Device("cpu", open.Options{Threads: 1})
	if err != nil {
		t.Fatal(err)
	}
	known, _ := vocab.New(strings.Fields("add lock play playlist the thé to"))
	r, err := (&Encoder{Model: m}).On(d, known)
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	if err := r.LearnWords([]string{"add it to the playlist"}); err != nil {
		t.Fatal(err)
	}
	vectors := func(sentence string) []float32 {
		s := &reading.Sentence{Text: sentence}
		for _, token := range text.Tokenize(sentence) {
			s.Add(token.Word, token.Word, token.Start, token.End)
		}
		if err := r.Describe(s); err != nil {
			t.Fatal(err)
		}
		return slices.Concat(s.Vectors...)
	}
	for _, c := range []struct {
		typed, meant string
		same         bool
	}{
		{"addd Zoë to hte plylist, now", "add Zoë to the playlist, now", true},
		{"olay it", "play it", true},
		{"clay it", "play it", false}, // a word of the encoder's own
		{"unlock it", "lock it", false},
		{"plsyy it", "play it", false},
	} {
		if slices.Equal(vectors(c.typed), vectors(c.meant)) != c.same {
			t.Errorf("%q is read as %q, and is it %q? Expected %v", c.typed, r.mend(c.typed).text, c.meant, c.same)
		}
	}
}
