package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purport/purport/internal/testkit"
)

// trainFlights returns a model that knows two verbs and two cities, and a
// function that runs a command which must end with the given status.
func trainFlights(t *testing.T) (path string, purport func(status int, stdin string, args ...string) (stdout, stderr string)) {
	purport = func(want int, stdin string, args ...string) (string, string) {
		t.Helper()
		status, stdout, stderr := invoke(t.Context(), stdin, args...)
		if status != want {
			t.Fatalf("%q: status %d, want %d\n%s", args, status, want, stderr)
		}
		return stdout, stderr
	}
	path = filepath.Join(t.TempDir(), "flights.safetensors")
	examples := strings.Repeat("fly to york\t(fly york:city)\ndrive to leeds\t(drive leeds:city)\nfly home\t(fly home)\n", 20)
	names := testkit.File(t, "names.tsv", "york\tyork:city\nleeds\tleeds:city\n")
	purport(exitDone, examples, "train", "-", "--lexicon", names, "-o", path, "--hidden", "16", "--epochs", "60", "--threads", "1")
	return path, purport
}

func TestParseDoubtsAndExplains(t *testing.T) {
	path, purport := trainFlights(t)
	stdout, stderr := purport(exitDone, "\n \n😀\nfly to Hull\nfly to Leeds\n", "parse", "-m", path, "--min-confidence", "0.5")
	if stdout != "\n\n\n\n(fly leeds:city)\n" || !strings.Contains(stderr, `unknown word "Hull"`) {
		t.Errorf("printed %q and %q", stdout, stderr)
	}

	more := testkit.File(t, "more.tsv", "hull\thull:city\n")
	stdout, stderr = purport(exitDone, "", "parse", "-m", path, "--lexicon", more, "--min-confidence", "0.5", "--explain", "fly to Hull", "")
	if stdout != "(fly hull:city)\n\n" || !strings.Contains(stderr, `<city0> = "Hull", meaning hull:city`) || !strings.Contains(stderr, `1.00  "fly to york"`) {
		t.Errorf("printed %q and\n%s", stdout, stderr)
	}
	stdout, stderr = purport(exitDone, "", "parse", "-m", path, "--explain", "--json", "fly home")
	if stderr != "" || strings.Count(stdout, "\n") != 1 || !strings.Contains(stdout, `"names":[],"lessons":[],"symbols":[{"symbol":"("`) {
		t.Errorf("printed %q and %q", stdout, stderr)
	}
}

func TestTaughtWordIsNoLongerDoubted(t *testing.T) {
	path, purport := trainFlights(t)
	lessons := filepath.Join(t.TempDir(), "mine.lessons")
	if stdout, _ := purport(exitDone, "", "parse", "-m", path, "--min-confidence", "0.8", "jet to leeds"); stdout != "\n" {
		t.Errorf("before the lesson: %q", stdout)
	}
	purport(exitDone, "", "teach", "-m", path, "--lessons", lessons, "jet to york", "fly to york")
	stdout, stderr := purport(exitDone, "", "parse", "-m", path, "--lessons", lessons, "--min-confidence", "0.8", "--explain", "jet to leeds")
	if stdout != "(fly leeds:city)\n" || strings.Contains(stderr, "unknown") || !strings.Contains(stderr, "lessons     1\n") {
		t.Errorf("after it: %q and\n%s", stdout, stderr)
	}
}

func TestDevelopmentSetTunesTheConfidence(t *testing.T) {
	path, purport := trainFlights(t)
	// The development set disagrees with training half the time.
	dev := testkit.File(t, "dev.tsv", strings.Repeat("fly home\t(fly home)\nfly home\t(drive home)\n", 50))
	for _, c := range []struct {
		flags []string
		want  string
	}{{nil, "(fly home)\n"}, {[]string{"--dev", dev}, "\n"}} {
		purport(exitDone, strings.Repeat("fly home\t(fly home)\ndrive off\t(drive off)\n", 20),
			append([]string{"train", "-", "-o", path, "--hidden", "16", "--epochs", "60", "--threads", "1"}, c.flags...)...)
		if stdout, _ := purport(exitDone, "", "parse", "-m", path, "--min-confidence", "0.7", "fly home"); stdout != c.want {
			t.Errorf("%q: got %q", c.flags, stdout)
		}
	}
}

func TestReportKeepsTextAsText(t *testing.T) {
	path, purport := trainFlights(t)
	test := testkit.File(t, "a&b.tsv", "fly to york\t(fly york:city)\n"+
		"fly <script>alert(1)</script>\t(fly \"</td><img src=x onerror=alert(2)>\")\n\" onclick=\"x\t(<b> home)\n?\t(fly home)\n")
	page := filepath.Join(t.TempDir(), "report.html")
	purport(exitDone, "", "eval", test, "-m", path, "--report", page, "--min-confidence", "0.5")
	content, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]bool{
		"&lt;script&gt;alert(1)": true, "&lt;/td&gt;&lt;img": true, "a&amp;b.tsv": true, "1 of 4": true, "<circle": true, `class="heat"`: true,
		"<script": false, "<img": false, "<b>": false, `" onclick`: false, "ZgotmplZ": false, "NaN": false, "://": false, "href": false,
	} {
		if strings.Contains(string(content), text) != want {
			t.Errorf("that the page has %q should be %v", text, want)
		}
	}
	purport(exitUsage, "", "eval", test, "-m", path, "--report", test)
	purport(exitFailed, "", "eval", test, "-m", path, "--report", filepath.Join(page, "below.html"))
}
