package cascade

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/purport/purport/internal/language/calls"
	"github.com/purport/purport/internal/sample"
)

func TestTheReportScoresTheLastFifth(t *testing.T) {
	requests := append(make([]Request, 16), Request{Local: true, Right: true}, Request{Local: true}, Request{Local: true, Right: true}, Request{Right: true})
	r, plot := &Report{[]Stream{{Set: "toy", Fallback: gold, Requests: requests}}}, filepath.Join(t.TempDir(), "plot.png")
	if cells := strings.Fields(r.String()); !slices.Contains(cells, "75.0") || !slices.Contains(cells, "66.7") {
		t.Errorf("got %s", r)
	}
	if err := r.plot(plot); err != nil {
		t.Fatal(err)
	}
	if image, _ := os.ReadFile(plot); !strings.HasPrefix(string(image), "\x89PNG") {
		t.Error("the plot is no image")
	}
}

func TestTheStandInGivesTheGoldCallOrAnother(t *testing.T) {
	random, stream := rand.New(rand.NewPCG(1, 2)), trial{tools: sample.Tools()}
	for _, e := range sample.Calls() {
		if want, _ := calls.Parse(e.Form); len(want) > 0 {
			if !calls.Same(callsOf(completion(e.Form)), want) || calls.Same(callsOf(completion(stream.mistake(e, random))), want) {
				t.Errorf("%s does not survive the wire, or its mistake is none", e.Form)
			}
		}
	}
}
