package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purport/purport/internal/server/store"
	"github.com/purport/purport/internal/testkit"
)

func TestTeachingByFormAndExporting(t *testing.T) {
	m, purport := trainFlights(t)
	dir := t.TempDir()
	mine, yours, exported := filepath.Join(dir, "mine"), filepath.Join(dir, "yours"), filepath.Join(dir, "taught.jsonl")
	sailing := testkit.File(t, "sailing.tsv", "sail to york\t(sail york:city)\nrow home\t(row home)\n")
	for _, c := range []struct {
		args           []string
		status         int
		stdout, stderr string
	}{
		{[]string{"teach", "sail to york", "--form", "(sail york:city)", "--dry-run"}, exitDone, `Would also read "sail to leeds" as (sail leeds:city)`, ""},
		{[]string{"lessons", "list"}, exitFailed, "", "mine"},
		{[]string{"teach", "sail to york", "--form", "(sail york:city)"}, exitDone, `Learned the new name "sail"`, ""},
		{[]string{"parse", "sail to leeds please"}, exitDone, "(sail leeds:city)\n", ""},
		{[]string{"teach", "the usual", "--form", "(fly york:city)", "--only-this"}, exitDone, "this sentence alone", ""},
		{[]string{"lessons", "list"}, exitDone, `"the usual" means (fly york:city)`, ""},
		{[]string{"teach", "--examples", sailing, "--lessons", yours}, exitDone, "these 2 sentences", ""},
		{[]string{"teach", "--examples", testkit.File(t, "bad.tsv", "a\t(a b)\nc\t(c d\n")}, exitFailed, "", "bad.tsv:2: "},
		{[]string{"teach", "a", "b", "--form", "(a)"}, exitUsage, "", "--form FORM"},
		{[]string{"teach", "a", "--form", "(a)", "--method", "full"}, exitFailed, "", "only the method auto"},
		{[]string{"parse", "--min-confidence", "0.7", "don't fly to yrok"}, exitDone, "\n", `not sure: "don't" may reverse the meaning`},
		{[]string{"parse", "fly to york", "--lexicon", testkit.File(t, "swapped.tsv", "bath:city\tbath\tcity\n")}, exitDone, "york", "its constants first"},
	} {
		if !strings.Contains(strings.Join(c.args, " "), "--lessons") {
			c.args = append(c.args, "--lessons", mine)
		}
		if stdout, stderr := purport(c.status, "", append(c.args, "-m", m)...); !strings.Contains(stdout, c.stdout) || !strings.Contains(stderr, c.stderr) {
			t.Errorf("%q: output %q, errors %q", c.args, stdout, stderr)
		}
	}

	location := filepath.Join(dir, "store.db")
	purport(exitFailed, "", "lessons", "export", "--store", location)
	users, err := store.Open(t.Context(), location)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = users.Close() }()
	content, _ := os.ReadFile(yours)
	if err := users.Put(t.Context(), "ann", store.None, store.Record{Revision: store.NewRevision(), Lessons: content}); err != nil {
		t.Fatal(err)
	}
	const shared = `{"sentence":"sail to york","form":"(sail york:city)","users":2}` + "\n"
	if stdout, _ := purport(exitDone, "", "lessons", "export", "--lessons", mine, "--store", location, "--min-users", "2"); stdout != shared {
		t.Errorf("got %q", stdout)
	}
	purport(exitDone, "", "lessons", "export", "--lessons", mine, "--lessons", yours, "-o", exported)
	if stdout, _ := purport(exitDone, "", "train", exported, "-o", filepath.Join(dir, "next"), "--epochs", "1"); !strings.Contains(stdout, "3 examples") {
		t.Errorf("got %q", stdout)
	}
}
