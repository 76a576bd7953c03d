package slips

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/purport/purport/internal/language/number"
)

// A slip is how far a candidate is from what was typed.
type slip int

const (
	respelt slip = iota // no slip, but another way to write it
	usual               // letters swapped, dropped or doubled, or a space
	nearby              // a key beside the right one, or another vowel
	stray               // any other letter
)

// spellings has ways to write one word.
var spellings = [][]string{
	{"&", "and", "n"}, {"%", "percent", "pct"}, {"°", "degrees", "deg", "degs"}, {"you", "u"}, {"are", "r"}, {"your", "ur"},
	{"minutes", "mins"}, {"hours", "hrs"}, {"hour", "hr"}, {"seconds", "secs"}, {"tomorrow", "tmrw", "tmr"}, {"what's", "whats"},
	{"color", "colour"}, {"favorite", "favourite"}, {"center", "centre"}, {"gray", "grey"},
}

var (
	calendar = strings.Fields(`today tonight tomorrow yesterday morning afternoon evening monday tuesday wednesday thursday friday saturday
		sunday january february august september october november december minutes hours`)
	smallNumbers = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve")
)

// candidates yields all that token i might have been meant as, known or not. Their words are lent.
func (s *sentence) candidates(i int, yield func(candidate)) {
	typed, unknown := s.tokens[i].Word, s.unknown(i)
	alone := make([]string, 1)
	one := func(word string, kind slip) {
		alone[0] = word
		yield(candidate{words: alone, replaces: 1, slip: kind})
	}
	if unknown || len(s.Names) > 0 {
		s.respellings(i, unknown, yield)
	}
	if i+1 < len(s.tokens) && (unknown || s.unknown(i+1)) {
		yield(candidate{words: []string{typed + s.tokens[i+1].Word}, replaces: 2, slip: usual})
	}
	if !unknown {
		// Of real words, only a doubled last letter is told by its neighbours: "turn of the light".
		if last := typed[len(typed)-1]; s.names[i] == 0 && 'a' <= last && last <= 'z' && (!s.Follows(s.neighbour(i-1), typed) || !s.Follows(typed, s.neighbour(i+1))) {
			one(typed+string(last), usual)
		}
		return
	}
	const longest = 32
	if len(typed) > longest {
		return
	}
	if t := s.tokens[i]; t.End-t.Start == len(typed) {
		s.splits(typed, nil, yield)
	}
	if letters := []rune(typed); len(letters) > 1 && !slices.ContainsFunc(letters, func(r rune) bool { return !unicode.IsLetter(r) && r != '\'' }) {
		s.edits(letters, s.isReal(typed), one)
	}
}

// respellings yields a word's other spellings. Those of a known word count only inside a name.
func (s *sentence) respellings(i int, unknown bool, yield func(candidate)) {
	typed := s.tokens[i].Word
	offer := func(word string, replaces int) {
		c := candidate{words: []string{word}, replaces: replaces, slip: respelt}
		if trial := c; word != typed && (unknown && replaces == 1 || s.findName(i, &trial) && trial.before+trial.after+replaces > 1) {
			yield(c)
		}
	}
	for _, ways := range spellings {
		for k := 0; k < len(ways) && slices.Contains(ways, typed); k++ {
			offer(ways[k], 1)
		}
	}
	if n, ok := number.At(s.tokens[i : i+1]); ok && n.Spelt && !n.Ordinal {
		offer(n.Value, 1)
	} else if value, err := strconv.Atoi(n.Value); ok && err == nil && value >= 0 && value < len(smallNumbers) && typed == n.Value {
		offer(smallNumbers[value], 1)
	}
	if i+2 < len(s.tokens) && slices.Contains(spellings[0], s.tokens[i+1].Word) {
		offer(typed+"&"+s.tokens[i+2].Word, 3)
	}
}

// splits yields the ways to cut words that ran together, in two or three.
func (s *sentence) splits(rest string, done []string, yield func(candidate)) {
	for at := 1; at < len(rest); at++ {
		first, second := rest[:at], rest[at:]
		if second[0]&0xc0 == 0x80 || isDigit(first[at-1]) && isDigit(second[0]) {
			continue // inside a letter or a number
		}
		words := append(slices.Clip(done), first, strings.TrimPrefix(second, "-"))
		c := candidate{words: words, replaces: 1, slip: usual}
		// One letter is too often an ending or a prefix, unless it completes a name: "kpop".
		if slices.ContainsFunc(words, func(w string) bool { return len(w) < 2 && (w == "" || !isDigit(w[0])) }) {
			if len(words) == 2 && words[1] != "" && s.isName(first+" "+words[1]) {
				yield(c)
			}
			continue
		}
		if yield(c); done == nil && s.Count(first) > 0 {
			s.splits(second, []string{first}, yield)
		}
	}
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// edits yields the words that are one slip away. A changed start or an added ending more often
// makes another word, as of "lock" do "block" and "locks", so only a dictionary allows those.
// With onlyUsual it may leave out the other kinds.
func (s *sentence) edits(typed []rune, onlyUsual bool, yield func(string, slip)) {
	last, whole, starts := len(typed)-1, string(typed), []int{0}
	for i, letter := range typed {
		starts = append(starts, starts[i]+utf8.RuneLen(letter))
	}
	edited := func(from, to int, with ...rune) string {
		return whole[:starts[from]] + string(with) + whole[starts[to]:]
	}
	for i, letter := range typed {
		if i < last && letter != typed[i+1] {
			yield(edited(i, i+2, typed[i+1], letter), usual)
		}
		edge := i == 0 || i == last && strings.ContainsRune("dsrny", letter)
		switch {
		case i > 0 && letter == typed[i-1]:
			yield(edited(i, i+1), usual)
		case i == last && edge:
		case !edge && (beside(letter, typed[i-1]) || i < last && beside(letter, typed[i+1])):
			yield(edited(i, i+1), nearby)
		default:
			yield(edited(i, i+1), stray)
		}
		for _, other := range s.Alphabet {
			if yield(edited(i+1, i+1, other), usual); onlyUsual {
				continue
			} else if i == 0 {
				yield(edited(0, 0, other), stray)
			}
			switch {
			case other == letter, i == last && edge:
			case !edge && (beside(letter, other) || len(typed) > 4 && isVowel(letter) && isVowel(other)):
				yield(edited(i, i+1, other), nearby)
			default:
				yield(edited(i, i+1, other), stray)
			}
		}
	}
}

func isVowel(r rune) bool { return strings.ContainsRune("aeiou", r) }

// beside reports whether two keys touch on a QWERTY keyboard.
func beside(a, b rune) bool {
	const keys, width = "qwertyuiop" + "asdfghjkl " + "zxcvbnm   ", 10
	i, j := strings.IndexRune(keys, a), strings.IndexRune(keys, b)
	i, j = min(i, j), max(i, j)
	down, right := j/width-i/width, j%width-i%width
	return i >= 0 && (down == 0 && right == 1 || down == 1 && (right == 0 || right == -1))
}
