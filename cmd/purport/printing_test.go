package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/purport/purport/internal/testkit"
)

func TestNoControlCharacterReachesTheTerminal(t *testing.T) {
	const controls = "\x1b\a\x7f\u009b"
	examples := testkit.File(t, "train.tsv", strings.Repeat("play some jazz\t[IN:PLAY play some [SL:GENRE jazz ] ]\nplay rock\t[IN:PLAY play [SL:GENRE rock ] ]\n", 3))
	m := filepath.Join(t.TempDir(), "m")
	if status, _, stderr := invoke(t.Context(), "", "train", examples, "-o", m, "--hidden", "16", "--epochs", "100", "--threads", "1"); status != exitDone {
		t.Fatal(stderr)
	}
	sentence := "play" + controls + " some jazz" + controls
	_, want, _ := invoke(t.Context(), "", "parse", "-m", m, "play some jazz")
	if _, got, _ := invoke(t.Context(), "", "parse", "-m", m, sentence); got != want || !strings.Contains(got, "jazz") {
		t.Errorf("the form is %q, want %q", got, want)
	}
	table := "go" + controls + " on\t(go \"a" + controls + "\")\nmove\t(go \"a" + controls + "\")\n"
	for _, args := range [][]string{
		{"parse", "-m", m, "--explain", sentence}, {"parse", "-m", controls},
		{"data", "replace", "-"}, {"data", "pairs", "-"}, {"data", "check", "-"},
	} {
		if _, stdout, stderr := invoke(t.Context(), table, args...); stdout+stderr == "" || strings.ContainsAny(stdout+stderr, controls) {
			t.Errorf("%q printed %q and %q", args, stdout, stderr)
		}
	}
}

func TestNoCellIsAFormula(t *testing.T) {
	const table = "=sum now\t@total\n+add up\t@total\n@all of it\t=other\n"
	for _, command := range []string{"pairs", "replace"} {
		status, stdout, stderr := invoke(t.Context(), table, "data", command, "-")
		if status != exitDone || !strings.Contains(stdout, "\t @total") {
			t.Fatalf("%s: status %d, output %q, errors %q", command, status, stdout, stderr)
		}
		for cell := range strings.FieldsFuncSeq(stdout, func(r rune) bool { return r == '\t' || r == '\n' }) {
			if strings.ContainsAny(cell[:1], "=+-@") {
				t.Errorf("%s wrote the cell %q", command, cell)
			}
		}
	}
	_, once, _ := invoke(t.Context(), table, "data", "replace", "-")
	if _, twice, _ := invoke(t.Context(), once, "data", "replace", "-"); twice != once {
		t.Errorf("%q reads back as %q", once, twice)
	}
}
