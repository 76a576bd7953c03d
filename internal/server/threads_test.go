package server

import (
	"sync"
	"testing"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/testkit"
	"github.com/purport/purport/internal/transformer/transformertest"
	"github.com/purport/purport/train"
)

func TestParsesThatWaitTogetherGetWhatTheyWouldAlone(t *testing.T) {
	sentences, forms := testkit.Errands(1, 40)
	examples := make([]data.Example, len(sentences))
	for i := range examples {
		examples[i] = data.Example{Sentence: sentences[i], Form: forms[i]}
	}
	m, _, err := train.Train(t.Context(), examples, train.Options{
		Encoder: transformertest.Folder(t, "bert"), Decoder: "memory", Recipe: map[string]any{"tune_epochs": 0},
	})
	check(t, err)
	r := startOn(t, newSQLite(t), m, Config{Threads: 2})
	var clients sync.WaitGroup
	for _, sentence := range append(sentences, "") {
		clients.Go(func() {
			want := must(m.Parse(sentence))
			if got, err := r.Parse("", sentence); err != nil || got.Form != want.Form || got.Confidence != want.Confidence {
				t.Errorf("%q: got %+v (%v), want %+v", sentence, got, err, want)
			}
		})
	}
	clients.Wait()
	if r.stop(); len(r.server.parses)+len(r.server.parseThreads) > 0 {
		t.Error("a thread is still held")
	}
}
