package notation_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/purport/purport/internal/language/notation"
)

var forms = []struct {
	kind          notation.Kind
	form, symbols string
}{
	{notation.SExpression, "( and ( f $0 ) a:b )", "(|and|(|f|$0|)|a:b|)"},
	{notation.SExpression, `(say "Hi (there)" 'x)`, `(|say|"Hi (there)"|'x|)`},
	{notation.SExpression, `((lambda (x) x) "a \" b")`, `(|(|lambda|(|x|)|x|)|"a \" b"|)`},
	{notation.SExpression, "atom", "atom"},
	{notation.Call, "f(a, 'b c', g())", "(|f|a|'b c'|(|g|)|)"},
	{notation.Call, "f('King's Road','it''s')", "(|f|'King's Road'|'it''s'|)"},
	{notation.Call, "f('Kids' (Corner')", "(|f|'Kids' (Corner'|)"},
	{notation.Call, `job ( A ) , \+ ( a ( A ) ; b )`, `(|job|A|)|,|\+|(|()|(|a|A|)|;|b|)`},
	{notation.Call, "set(level=3, rooms=[a, b]).now()", "(|set|(|(_)|level|=|3|)|(|(_)|rooms|=|(|[]|a|,|b|)|)|)|(|.now|)"},
	{notation.Call, "SELECT count(*) FROM t WHERE a >= 'x' AND b < 2", "SELECT|(|count|*|)|FROM|t|WHERE|a|>=|'x'|AND|b|<|2"},
	{notation.Bracket, `[IN:X it's "a ( [SL:Y b ] . ]`, `(|IN:X|it's|"a|[|(|SL:Y|b|)|.|)`},
	{notation.Bracket, "[IN:X a [SL:Y b]]", "(|IN:X|a|(|SL:Y|b|)|)"},
}

func TestFormsAreDetectedParsedAndPrintedAsWritten(t *testing.T) {
	for _, c := range forms {
		n := notation.Detect([]string{c.form})
		symbols, err := n.Parse(c.form)
		if got := strings.Join(symbols, "|"); n.Kind != c.kind || err != nil || got != c.symbols {
			t.Errorf("%s: got %s %s (%v), want %s %s", c.form, n.Kind, got, err, c.kind, c.symbols)
		}
		if printed := n.Print(symbols); printed != c.form {
			t.Errorf("%s was printed %s", c.form, printed)
		}
	}
}

func TestBadFormsNameTheirFault(t *testing.T) {
	for _, c := range []struct {
		kind       notation.Kind
		form, want string
	}{
		{notation.SExpression, "(a (b)", `add the missing ")"`},
		{notation.SExpression, "(a))", "closes nothing"},
		{notation.Call, "f(a]", "closes nothing"},
		{notation.Call, "f('a)", "never closed"},
		{notation.Bracket, "[IN:X a", `add the missing "]"`},
		{notation.Call, " ", "empty"},
		{notation.SExpression, strings.Repeat("(", 129), "deeper than 128"},
		{notation.SExpression, strings.Repeat("a ", 4097), "more than 4096"},
	} {
		if _, err := (&notation.Notation{Kind: c.kind}).Parse(c.form); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.20s: got %v, want %q", c.form, err, c.want)
		}
	}
}

func TestCanonical(t *testing.T) {
	for _, c := range []struct{ unordered, form, want string }{
		{"and or", "( and ( or b a ) c ( or a b ) )", "( and ( or a b ) c )"},
		{"and", "( f b a ( and b a ) )", "( f b a ( and a b ) )"},
		{"+", "( + b a a )", "( + a a b )"},
		{",", `c , \+ b , ( () z , y ; x )`, `( () y , z ; x ) , \+ b , c`},
		{"and", "b , a ) ( and b a", "b , a ( and a b )"},
	} {
		if got := strings.Join(notation.Canonical(strings.Fields(c.form), strings.Fields(c.unordered)), " "); got != c.want {
			t.Errorf("%s: got %s, want %s", c.form, got, c.want)
		}
	}
}

func FuzzPrintUndoesParse(f *testing.F) {
	for _, c := range forms {
		f.Add(c.form)
	}
	f.Fuzz(func(t *testing.T, form string) {
		n := notation.Detect([]string{form})
		symbols, err := n.Parse(form)
		if err != nil {
			return
		}
		printed := n.Print(symbols)
		// Where stray quotation marks leave a string's end in doubt, spacing decides it.
		if again, err := n.Parse(printed); !strings.ContainsAny(form, `'"`) && (err != nil || !slices.Equal(again, symbols)) {
			t.Errorf("%q is %q, but its print %q is %q (%v)", form, symbols, printed, again, err)
		}
	})
}

func FuzzQuotedTextStaysOneString(f *testing.F) {
	for _, seed := range []string{"King's", `a') , drop('x`, `\`, "''", "x' y"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, escape := range []notation.Escape{notation.Backslash, notation.Doubled, notation.Unescaped} {
			n := notation.Notation{Kind: notation.Call, Habits: notation.Habits{Escape: escape}}
			quoted := n.Quote(text, "'")
			if symbols, err := n.Parse("f(" + quoted + ", 'b')"); err != nil || !slices.Equal(symbols, []string{"(", "f", quoted, "'b'", ")"}) {
				t.Errorf("%q escapes from %s: %q (%v)", text, quoted, symbols, err)
			}
			if back := n.Unquote(quoted); back != text {
				t.Errorf("%q was quoted %s and came back %q", text, quoted, back)
			}
		}
	})
}
