package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/purport/purport/internal/language/notation"
	"github.com/purport/purport/internal/language/vocab"
)

func outlineOf(t *testing.T, form string) []node {
	t.Helper()
	n := notation.Detect([]string{"(f (g a) (h b c))"})
	if form == "" {
		return nil
	}
	symbols, err := n.Parse(form)
	if err != nil {
		t.Fatal(err)
	}
	return outline(nil, notation.Trees(symbols), -1, n)
}

func TestDiff(t *testing.T) {
	show := func(n *node) string {
		if n == nil {
			return ""
		}
		return map[change]string{only: "!", moved: "~"}[n.Change] + n.Label
	}
	for _, c := range []struct{ name, expected, parsed, want string }{
		{"a leaf differs", "(f (g a) b)", "(f (g a) c)", "f|f (g a)|(g a) !b|!c"},
		{"a head differs", "(f (g a))", "(h (g a))", "!f|!h (g a)|(g a)"},
		{"a wrapper is missing", "(f (not (g a)))", "(f (g a))", "f|f !not| (g a)|(g a)"},
		{"the second twin is kept", "(f (g a) (g b))", "(f (g b))", "f|f !g| !a| (g b)|(g b)"},
		{"only the nesting differs", "(f (g a) b)", "(f (g a b))", "f|f g|g a|a ~b|~b"},
		{"there is no parse", "(f a)", "", "!f| !a|"},
	} {
		var rows []string
		for _, r := range diff(outlineOf(t, c.expected), outlineOf(t, c.parsed)) {
			rows = append(rows, show(r.Expected)+"|"+show(r.Parsed))
		}
		if got := strings.Join(rows, " "); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestPredicates(t *testing.T) {
	symbols, err := vocab.New([]string{"max", "$0"})
	if err != nil {
		t.Fatal(err)
	}
	counts := predicates{symbols, map[string]*predicate{}}
	counts.add(outlineOf(t, "(f max $0 york)"), outlineOf(t, "(g leeds)"), false)
	counts.add(outlineOf(t, "(f (h a))"), outlineOf(t, "(g (h a))"), false)
	counts.add(outlineOf(t, "(f max)"), outlineOf(t, "(f max)"), true)
	got := ""
	for _, p := range counts.worst() {
		got += fmt.Sprint(*p)
	}
	if want := "{f 3 2 0}{g 0 0 2}{max 2 1 0}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
