package floating

import (
	"flag"
	"maps"
	"math"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite default.json from the seed examples")

func TestDefaultIsWhatTheSeedExamplesTeach(t *testing.T) {
	trained, err := Train(t.Context(), seedExamples(), Options{})
	if err != nil {
		t.Fatal(err)
	}
	weights := trained.file.Weights
	maps.DeleteFunc(weights, func(name string, _ float64) bool { return strings.HasPrefix(name, "app ") })
	if *update {
		for name, weight := range weights {
			weights[name] = math.Round(weight*1e4) / 1e4
		}
		if err := trained.Save("default.json"); err != nil {
			t.Fatal(err)
		}
		return
	}
	// Processors round differently, which can reorder the edge of a beam.
	const tolerance = 0.1
	embedded := Default().file.Weights
	for _, names := range []map[string]float64{weights, embedded} {
		for name := range names {
			if math.Abs(weights[name]-embedded[name]) > tolerance {
				t.Fatalf("%q trains to %.3f but is embedded as %.3f; run this test with -update", name, weights[name], embedded[name])
			}
		}
	}
}
