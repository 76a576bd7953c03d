//go:build gpu

package emulated

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

// A workspace is a folder with a training file.
type workspace struct{ examples, model, log string }

const workspaceExamples = 8

// newWorkspace writes examples whose sentences and forms have about length tokens.
func newWorkspace(t *testing.T, length int) workspace {
	dir := t.TempDir()
	w := workspace{filepath.Join(dir, "train.tsv"), filepath.Join(dir, "model.safetensors"), filepath.Join(dir, "calls")}
	var lines []byte
	for i := range workspaceExamples {
		verb, room := []string{"light", "heat"}[i%2], []string{"hall", "den", "attic", "porch"}[i/2]
		lines = fmt.Appendf(lines, "%s the %s%s\t(%s_on %s_room%s)\n",
			verb, room, strings.Repeat(" very", length), verb, room, strings.Repeat(" more", length))
	}
	if err := os.WriteFile(w.examples, lines, 0o600); err != nil {
		t.Fatal(err)
	}
	return w
}

// training returns the arguments of a run with a few steps in each epoch.
func (w workspace) training(epochs int, more ...string) []string {
	return append([]string{
		"train", w.examples, "-o", w.model, "--device", "cuda", "--json", "--preset", "paper", "--precision", "f32",
		"--hidden", "12", "--batch", fmt.Sprint(workspaceExamples / 4), "--pairs", "0", "--epochs", fmt.Sprint(epochs),
	}, more...)
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// interrupt leaves a checkpoint after the first epoch of a long run.
func (w workspace) interrupt(t *testing.T, arguments []string) {
	cmd := driver{}.command(t, purport, arguments...)
	progress, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	for lines := bufio.NewScanner(progress); lines.Scan(); {
		if strings.HasPrefix(lines.Text(), `{"epoch":1,`) {
			_ = cmd.Process.Signal(os.Interrupt) // if it fails, no checkpoint is found
		}
	}
	_ = cmd.Wait() // an interrupted run has status 1
}

func TestFailuresNameTheirCauseAndKeepTheFiles(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, 0)
	driver{}.succeed(t, purport, w.training(1)...)
	w.interrupt(t, w.training(500))
	model, checkpoint := read(t, w.model), read(t, w.model+".checkpoint")

	for setting, words := range map[string][]string{
		"STANDIN_CARD=none":          {"Error in initialization", "NoDevice"},
		"STANDIN_CARD=v100":          {"compute capability 7.0", "needs 7.5"},
		"STANDIN_VERSION=11080":      {"driver is too old", "CUDA 11.8", "525"},
		"STANDIN_MEMORY=4096":        {"out of memory", "lower --batch"},
		"STANDIN_FAIL_ALLOCATION=50": {"epoch", "out of memory"},
		"STANDIN_FAIL_LAUNCH=150":    {"epoch", "CUDA_ERROR_LAUNCH_FAILED"},
	} {
		driver{setting}.run(t, purport, w.training(500, "--resume")...).wantFailure(t, words...)
		if !bytes.Equal(read(t, w.model), model) || !bytes.Equal(read(t, w.model+".checkpoint"), checkpoint) {
			t.Fatalf("%s: the model or the checkpoint changed", setting)
		}
	}
	driver{"STANDIN_FAIL_LAUNCH=5"}.run(t, purport, "eval", w.examples, "-m", w.model, "--device", "cuda").
		wantFailure(t, "CUDA_ERROR_LAUNCH_FAILED")
}

func TestTheOldestDriverLoadsTheKernels(t *testing.T) {
	t.Parallel()
	driver{"STANDIN_VERSION=12000"}.succeed(t, purport, newWorkspace(t, 0).training(1)...)
}

func TestEvalScoresAlikeOnBothDevices(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, 0)
	driver{}.succeed(t, purport, w.training(40, "--rate", "0.02", "--dev", w.examples)...)
	score := func(device string) string {
		return driver{}.succeed(t, purport, "eval", w.examples, "-m", w.model, "--device", device)
	}
	if got, want := score("cuda"), score("cpu"); got != want || strings.HasPrefix(want, "0 of") {
		t.Errorf("got %q on the card and %q on the CPU; want equal scores above 0", got, want)
	}
}

func TestDoctorChecksTheCard(t *testing.T) {
	t.Parallel()
	doctor := []string{"doctor", "--device", "cuda", "--quick"}
	if got := (driver{}).succeed(t, purport, doctor...); !strings.Contains(got, "stand-in for h100 (sm_90") {
		t.Errorf("the card is not named in %q", got)
	}
	driver{"STANDIN_FAIL_LAUNCH=3"}.run(t, purport, doctor...).wantFailure(t, "CUDA_ERROR_LAUNCH_FAILED")
}

func TestASweepRunsItsSeedsOnTheCard(t *testing.T) {
	t.Parallel()
	w, data := newWorkspace(t, 0), t.TempDir()
	examples := &fstest.MapFile{Data: read(t, w.examples)}
	if err := os.CopyFS(data, fstest.MapFS{"geo/train.tsv": examples, "geo/test.tsv": examples}); err != nil {
		t.Fatal(err)
	}
	sweep := func(device string) string {
		return driver{"STANDIN_LOG=" + w.log}.succeed(t, purport, "bench", "accuracy", "--quick", "--only", "geo test seq [12]",
			"--data", data, "--out", filepath.Join(data, "results"), "--threads", "2", "--device", device)
	}
	sweep("cpu") // whose results must not be reused
	if got := sweep("cuda"); !strings.Contains(got, "(2)") {
		t.Errorf("want a report of two runs, got\n%s", got)
	}
	if !bytes.Contains(read(t, w.log), []byte(" optimise")) {
		t.Error("nothing was trained on the card")
	}
}
