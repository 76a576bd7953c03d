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

// alphabet says how a syntax cuts forms into tokens, and how it spaces them.
type alphabet struct {
	brackets  string // in pairs
	marks     string // all characters that are tokens by themselves
	operators string // characters of which a run is a token
	clinging  string // marks that follow the token before with no space
	prose     bool   // quotation marks and full-width brackets are mere text
	lispQuote bool   // a ' that is never closed starts an atom
}

func (a *alphabet) HasProse() bool { return a.prose }

// closerOf returns the bracket that ends the one given, or "" if token opens nothing.
func (a *alphabet) closerOf(token string) string {
	if i := strings.Index(a.brackets, token); len(token) == 1 && i%2 == 0 {
		return a.brackets[i+1 : i+2]
	}
	return ""
}

func (a *alphabet) isCloser(token string) bool {
	return len(token) == 1 && strings.Index(a.brackets, token)%2 == 1
}

// read appends the tokens of a form whose brackets balance.
func (a *alphabet) read(room []token, form string) ([]token, error) {
	tokens, err := a.lex(room, form, false)
	if err == nil {
		err = a.checkBalance(tokens)
	}
	if err != nil {
		if loosely, looseErr := a.lex(room, form, true); looseErr == nil && a.checkBalance(loosely) == nil {
			return loosely, nil
		}
		return nil, err
	}
	return tokens, nil
}

func (a *alphabet) checkBalance(tokens []token) error {
	if len(tokens) == 0 {
		return errors.New("the form is empty")
	}
	due := make([]string, 0, 16)
	for _, t := range tokens {
		if closer := a.closerOf(t.text); closer != "" {
			if due = append(due, closer); len(due) > MaxDepth {
				return fmt.Errorf("the form nests deeper than %d brackets, which is the limit", MaxDepth)
			}
		} else if a.isCloser(t.text) {
			if len(due) == 0 || due[len(due)-1] != t.text {
				return fmt.Errorf("unbalanced brackets: a %q closes nothing; remove it or open it", t.text)
			}
			due = due[:len(due)-1]
		}
	}
	if len(due) > 0 {
		return fmt.Errorf("unbalanced brackets: %d left open; add the missing %q", len(due), due[len(due)-1])
	}
	return nil
}

// comparison holds the characters of operators that calls write with no
// space around them, as in f(level=3).
const comparison = "=<>!"

// lex appends the tokens of a form. With loose set, a string ends only before
// a comma or a bracket, so that it may hold a bare quotation mark anywhere.
func (a *alphabet) lex(tokens []token, form string, loose bool) ([]token, error) {
	stops, spaced := a.marks+a.operators, false
	for i := 0; i < len(form); {
		r, size := utf8.DecodeRuneInString(form[i:])
		if unicode.IsSpace(r) {
			i, spaced = i+size, true
			continue
		}
		rest := form[i:]
		switch {
		case strings.ContainsRune(a.marks, r):
		case !a.prose && (r == '"' || r == '\''):
			if size = stringLength(rest, loose); size > 0 {
				break
			}
			if !a.lispQuote || r == '"' {
				return tokens, fmt.Errorf("the string that starts with %.20s is never closed; add a %c", rest, r)
			}
			size = atomLength(rest, stops)
		case strings.ContainsRune(a.operators, r):
			size = len(rest) - len(strings.TrimLeft(rest, a.operators))
		default:
			size = atomLength(rest, stops)
		}
		if !a.prose && !IsString(rest[:size]) && strings.ContainsAny(rest[:size], "（）") {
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
