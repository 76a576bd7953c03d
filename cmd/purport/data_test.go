package main

import (
	"strings"
	"testing"

	"github.com/purport/purport/internal/testkit"
)

func TestDataCommands(t *testing.T) {
	const examples = "Fly to York!\t(fly york:city)\ngo to Leeds\t(fly leeds:city)\nfly to york\t(fly hull:city)\nfly to leeds\t(fly leeds:city)\n"
	names := testkit.File(t, "names.csv", "york,york:city\nleeds,leeds:city\n")
	test := testkit.File(t, "test.tsv", "go to york\t(fly york:city)\nstay\t(stay home)\n")
	forms := testkit.File(t, "forms", "(and a b)\n(and b a)\n")
	for _, c := range []struct {
		args   []string
		stdin  string
		status int
		want   []string
	}{
		{[]string{"replace", "-", "--lexicon", names}, examples, exitDone, []string{"fly to city0\t(fly city0)\ngo to city0\t(fly city0)\n"}},
		{[]string{"replace", "-", "--lexicon", names, "--json"}, examples, exitDone, []string{`"constant":"york:city","phrase":"York","word":2`}},
		{[]string{"pairs", "-", "--lexicon", names}, examples, exitDone, []string{"fly to city0\tgo to city0\t(fly city0)\n", "go to city0\tfly to city0\t"}},
		{[]string{"pairs", "-", "--forms", forms}, "x\ny\n", exitDone, []string{"x\ty\t(and a b)\n"}},
		{[]string{"pairs", "-", "--forms", forms, "--unordered", ""}, "x\ny\n", exitDone, []string{"no two different sentences"}},
		{[]string{"check", "-", "--lexicon", names, "--test", test}, examples, exitDone,
			[]string{"s-expression", `"Fly to York!" on lines 1, 3`, "hull:city: 1, first on line 3", "1 (50.0%) need a symbol", "  hull:city on line 3", "  home on line 2"}},
		{[]string{"check", "-", "--lexicon", names, "--json"}, examples, exitDone, []string{`"examples":4,"duplicates":1,"forms":2`, `"pairs":2`, `"replaced":3,"missed":1`}},
		{[]string{"check", "-"}, examples + "oops\n", exitFailed, []string{"standard input:5: the line has no TAB"}},
		{[]string{"check", "-"}, examples + "a\t(b\nc\t(d)\ne\t(f\n", exitFailed, []string{"input:5: unbalanced", "input:7: unbalanced"}},
		{[]string{"replace", "-"}, "see #1\t(see 1)\nsee #22\t(see 22)\nsee #3\t(see 3)\nsee #44\t(see 44)\n", exitDone, []string{"see number0\t(see number0)"}},
		{[]string{"check", "-"}, "text,intent\nhi,what's up?\nyo,what's up?\nmy parcel,order status\n", exitDone, []string{"plain labels, 2 of them", "3, with 2 different"}},
		{[]string{"chek", "-", "--json"}, "", exitUsage, []string{`did you mean "check"?`}},
		{[]string{"check", "-"}, "x\ny\n", exitFailed, []string{"--forms"}},
		{[]string{"check", "-"}, "1\tx\t(a)\n", exitFailed, []string{"--sentence-column"}},
		{[]string{"check", "-", "--stem", "klingon"}, examples, exitUsage, []string{"english"}},
	} {
		var output strings.Builder
		status := run(t.Context(), append([]string{"data"}, c.args...), strings.NewReader(c.stdin), &output, &output)
		for _, want := range c.want {
			if status != c.status || !strings.Contains(output.String(), want) {
				t.Errorf("%q: status %d, want %d with %q in\n%s", c.args, status, c.status, want, &output)
			}
		}
	}
}
