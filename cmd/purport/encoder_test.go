package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/purport/purport/internal/testkit"
	"github.com/purport/purport/internal/transformer/transformertest"
)

func TestAModelWithAnEncoderExplainsEmbedsAndLearns(t *testing.T) {
	sentences, forms := testkit.Errands(1, 60)
	var rows strings.Builder
	for i := range sentences {
		rows.WriteString(sentences[i] + "\t" + forms[i] + "\n")
	}
	examples, encoder, dir := testkit.File(t, "errands.tsv", rows.String()), transformertest.Folder(t, "bert"), t.TempDir()
	expect := func(status int, want string, args ...string) {
		t.Helper()
		if got, stdout, stderr := invoke(t.Context(), "", args...); got != status || !strings.Contains(stdout+stderr, want) {
			t.Errorf("%q: status %d, and no %q in\n%s%s", args, got, want, stdout, stderr)
		}
	}
	memory, both := filepath.Join(dir, "memory"), filepath.Join(dir, "both")
	expect(exitDone, "--encoder minilm", "train", examples, "-o", memory, "--decoder", "memory")
	expect(exitDone, "whose decoder is a memory", "train", examples, "-o", memory, "--encoder", encoder)
	expect(exitDone, `"decoder":"both"`, "train", examples, "-o", both, "--encoder", encoder, "--hidden", "16", "--members", "1", "--json")
	expect(exitUsage, "--decoder both", "train", examples, "-o", both, "--decoder", "memory", "--epochs", "3")
	expect(exitDone, "decided by", "parse", "-m", memory, "--explain", sentences[0])
	expect(exitDone, ",", "embed", "-m", memory, "soap")

	teach := func(status int, want, model, method string) {
		t.Helper()
		lessons := model + "." + method
		expect(status, want, "teach", "-m", model, "--lessons", lessons, "--method", method, "nudge me to buy soap soon", "remind me to buy soap soon")
		if status == exitDone {
			expect(exitDone, "[IN:REMIND ", "parse", "-m", model, "--lessons", lessons, "nudge me to wash socks today")
		}
	}
	teach(exitDone, "", memory, "auto")
	teach(exitFailed, "--decoder both", memory, "encoder")
	for _, method := range []string{"auto", "encoder", "rows", "full", "decoder"} {
		teach(exitDone, "", both, method)
	}
}
