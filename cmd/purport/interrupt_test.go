package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/purport/purport/internal/testkit"
)

// A signaller interrupts its own process when a text is first written to it.
type signaller struct{ at string }

func (s *signaller) Write(text []byte) (int, error) {
	if s.at != "" && strings.Contains(string(text), s.at) {
		s.at = ""
		self, _ := os.FindProcess(os.Getpid())
		_ = self.Signal(os.Interrupt)
		time.Sleep(time.Second) // for it to arrive
	}
	return len(text), nil
}

func TestCtrlCEndsPreparingAtOnceAndTrainingAtACheckpoint(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot send Ctrl-C")
	}
	if at := os.Getenv("PURPORT_TEST_INTERRUPT_AT"); at != "" {
		s := &signaller{at}
		os.Exit(run(t.Context(), strings.Split(os.Getenv("PURPORT_TEST_ARGS"), "\n"), nil, s, s))
	}
	// The warning about this lexicon is printed while the data is prepared.
	examples, names := testkit.File(t, "train.tsv", travelExamples), testkit.File(t, "names.tsv", "rome\trome:city\n")
	for at, status := range map[string]int{"lexicon": -1, `"epoch"`: exitFailed} {
		m := filepath.Join(t.TempDir(), "m")
		args := []string{"train", examples, "--lexicon", names, "-o", m, "--hidden", "8", "--json"}
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "PURPORT_TEST_INTERRUPT_AT="+at, "PURPORT_TEST_ARGS="+strings.Join(args, "\n"))
		exit, ok := errors.AsType[*exec.ExitError](child.Run())
		if _, err := os.Stat(m + ".checkpoint"); !ok || exit.ExitCode() != status || (err == nil) != (status == exitFailed) {
			t.Errorf("at %s: it ended with %v, and the checkpoint: %v", at, exit, err)
		}
	}
}
