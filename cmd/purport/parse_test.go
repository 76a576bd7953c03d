package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/purport/purport/internal/language/pipeline"
)

func FuzzInputLinesKeepTheirNumber(f *testing.F) {
	for _, seed := range []string{"a\r\n\nb", "\ufeffa\n", "\xff\xfea\x00\n\x00", strings.Repeat("x", 40_000) + "\nb\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		var err error
		got := slices.Collect(inputLines(strings.NewReader(input), pipeline.MaxSentenceBytes, &err))
		want := slices.Collect(strings.Lines(strings.TrimPrefix(input, "\ufeff")))
		wide := strings.HasPrefix(input, "\xff\xfe") || strings.HasPrefix(input, "\xfe\xff")
		if err != nil || !wide && len(got) != len(want) {
			t.Errorf("got %d lines (%v), want %d", len(got), err, len(want))
		}
	})
}
