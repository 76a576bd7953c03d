package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purport/purport/internal/testkit"
)

func TestTeachingFromTheCommandLine(t *testing.T) {
	// A form that repeated the verb would let the model copy any new one.
	examples := testkit.File(t, "train.tsv", strings.NewReplacer("(fly", "(air", "(walk", "(foot").Replace(travelExamples))
	names := testkit.File(t, "names.tsv", "york\tyork:city\nleeds\tleeds:city\nhull\thull:city\n")
	dir := t.TempDir()
	m, other, lessons := filepath.Join(dir, "24"), filepath.Join(dir, "32"), filepath.Join(dir, "mine.lessons")
	for _, path := range []string{m, other} {
		if status, _, stderr := invoke(t.Context(), "", "train", examples, "--lexicon", names, "-o", path, "--hidden", filepath.Base(path), "--epochs", "200", "--threads", "1"); status != exitDone {
			t.Fatal(stderr)
		}
	}
	before, _ := os.ReadFile(m)
	pairs := testkit.File(t, "pairs.tsv", "stroll to york\twalk to york\nstroll to hull\twalk to hull\n")
	more := testkit.File(t, "more.tsv", "bath\tbath:city\n")
	bad := testkit.File(t, "bad.tsv", "dash to york\twalk to york\ndash to hull\tsprint to hull\n")
	for _, c := range []struct {
		args           []string
		status         int
		stdout, stderr string
	}{
		{[]string{"parse", "jet to hull"}, exitDone, "hull:city", `unknown word "jet"`},
		{[]string{"lessons", "forget", "1"}, exitFailed, "", "mine.lessons"},
		{[]string{"teach", "jet to york", "fly to york"}, exitDone, "as (air york:city)\nLearned \"jet\" ≈ \"fly\"\n", ""},
		{[]string{"teach", "--from", pairs, "--json"}, exitDone, `"seconds":`, ""},
		{[]string{"parse", "jet to hull", "stroll to leeds"}, exitDone, "(air hull:city)\n(foot leeds:city)\n", ""},
		{[]string{"eval", testkit.File(t, "test.tsv", "stroll to york\t(foot york:city)\n")}, exitDone, "1 of 1 right", ""},
		{[]string{"teach", "--from", bad}, exitFailed, "", `bad.tsv:2: the model does not know "sprint"`},
		{[]string{"teach", "jet to york"}, exitUsage, "", "two sentences"},
		{[]string{"teach", "a", "b", "--method", "magic"}, exitUsage, "", "auto, encoder"},
		{[]string{"teach", "a", "fly to york", "--lessons", m}, exitFailed, "", "lessons"},
		{[]string{"lessons", "forget", "3"}, exitFailed, "", "no such lesson"},
		{[]string{"lessons", "forget", "1"}, exitDone, "Forgot lesson 1", ""},
		{[]string{"lessons", "list"}, exitDone, "Lesson 2 (auto)\n  \"stroll to york\" means", ""},
		{[]string{"parse", "jet to hull"}, exitDone, "hull:city", `unknown word "jet"`},
		{[]string{"parse", "stroll to leeds", "-m", other}, exitFailed, "", "mine.lessons: the lessons were made for another model"},
		{[]string{"lessons", "replay", "-m", other}, exitDone, "Taught all lessons", ""},
		{[]string{"parse", "stroll to leeds", "-m", other}, exitDone, "(foot leeds:city)\n", ""},
		{[]string{"teach", "zoom to bath", "fly to bath", "-m", other, "--lexicon", more}, exitDone, "as (air bath:city)\nLearned \"zoom\" ≈ \"fly\"\n", ""},
		{[]string{"teach", "blah york", "york walk fly to to to", "-m", other}, exitDone, "Saved", "the model is unsure"},
	} {
		status, stdout, stderr := invoke(t.Context(), "", append([]string{"-m", m, "--lessons", lessons}, c.args...)...)
		if status != c.status || !strings.Contains(stdout, c.stdout) || !strings.Contains(stderr, c.stderr) || c.stderr == "" && stderr != "" {
			t.Errorf("%q: status %d, output %q, errors %q", c.args, status, stdout, stderr)
		}
	}
	if after, _ := os.ReadFile(m); !bytes.Equal(before, after) {
		t.Error("teaching changed the model file")
	}
}

func TestDemoLearnsBothWordsAndCallsTools(t *testing.T) {
	if testing.Short() {
		t.Skip("trains on the whole sample")
	}
	status, stdout, stderr := invoke(t.Context(), "", "demo", "--json")
	if status != exitDone {
		t.Fatal(stderr)
	}
	var guessed, forms string
	for line := range strings.Lines(stdout) {
		var step struct {
			Form    string
			Unknown []string `json:"unknown_words"`
		}
		if err := json.Unmarshal([]byte(line), &step); err != nil {
			t.Fatal(err)
		}
		guessed, forms = guessed+strings.Join(step.Unknown, " "), forms+step.Form
	}
	if guessed != "kill" || !strings.Contains(forms, `(turn_off (tv lounge:room))[{"name":"set_alarm"`) || !strings.HasSuffix(forms, `{"music":"jazz"}}]`) {
		t.Errorf("it guessed round %q and gave %s", guessed, forms)
	}
}
