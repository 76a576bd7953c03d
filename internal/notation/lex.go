package notation

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

type token struct {
	text   string
	spaced bool // a space came before it
}

// marks returns the characters that are tokens by themselves.
func (k Kind) marks() string {
	switch k {
	case Call:
		return "()[]{},;"
	case Bracket:
		return "[]"
	default:
		return "()"
	}
}

// comparison holds the characters of operators that calls write with no
// space around them, as in f(level=3).
const comparison = "=<>!"

// lex appends the tokens of a form. With loose set, a string ends only before
// a comma or a bracket, so that it may hold a bare quotation mark anywhere.
func lex(tokens []token, form string, kind Kind, loose bool) ([]token, error) {
	marks, spaced := kind.marks(), false
	for i := 0; i < len(form); {
		r, size := utf8.DecodeRuneInString(form[i:])
		if unicode.IsSpace(r) {
			i, spaced = i+size, true
			continue
		}
		rest := form[i:]
		switch {
		case strings.ContainsRune(marks, r):
		case kind != Bracket && (r == '"' || r == '\''):
			if size = stringLength(rest, loose); size > 0 {
				break
			}
			if kind == Call || r == '"' {
				return tokens, fmt.Errorf("the string that starts with %.20s is never closed; add a %c", rest, r)
			}
			size = atomLength(rest, marks) // a Lisp quote
		case kind == Call && strings.ContainsRune(comparison, r):
			size = len(rest) - len(strings.TrimLeft(rest, comparison))
		case kind == Call:
			size = atomLength(rest, marks+comparison)
		default:
			size = atomLength(rest, marks)
		}
		if kind != Bracket && !IsString(rest[:size]) && hasWideBracket(rest[:size]) {
			return tokens, fmt.Errorf("%.40s has a full-width bracket; write ( and ) instead, or quote it", rest[:size])
		}
		if len(tokens) == MaxSymbols {
			return tokens, errTooLong
		}
		tokens = append(tokens, token{rest[:size], spaced})
		i, spaced = i+size, false
	}
	return tokens, nil
}

var errTooLong = errors.New("the form has more than 4096 tokens, which is the limit; split the example")

func hasWideBracket(atom string) bool {
	return strings.Contains(atom, "（") || strings.Contains(atom, "）")
}

func atomLength(s, stops string) int {
	for i, r := range s {
		if ('a' > r || r > 'z') && (unicode.IsSpace(r) || strings.ContainsRune(stops, r)) {
			return i
		}
	}
	return len(s)
}

// stringLength returns the length of the quoted string that s starts with, or
// 0 if it has no end. A quotation mark inside a word, as in 'King's Road', is
// no end.
func stringLength(s string, loose bool) int {
	quote := s[0]
	for i := 1; i < len(s); i++ {
		if s[i] == '\\' && !loose {
			i++
			continue
		}
		if s[i] != quote {
			continue
		}
		rest := s[i+1:]
		if loose {
			if rest = strings.TrimLeft(rest, " "); rest == "" || strings.ContainsAny(rest[:1], ",)]}") {
				return i + 1
			}
			continue
		}
		next, _ := utf8.DecodeRuneInString(rest)
		if next == rune(quote) {
			i++
		} else if !unicode.IsLetter(next) && !unicode.IsDigit(next) {
			return i + 1
		}
	}
	return 0
}

// classOf groups the tokens that are spaced alike: each mark and operator is
// its own class, and atoms share one.
func classOf(token string) string {
	switch {
	case token == "":
		return "atom"
	case strings.Trim(token, "()[]{},;"+comparison) == "":
		return token
	case token[0] == '.' && len(token) > 1:
		return "method"
	}
	return "atom"
}
