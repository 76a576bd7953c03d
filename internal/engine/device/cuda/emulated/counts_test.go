//go:build gpu

package emulated

import (
	"bytes"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/purport/purport/internal/transformer/transformertest"
)

// calls are some lines of the stand-in's log.
type calls string

func (c calls) count(event string) int {
	return len(regexp.MustCompile("(?m)^(?:"+event+")( |$)").FindAllString(string(c), -1))
}

func (c calls) kernels() int { return c.count("launch|node") }

// record runs purport, and returns its calls to the driver.
func (w workspace) record(t *testing.T, d driver, arguments ...string) calls {
	t.Helper()
	_ = os.Remove(w.log) // usually there is none
	append(d, "STANDIN_LOG="+w.log).succeed(t, purport, arguments...)
	return calls(read(t, w.log))
}

// steps returns the calls from the end of each step to the end of the next.
func (c calls) steps(t *testing.T) (steps []calls) {
	all := strings.SplitAfter(string(c), " optimise\n")
	if len(all) < 8 {
		t.Fatalf("only %d steps ran on the card", len(all)-1)
	}
	for _, step := range all[1 : len(all)-1] {
		steps = append(steps, calls(step))
	}
	return steps
}

// replayed reports whether the step is one graph, with no other launch and no wait.
func (c calls) replayed() bool {
	return c.count("graph") == 1 && c.count("launch|wait|catch up|free") == 0
}

func TestAStepIsOneGraphAndNeverWaits(t *testing.T) {
	t.Parallel()
	for _, flags := range [][]string{{"--decoder", "seq"}, {"--decoder", "tree"}, {"--preset", "default", "--members", "1"}} {
		var counts []int
		for _, length := range []int{0, 20} {
			w := newWorkspace(t, length)
			steps := w.record(t, nil, w.training(2, flags...)...).steps(t)[1:] // the first script also uploads the weights
			replayed := slices.DeleteFunc(slices.Clone(steps), func(step calls) bool { return !step.replayed() })
			if len(replayed) != len(steps)-1 {
				t.Fatalf("%v: all but the step that starts the second epoch must be one graph; got %q", flags, steps)
			}
			for _, step := range replayed {
				counts = append(counts, step.kernels())
			}
		}
		t.Logf("%v: %d kernels a step", flags, counts[0])
		if slices.Min(counts) != slices.Max(counts) || (flags[0] == "--decoder" && counts[0] > 40) {
			t.Errorf("%v: want one number of kernels, at most 40; got %v", flags, counts)
		}
	}
}

func TestAStepOfTuningIsOneGraphAndNeverWaits(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, 0)
	if err := os.WriteFile(w.examples, bytes.Repeat([]byte("on\tlight\noff\tdark\n"), 9), 0o600); err != nil {
		t.Fatal(err)
	}
	log := w.record(t, nil, "train", w.examples, "-o", w.model, "--device", "cuda", "--preset", "best", "--encoder", transformertest.Folder(t, "bert"))
	steps := log.steps(t)
	last := steps[len(steps)-1]
	t.Logf("%d kernels a step, for %d layers", last.kernels(), transformertest.Layers)
	if !last.replayed() || last.count("node tensor_sums") == 0 || last.count("node tensor_self_keys_grad") != transformertest.Layers {
		t.Errorf("want one graph that uses the tensor cores, got %q", last)
	}
}

func TestAParseWaitsOnceForEachStepOfTheSearch(t *testing.T) {
	t.Parallel()
	const members = 2
	w := newWorkspace(t, 3)
	driver{}.succeed(t, purport, w.training(30, "--device", "cpu", "--members", "2", "--rate", "0.02")...)
	parse := w.record(t, nil, "parse", "-m", w.model, "--device", "cuda", "light the hall very very very")
	steps, waits := parse.count("(launch|node) attend")/members, parse.count("wait|catch up")
	t.Logf("%d steps: %d kernels, in %d graphs and %d single launches, and %d waits", steps, parse.kernels(), parse.count("graph"), parse.count("launch"), waits)
	// Each member waits for its weights, its words and its symbols, and two streams are closed.
	if steps < 6 || waits > steps+3*members+2 || parse.count("graph") < steps-2 {
		t.Errorf("want one wait for each step, and one graph for all but two; got %q", parse)
	}
}

func TestGraphsChangeNoBit(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, 0)
	training := w.training(2, "--precision", "bf16")
	with := w.record(t, nil, training...)
	model := read(t, w.model)
	without := w.record(t, driver{"PURPORT_CUDA_GRAPHS=0"}, training...)
	if with.count("graph") == 0 || without.count("graph") > 0 || !bytes.Equal(read(t, w.model), model) {
		t.Errorf("want the same model with %d graphs as with %d, which must be none", with.count("graph"), without.count("graph"))
	}
}
