package main

import (
	"context"
	"encoding/json"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/server/servetest"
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
		{"--min-confidence=NaN", exitUsage, "between 0 and 1"},
		{"--fallback=localhost:11434", exitUsage, "base URL"},
		{"--fallback=http://ann:secret@localhost/v1", exitUsage, "password"},
		{"--fallback=http://localhost/v1/chat/completions", exitUsage, "leave out"},
		{"--fallback-model=qwen3", exitUsage, "needs --fallback"},
		{"--fallback-timeout=0", exitUsage, "positive"},
		{"--token-file=" + testkit.File(t, "token", "\r\n"), exitFailed, "is empty"},
		{"--token-file=" + testkit.File(t, "token", strings.Repeat("x", 1<<20)), exitFailed, "more than 64 KiB"},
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

func TestServeWithoutAModelTrainsTheSample(t *testing.T) {
	if testing.Short() {
		t.Skip("trains on the whole sample")
	}
	t.Setenv(tokenVariable, "")
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	log, stderr := io.Pipe()
	args, ended := []string{"serve", "--json", "--addr=127.0.0.1:0", "--store", filepath.Join(t.TempDir(), "lessons.db")}, make(chan int, 1)
	go func() {
		ended <- run(ctx, args, nil, io.Discard, stderr)
		_ = stderr.Close()
	}()
	var entry struct{ URL string }
	for entries := json.NewDecoder(log); entry.URL == ""; {
		servetest.Check(t, entries.Decode(&entry))
	}
	go func() { _, _ = io.Copy(io.Discard, log) }()

	client := servetest.NewClient(entry.URL)
	_, err := client.Teach("ann", data.Pair{New: "kill the hall lights", Known: "turn off the hall lights"})
	servetest.Check(t, err)
	if got, err := client.Parse("ann", "kill the kitchen lights"); got.Form != "(turn_off (lights kitchen:room))" {
		t.Errorf("got %+v, %v", got, err)
	}
	second := []string{"serve", "--addr", strings.TrimPrefix(entry.URL, "http://")}
	if status, _, message := invoke(ctx, "", second...); status != exitFailed || !strings.Contains(message, "another --addr") {
		t.Errorf("a second server on the port gave status %d and %q", status, message)
	}
	if stop(); <-ended != exitDone {
		t.Error("it did not stop cleanly")
	}
}
