package tokenizer

import "unicode/utf8"

// aligned is text that remembers where each of its bytes came from.
type aligned struct {
	bytes []byte
	from  []span
}

// span is a character's place in the text as given.
type span struct{ start, end int32 }

func (a *aligned) reset() { a.bytes, a.from = a.bytes[:0], a.from[:0] }

// set makes a the text as given, in valid UTF-8.
func (a *aligned) set(text string) {
	a.reset()
	for i := 0; i < len(text); {
		r, n := utf8.DecodeRuneInString(text[i:])
		a.addRune(r, span{int32(i), int32(i + n)})
		i += n
	}
}

func (a *aligned) addRune(r rune, from span) {
	a.bytes = utf8.AppendRune(a.bytes, r)
	for len(a.from) < len(a.bytes) {
		a.from = append(a.from, from)
	}
}

func (a *aligned) addString(s string, from span) {
	for _, r := range s {
		a.addRune(r, from)
	}
}

func (a *aligned) add(b aligned) {
	a.bytes, a.from = append(a.bytes, b.bytes...), append(a.from, b.from...)
}

// addInstead adds a replacement for old. Characters are paired off in order,
// and those left over come from old's last.
func (a *aligned) addInstead(replacement []byte, old aligned) {
	at := 0
	for len(replacement) > 0 {
		r, n := utf8.DecodeRune(replacement)
		a.addRune(r, old.from[at])
		replacement = replacement[n:]
		if _, n := utf8.DecodeRune(old.bytes[at:]); at+n < len(old.bytes) {
			at += n
		}
	}
}

func (a *aligned) slice(i, j int) aligned { return aligned{a.bytes[i:j], a.from[i:j]} }

// token returns the token that stands for bytes i to j, where i < j.
func (a *aligned) token(id int32, i, j int) Token {
	return Token{id, int(a.from[i].start), int(a.from[j-1].end)}
}

func isASCII(text []byte) bool {
	var all byte
	for _, b := range text {
		all |= b
	}
	return all < utf8.RuneSelf
}
