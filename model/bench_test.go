package model_test

import (
	"testing"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/testkit"
	"github.com/purport/purport/train"
)

// BenchmarkParse is for profiles. `purport bench speed` compares with the peer.
func BenchmarkParse(b *testing.B) {
	examples, err := data.ReadExamples(testkit.Path(b, "geo/train.tsv"), data.ReadOptions{})
	if err != nil {
		b.Fatal(err)
	}
	for _, preset := range []string{"paper", "default"} {
		b.Run(preset, func(b *testing.B) {
			m, _, err := train.Train(b.Context(), examples, train.Options{Preset: preset, Epochs: 8, Threads: 1})
			if err != nil {
				b.Fatal(err)
			}
			for i := 0; b.Loop(); i++ {
				if _, err := m.Parse(examples[i*7%len(examples)].Sentence); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
