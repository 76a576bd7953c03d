package train

import (
	"fmt"
	"testing"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/testkit"
)

func readSet(t testing.TB, name string) []data.Example {
	t.Helper()
	examples, err := data.ReadExamples(testkit.Path(t, name), data.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return examples
}

// started returns a run that is ready for its first epoch.
func started(t testing.TB, examples []data.Example, o Options) *run {
	t.Helper()
	r := &run{options: o}
	t.Cleanup(r.close)
	if err := r.start(t.Context(), examples); err != nil {
		t.Fatal(err)
	}
	return r
}

// BenchmarkEpoch is for profiles. `purport bench speed` compares with the peer.
func BenchmarkEpoch(b *testing.B) {
	for _, set := range []string{"geo", "atis"} {
		for _, precision := range []string{"f32", "bf16"} {
			for _, threads := range []int{1, 2} {
				b.Run(fmt.Sprint(set, "/", precision, "/", threads), func(b *testing.B) {
					o := Options{Preset: "paper", Pairs: new(0), Precision: precision, Threads: threads}
					m := started(b, readSet(b, set+"/train.tsv"), o).members[0]
					for epoch := 0; b.Loop(); epoch++ {
						m.position = position{}
						if err := m.runEpoch(b.Context(), epoch); err != nil {
							b.Fatal(err)
						}
					}
				})
			}
		}
	}
}
