package pretrained

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/purport/purport/internal/engine/device/open"
	"github.com/purport/purport/internal/language/reading"
	"github.com/purport/purport/internal/transformer"
	"github.com/purport/purport/internal/transformer/transformertest"
)

func readerOf(t *testing.T, folder string) *Reader {
	m, err := transformer.Read(folder)
	if err != nil {
		t.Fatal(err)
	}
	d, err := open.Device("cpu", open.Options{Threads: 1})
	if err != nil {
		t.Fatal(err)
	}
	r, err := (&Encoder{Model: m}).On(d)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	return r
}

func TestThoseWhoPauseTogetherShareAPassAndGetTheirOwnVectors(t *testing.T) {
	r := readerOf(t, transformertest.Folder(t, transformer.BERT))
	texts := []string{"turn on the light", strings.Repeat("set off ", batchBytes/8), "what is 12 of x", "é?"}
	sentences := make([]reading.Sentence, len(texts))
	describe := func(s *reading.Sentence, pause Pause) {
		if err := r.Describe(pause, s); err != nil {
			t.Error(err)
		}
	}
	var paused, followers sync.WaitGroup
	resume := make(chan struct{})
	for i := range texts {
		if sentences[i].Text = texts[i]; i > 0 {
			paused.Add(1)
			followers.Go(func() { describe(&sentences[i], func(<-chan struct{}) { paused.Done(); <-resume }) })
		}
	}
	describe(&sentences[0], func(<-chan struct{}) { paused.Wait() })
	for i, s := range sentences {
		if tooLong := i == 1; (s.Vector == nil) != tooLong {
			t.Errorf("after the first has gone on, text %d has the vector %v", i, s.Vector)
		}
	}
	close(resume)
	followers.Wait()
	for _, s := range sentences {
		alone := reading.Sentence{Text: s.Text}
		if describe(&alone, nil); !slices.Equal(s.Vector, alone.Vector) {
			t.Errorf("%.20q has another vector in a batch", s.Text)
		}
	}
}
