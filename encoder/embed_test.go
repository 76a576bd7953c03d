package encoder_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/purport/purport/encoder"
	"github.com/purport/purport/encoder/pretrained"
	"github.com/purport/purport/internal/transformer/transformertest"
)

func TestEmbedKeepsOrderUnderConcurrentUse(t *testing.T) {
	sentences := make([]string, 60)
	for i := range sentences {
		sentences[i] = strings.Repeat(fmt.Sprint("turn ", i, " on "), 1+i*7%11)
	}
	for _, precision := range []string{"", "bf16", "int8"} {
		e, err := pretrained.Open(t.Context(), transformertest.Folder(t, "mpnet"), encoder.Options{Precision: precision})
		if err != nil {
			t.Fatal(err)
		}
		together, err := e.Embed(t.Context(), sentences...)
		if err != nil || e.Width() != transformertest.Hidden || slices.Equal(together[0], together[1]) {
			t.Fatal(err, e.Width(), together)
		}
		var running sync.WaitGroup
		for i, sentence := range sentences {
			running.Go(func() {
				if alone, err := e.Embed(t.Context(), sentence); err != nil || !slices.Equal(alone[0], together[i]) {
					t.Errorf("%q: sentence %d differs alone (%v)", precision, i, err)
				}
			})
		}
		running.Wait()
		e.Close()
	}
}

func TestEmbedderRefusals(t *testing.T) {
	dir := transformertest.Folder(t, "bert")
	for want, o := range map[string]encoder.Options{"int4": {Precision: "int4"}, "abacus": {Device: "abacus"}} {
		if _, err := pretrained.Open(t.Context(), dir, o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	e, err := pretrained.Open(t.Context(), dir, encoder.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if vectors, err := e.Embed(t.Context()); len(vectors) != 0 || err != nil {
		t.Errorf("no sentences give %v, %v", vectors, err)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := e.Embed(ended, "on"); !errors.Is(err, context.Canceled) {
		t.Errorf("an ended context gives %v", err)
	}
	e.Close()
	e.Close()
	if _, err := e.Embed(t.Context(), "on"); err == nil {
		t.Error("a closed embedder answered")
	}
}
