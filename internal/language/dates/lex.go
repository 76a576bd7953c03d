package dates

import (
	"strings"

	"github.com/purport/purport/internal/language/text"
)

// piece is a run of letters, a number or a mark. The grammar reads pieces, so that
// "3-Jan-2019" and "1h30m" need no rules of their own.
type piece struct {
	token       int
	first, last bool // of its token; a mark between tokens is neither
	elided      bool // an apostrophe stands before it, as in '19
	homonym     bool // sat, sun or wed
	plural      bool // its token ends in s
}

// lex cuts tokens into pieces with one spelling each, and restores from the sentence
// the marks that bound a phrase: "," and "-", and "." for the end of a sentence.
func lex(sentence string, tokens []text.Token) *parser {
	p := &parser{words: make([]text.Token, 0, len(tokens)+8), pieces: make([]piece, 0, len(tokens)+8)}
	add := func(word string, where piece) {
		p.words, p.pieces = append(p.words, text.Token{Word: word}), append(p.pieces, where)
	}
	for i, token := range tokens {
		gap := ""
		if i > 0 {
			if from, to := tokens[i-1].End, token.Start; 0 <= from && from <= to && to <= len(sentence) {
				gap = sentence[from:to]
			}
			if mark := markIn(gap, tokens[i-1].Word); mark != "" {
				add(mark, piece{token: i})
			}
		}
		words := split(token.Word)
		where := piece{
			token:   i,
			elided:  strings.HasSuffix(gap, "'") || strings.HasSuffix(gap, "’"),
			homonym: in(token.Word, "sat sun wed weds"),
			plural:  strings.HasSuffix(token.Word, "s") && !strings.HasSuffix(token.Word, "'s"),
		}
		for j, word := range words {
			where.first = j == 0 || j == 1 && words[0] == "at" // @5
			where.last = j == len(words)-1
			add(word, where)
		}
	}
	return p
}

func markIn(gap, previous string) string {
	switch {
	case gap == " ":
	case strings.ContainsAny(gap, "?!;\n"), strings.Contains(gap, ".") && !isAbbreviation(previous):
		return "."
	case strings.Contains(gap, ","):
		return ","
	case strings.ContainsAny(gap, "-–—"):
		return "-"
	}
	return ""
}

func isAbbreviation(word string) bool {
	full := spellings[word]
	return monthNamed(full) > 0 || position(full, weekdayNames) >= 0 || in(word, "hr hrs min mins a p")
}

func split(word string) (words []string) {
	word = strings.TrimSuffix(word, "'s")
	if rest, ok := strings.CutSuffix(strings.TrimSuffix(word, "."), ".m"); ok {
		word = rest + "m"
	}
	if full, ok := spellings[word]; ok {
		return strings.Fields(full)
	}
	dotted := strings.Count(word, ".") > 1 // 3.4.2019 is three numbers
	for i := 0; i < len(word); {
		end := i + 1
		switch c := word[i]; {
		case isDigit(c), c == '.' && i == 0 && digitsAt(word, 1) > 0:
			end = numberEnd(word, end, dotted)
			words = append(words, word[i:end])
		case isLetter(c):
			for end < len(word) && isLetter(word[end]) {
				end++
			}
			if full, ok := spellings[word[i:end]]; ok {
				words = append(words, strings.Fields(full)...)
			} else {
				words = append(words, word[i:end])
			}
		case c == '@':
			words = append(words, "at")
		case c == '\'', c == '~':
		case c == '-' || c == '.':
			// Beside a letter these only join: half-hour, jan.5. But utc-5 has a sign.
			if digitsAt(word, end) > 0 && (i == 0 || isDigit(word[i-1]) || in(word[max(0, i-3):i], "utc gmt")) {
				words = append(words, word[i:end])
			}
		default:
			words = append(words, word[i:end])
		}
		i = end
	}
	return words
}

// numberEnd keeps 10:30:15, 1.5, 1,000 and 3rd whole.
func numberEnd(word string, i int, dotted bool) int {
	for i += digitsAt(word, i); i < len(word); {
		n := digitsAt(word, i+1)
		if c := word[i]; n == 0 || c != ':' && (c != '.' || dotted) && (c != ',' || n != 3) {
			break
		}
		i += 1 + n
	}
	if i+2 <= len(word) && in(word[i:i+2], "st nd rd th") {
		return i + 2
	}
	return i
}

func digitsAt(word string, i int) (n int) {
	for i+n < len(word) && isDigit(word[i+n]) {
		n++
	}
	return n
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c && c <= 'z' || c >= 0x80 }
