package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/purport/purport/internal/testkit"
)

func TestServeRefusesToStart(t *testing.T) {
	t.Setenv(tokenVariable, "")
	for _, c := range []struct {
		flag   string
		status int
		says   string
	}{
		{"--addr=:0", exitUsage, tokenVariable},
		{"--addr=8080", exitFailed, "HOST:PORT"},
		{"--queue=0", exitUsage, "--queue"},
		{"--timeout=0", exitUsage, "--timeout"},
		{"--token-file=" + testkit.File(t, "token", "\r\n"), exitFailed, "is empty"},
		{"--token-file=" + testkit.File(t, "token", "one\ntwo\n"), exitFailed, "one line"},
		{"--token-file=" + testkit.File(t, "token", "\ufeffsesame\r\n"), exitFailed, "absent.safetensors"},
	} {
		var output strings.Builder
		args := []string{"serve", "--addr=127.0.0.1:0", "-m", filepath.Join(t.TempDir(), "absent.safetensors"), c.flag}
		if status := run(t.Context(), args, nil, &output, &output); status != c.status || !strings.Contains(output.String(), c.says) {
			t.Errorf("%s: got status %d and %q, want %d and %q", c.flag, status, &output, c.status, c.says)
		}
	}
}
