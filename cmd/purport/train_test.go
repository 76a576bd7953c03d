package main

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purport/purport/internal/testkit"
)

// invoke runs a command line and returns its status and its two outputs.
func invoke(ctx context.Context, stdin string, args ...string) (status int, stdout, stderr string) {
	var out, errOut strings.Builder
	status = run(ctx, args, strings.NewReader(stdin), &out, &errOut)
	return status, out.String(), errOut.String()
}

const travelExamples = "fly to york\t(fly york:city)\nfly to leeds\t(fly leeds:city)\nwalk to york\t(walk york:city)\nwalk to hull\t(walk hull:city)\n"

func trainTravel(t *testing.T) (examples, modelPath, report string) {
	t.Helper()
	examples, modelPath = testkit.File(t, "train.tsv", travelExamples), filepath.Join(t.TempDir(), "m.safetensors")
	names := testkit.File(t, "names.tsv", "york\tyork:city\nleeds\tleeds:city\nhull\thull:city\nbath\tbath:city\n")
	status, report, stderr := invoke(t.Context(), "", "train", examples, "--lexicon", names, "-o", modelPath, "--hidden", "24", "--epochs", "200", "--threads", "1", "--json")
	if status != exitDone || stderr != "" {
		t.Fatalf("status %d: %s", status, stderr)
	}
	return examples, modelPath, report
}

func TestTrainParseAndEval(t *testing.T) {
	examples, m, report := trainTravel(t)
	lines := strings.Split(strings.TrimSpace(report), "\n")
	var last map[string]any
	if err := json.Unmarshal([]byte(lines[len(lines)-1]), &last); err != nil || last["examples"] != 4.0 || last["epochs"] != 200.0 ||
		last["parameters"] == nil || last["seconds_per_epoch"] == nil {
		t.Errorf("train ended with %s", lines[len(lines)-1])
	}
	for _, c := range []struct {
		stdin          string
		args           []string
		status         int
		stdout, stderr string
	}{
		{"", []string{"parse", "Fly to Bath!", "walk to leeds"}, exitDone, "(fly bath:city)\n(walk leeds:city)\n", ""},
		{"\ufefffly to hull\r\n\n \nwalk to york", []string{"parse"}, exitDone, "(fly hull:city)\n\n\n(walk york:city)\n", ""},
		{"", []string{"parse", "fly swiftly to hull"}, exitDone, "(fly hull:city)\n", "purport: unknown word \"swiftly\"; `purport teach` can add it"},
		{strings.Repeat("x", 100_000) + "\nfly to hull\n", []string{"parse"}, exitFailed, "\n(fly hull:city)\n", "sentence 1: "},
		{"", []string{"parse", "--json", ""}, exitDone, `{"sentence":"","form":"","confidence":0,"unknown_words":[],"doubts":[],"corrections":[]}` + "\n", ""},
		{"", []string{"parse", "--beam", "0", "x"}, exitUsage, "", "--beam"},
		{"", []string{"eval", examples}, exitDone, "4 of 4 right: 100.0%\n", ""},
		{"fly to york\t(swim york:city)\n", []string{"eval", "-"}, exitDone, "0 of 1 right: 0.0%\n", "--report"},
	} {
		status, stdout, stderr := invoke(t.Context(), c.stdin, append(c.args, "-m", m)...)
		if status != c.status || stdout != c.stdout || !strings.Contains(stderr, c.stderr) || c.stderr == "" && stderr != "" {
			t.Errorf("%q: status %d, output %q, errors %q", c.args, status, stdout, stderr)
		}
	}
}

func TestEvalPrintsTheFixedFields(t *testing.T) {
	examples, m, _ := trainTravel(t)
	if _, stdout, _ := invoke(t.Context(), "", "eval", examples, "-m", m, "--json"); !strings.HasPrefix(stdout, `{"examples":4,"correct":4,"accuracy":1,`) {
		t.Errorf("got %s", stdout)
	}
}

func TestBadInputGetsOneMessageAndHarmsNothing(t *testing.T) {
	examples, m, _ := trainTravel(t)
	good, _ := os.ReadFile(m)
	altered := string(good[:len(good)-9]) + "\x01" + string(good[len(good)-8:])
	for want, args := range map[string][]string{
		"a.tsv:5: ":   {"train", testkit.File(t, "a.tsv", travelExamples+"no tab here\n"), "-o", m},
		"b.tsv:5: ":   {"train", testkit.File(t, "b.tsv", travelExamples+"go\t(go (on)\n"), "-o", m},
		"c.tsv":       {"train", testkit.File(t, "c.tsv", ""), "-o", m},
		"NaN":         {"train", examples, "-o", m, "--rate", "1e37", "--hidden", "8"},
		"--resume":    {"train", examples, "-o", m, "--resume"},
		"not a model": {"train", examples, "-o", testkit.File(t, "held-out.tsv", travelExamples)},
		"million":     {"train", examples, "-o", m, "--hidden", "2048", "--members", "8"},
		"folder":      {"train", examples, "-o", filepath.Join(m+"x", "m")},
		"cut":         {"parse", "-m", testkit.File(t, "m", string(good[:len(good)/2])), "x"},
		"altered":     {"parse", "-m", testkit.File(t, "m", altered), "x"},
		"train.tsv":   {"parse", "-m", examples, "x"},
	} {
		status, stdout, stderr := invoke(t.Context(), "", args...)
		if status != exitFailed || stdout != "" || strings.Count(stderr, "\n") != 1 || !strings.Contains(stderr, want) {
			t.Errorf("%s: status %d, output %q, errors %q", want, status, stdout, stderr)
		}
	}
	for _, args := range [][]string{
		{"train", examples}, {"train", examples, "-o", examples}, {"train", examples, "-o", m, "--epochs", "0"}, {"trian"},
		{"train", examples, "-o", m, "--dev-forms", examples}, {"train", examples, "-o", m, "--stem-vectors", "english"},
		{"train", examples, "-o", m, "--vectors", examples, "--stem-vectors", "klingon"},
	} {
		if status, _, stderr := invoke(t.Context(), "", args...); status != exitUsage {
			t.Errorf("%q: status %d, errors %q", args, status, stderr)
		}
	}
	if now, _ := os.ReadFile(m); string(now) != string(good) {
		t.Error("a failed command changed the model")
	}
}

func TestInterruptedTrainingResumes(t *testing.T) {
	m := filepath.Join(t.TempDir(), "m")
	args := []string{"train", testkit.File(t, "train.tsv", travelExamples), "-o", m, "--hidden", "8", "--epochs", "2"}
	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	if status, _, stderr := invoke(interrupted, "", args...); status != exitFailed || !strings.Contains(stderr, m+".checkpoint") {
		t.Fatalf("status %d, errors %q", status, stderr)
	}
	if status, _, stderr := invoke(t.Context(), "", args...); status != exitFailed || !strings.Contains(stderr, "add --resume") {
		t.Fatalf("without --resume: status %d, errors %q", status, stderr)
	}
	if status, _, stderr := invoke(t.Context(), "", append(args, "--resume")...); status != exitDone {
		t.Fatalf("status %d, errors %q", status, stderr)
	}
	if left, _ := os.ReadDir(filepath.Dir(m)); len(left) != 1 {
		t.Errorf("the folder holds %v", left)
	}
}

func TestDoctorPassesOnThisMachine(t *testing.T) {
	if status, stdout, stderr := invoke(t.Context(), "", "doctor", "--quick"); status != exitDone || !strings.Contains(stdout, "cpu (") {
		t.Errorf("status %d, output %q, errors %q", status, stdout, stderr)
	}
}
