// Package english splits an instruction into tokens and knows some general
// English: lemmas, numbers, dates and a few classes of words. It knows no
// application's vocabulary.
package english

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// PartOfSpeech tells apart what needs no dictionary.
type PartOfSpeech byte

// The parts of speech, each a letter so that those of a phrase form a string.
const (
	Content     PartOfSpeech = 'w'
	Function    PartOfSpeech = 'f'
	Cardinal    PartOfSpeech = 'n'
	Ordinal     PartOfSpeech = 'o'
	Punctuation PartOfSpeech = 'p'
)

// Token is a word, a number or a punctuation mark.
type Token struct {
	Raw    string // as typed
	Text   string // in lower case
	Lemma  string
	Part   PartOfSpeech
	Spaced bool // white space stands before it
}

// Tokenize splits a text into tokens and drops a final full stop.
func Tokenize(text string) []Token {
	rest := []rune(straighten.Replace(norm.NFKC.String(text)))
	var tokens []Token
	for spaced := true; len(rest) > 0; {
		if r := rest[0]; unicode.IsSpace(r) || !unicode.IsGraphic(r) {
			rest, spaced = rest[1:], true
			continue
		}
		n := tokenLength(rest, spaced)
		tokens = append(tokens, newToken(string(rest[:n]), spaced))
		rest, spaced = rest[n:], false
	}
	if n := len(tokens); n > 0 && tokens[n-1].Text == "." {
		return tokens[:n-1]
	}
	return tokens
}

var straighten = strings.NewReplacer("‘", "'", "’", "'", "“", `"`, "”", `"`, "−", "-", "‐", "-", "–", "-")

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }
func isDigit(r rune) bool    { return '0' <= r && r <= '9' }

// run counts the runes from position i on that pass a test.
func run(text []rune, i int, test func(rune) bool) int {
	n := 0
	for i+n < len(text) && test(text[i+n]) {
		n++
	}
	return n
}

// tokenLength measures the token at the start of text.
func tokenLength(text []rune, spaced bool) int {
	n := run(text, 0, isWordRune)
	following := run(text, n+1, isWordRune)
	switch {
	case isDigit(text[0]):
		return numeralLength(text, 0)
	case text[0] == '-' && spaced && run(text, 1, isDigit) > 0:
		return numeralLength(text, 1)
	case text[0] == '\'' && !spaced && following == 1 && unicode.ToLower(text[1]) == 's':
		return 2
	case n == 0:
		return 1
	case following == 0:
		return n
	}
	word := strings.ToLower(string(text[:n+1+following]))
	if strings.HasSuffix(word, "n't") || word == "o'clock" || word == "a.m" || word == "p.m" ||
		text[n] == '-' && In(strings.ToLower(string(text[:n])), "un re de non") {
		return n + 1 + following
	}
	return n
}

// numeralLength keeps 83,006, 2.5, 15:00, 2016-11-09 and 3rd whole, but not 9,11.
func numeralLength(text []rune, start int) int {
	n := start + run(text, start, isDigit)
	if n == 4 && len(text) >= 10 && text[4] == '-' && text[7] == '-' && run(text, 5, isDigit) == 2 && run(text, 8, isDigit) == 2 {
		return 10
	}
	for n < len(text) {
		digits := run(text, n+1, isDigit)
		joins := text[n] == ',' && digits == 3 || text[n] == ':' && digits == 2 || text[n] == '.' && digits > 0
		if !joins {
			break
		}
		n += 1 + digits
	}
	return n + run(text, n, isWordRune)
}

func newToken(raw string, spaced bool) Token {
	text := strings.ToLower(raw)
	token := Token{Raw: raw, Text: text, Lemma: text, Part: Content, Spaced: spaced}
	first, _ := utf8.DecodeRuneInString(text)
	switch _, part, length := Number([]Token{token}, 0); {
	case length > 0:
		token.Part = part
	case In(text, functionWords):
		token.Part = Function
	case !isWordRune(first):
		token.Part = Punctuation
	default:
		token.Lemma = lemma(text)
	}
	return token
}

// Identifier splits a name in camel or snake case into its words.
func Identifier(name string) []Token {
	var spaced strings.Builder
	runes := []rune(strings.ReplaceAll(name, "_", " "))
	for i, r := range runes {
		if i > 0 && unicode.IsUpper(r) && (unicode.IsLower(runes[i-1]) || run(runes, i+1, unicode.IsLower) > 0) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
	}
	return Tokenize(spaced.String())
}

// Normal returns the normal form of a phrase: the letters and digits of its
// lemmas.
func Normal(tokens []Token) string {
	var normal strings.Builder
	for _, token := range tokens {
		normal.WriteString(Letters(token.Lemma))
	}
	return normal.String()
}

// Letters removes all but letters and digits.
func Letters(text string) string {
	return strings.Map(func(r rune) rune {
		if isWordRune(r) {
			return r
		}
		return -1
	}, text)
}

// Join returns the tokens as they were typed.
func Join(tokens []Token) string {
	var text strings.Builder
	for i, token := range tokens {
		if i > 0 && token.Spaced {
			text.WriteByte(' ')
		}
		text.WriteString(token.Raw)
	}
	return text.String()
}

// At returns token i, or an empty token outside the sentence.
func At(tokens []Token, i int) Token {
	if i < 0 || i >= len(tokens) {
		return Token{}
	}
	return tokens[i]
}

// In reports whether word is in a list of words split by single spaces.
func In(word, list string) bool { return position(word, list) >= 0 }

// position finds word in a list of words split by single spaces, or gives -1.
func position(word, list string) int {
	for from := 0; word != ""; {
		at := strings.Index(list[from:], word)
		if at < 0 {
			break
		}
		start, end := from+at, from+at+len(word)
		if (start == 0 || list[start-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return strings.Count(list[:start], " ")
		}
		from = start + 1
	}
	return -1
}
