package main

import (
	"bufio"
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/purport/purport/internal/transformer/transformertest"
)

func TestEmbedAnswersEachLineBeforeTheNext(t *testing.T) {
	dir, sentences := transformertest.Folder(t, "bert"), []string{"turn on", "", "what is the light"}
	status, want, stderr := invoke(t.Context(), "", append([]string{"embed", "--encoder", dir}, sentences...)...)
	if _, piped, _ := invoke(t.Context(), strings.Join(sentences, "\n"), "embed", "--encoder", dir); status != exitDone || piped != want {
		t.Fatalf("status %d: %s\n%s\n%s", status, stderr, want, piped)
	}

	stdin, typed := io.Pipe()
	printed, stdout := io.Pipe()
	done := make(chan int)
	go func() { done <- run(t.Context(), []string{"embed", "--encoder", dir}, stdin, stdout, io.Discard) }()
	answers := bufio.NewScanner(printed)
	for i, sentence := range sentences {
		if _, err := io.WriteString(typed, sentence+"\n"); err != nil || !answers.Scan() {
			t.Fatal(err)
		}
		var vector []float32
		if err := json.Unmarshal(answers.Bytes(), &vector); err != nil || len(vector) != transformertest.Hidden || answers.Text() != strings.Split(want, "\n")[i] {
			t.Errorf("%q gives %s (%v)", sentence, answers.Text(), err)
		}
	}
	if _ = typed.Close(); <-done != exitDone {
		t.Error("the command failed at the end of its input")
	}
}

func TestEmbedRefusals(t *testing.T) {
	for flag, want := range map[string]int{"--precision=int4": exitUsage, "--device=abacus": exitUsage, "--threads=1": exitFailed} {
		if status, stdout, stderr := invoke(t.Context(), "", "embed", "--encoder", t.TempDir(), flag, "on"); status != want || stdout != "" {
			t.Errorf("%s: status %d, %s%s", flag, status, stdout, stderr)
		}
	}
}
