//go:build gpu

package emulated

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// What make builds.
const (
	root        = "../../../../../"
	purport     = root + "bin/purport-gpu"
	deviceTests = root + "build/gpu/cuda.test"
	standIn     = root + "build/gpu/standin"
)

// A driver is the stand-in's settings, as NAME=VALUE.
type driver []string

type outcome struct {
	status         int
	stdout, stderr string
}

func (o outcome) String() string { return o.stdout + o.stderr }

func (d driver) command(t *testing.T, program string, arguments ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), program, arguments...)
	cmd.Env = append(append(os.Environ(), "LD_LIBRARY_PATH="+standIn), d...)
	return cmd
}

func (d driver) run(t *testing.T, program string, arguments ...string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := d.command(t, program, arguments...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatalf("%v; run these tests with make gpu-test", err)
	}
	return outcome{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

// succeed returns the program's standard output.
func (d driver) succeed(t *testing.T, program string, arguments ...string) string {
	t.Helper()
	o := d.run(t, program, arguments...)
	if o.status != 0 {
		t.Fatalf("%s %s: status %d\n%s", program, strings.Join(arguments, " "), o.status, o)
	}
	return o.stdout
}

// wantFailure expects exit status 1 and some words in the output.
func (o outcome) wantFailure(t *testing.T, words ...string) {
	t.Helper()
	for _, word := range words {
		if o.status != 1 || !strings.Contains(o.String(), word) {
			t.Errorf("want status 1 and %q, got status %d and\n%s", word, o.status, o)
		}
	}
}
