package vocab

import (
	"slices"
	"strings"
	"unicode"
)

// Alike returns the id of the token that an unknown word most likely is another form
// of, or a slip for, or else Unknown. The two start alike, and differ in an ending of
// up to three letters or by one slip. A prefix is never such a difference, since it
// often makes an opposite.
func (v *Vocabulary) Alike(word string) int32 {
	typed := []rune(word)
	if len(typed) < shortestStem || !onlyLetters(word) {
		return Unknown
	}
	best, least := int32(Unknown), unlike
	initial := string(typed[:1])
	for i, token := range v.tokens {
		if !strings.HasPrefix(token, initial) {
			continue
		}
		if d := difference(typed, []rune(token)); d < least {
			best, least = int32(Reserved+i), d
		}
	}
	return best
}

func onlyLetters(word string) bool {
	return !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) })
}

// diverge returns how many letters two words start with alike, and then the rest of the
// shorter and of the longer.
func diverge(a, b []rune) (shared int, restA, restB []rune) {
	if len(a) > len(b) {
		a, b = b, a
	}
	for shared < len(a) && a[shared] == b[shared] {
		shared++
	}
	return shared, a[shared:], b[shared:]
}

// droppedOrSwapped and mistyped take the rests that diverge returns.
func droppedOrSwapped(a, b []rune) bool {
	return len(b) == len(a)+1 && slices.Equal(a, b[1:]) || len(a) >= 2 && a[0] == b[1] && a[1] == b[0] && slices.Equal(a[2:], b[2:])
}

func mistyped(a, b []rune) bool { return len(a) > 0 && slices.Equal(a[1:], b[1:]) }

const (
	shortestStem = 4
	unlike       = 100
)

// difference is lower the likelier two words are one. Endings come before slips.
func difference(a, b []rune) int {
	const slip = 3
	shared, restA, restB := diverge(a, b)
	switch {
	case len(restA) == 0 && len(restB) == 1 && shared >= shortestStem-1:
		return 1
	case len(restA) == 0 && len(restB) <= 3 && shared >= shortestStem:
		return len(restB)
	case shared+len(restB) <= shortestStem:
		return unlike // one letter makes another word of most short ones
	case droppedOrSwapped(restA, restB):
		return slip
	case len(a) > shortestStem+1 && mistyped(restA, restB):
		return slip + 1
	case len(restA) == 1 && len(restB) <= 3 && shared >= shortestStem:
		return slip + len(restB) // an ending that changes the stem: "raise", "raising"
	}
	return unlike
}
