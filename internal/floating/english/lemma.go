package english

import (
	"slices"
	"strings"
)

// lemma strips the inflection from a lower-case word.
func lemma(word string) string {
	word = Singular(word)
	if stem, found := strings.CutSuffix(word, "ied"); found && len(stem) > 1 {
		return stem + "y"
	}
	for _, suffix := range [...]string{"ed", "ing"} {
		stem, found := strings.CutSuffix(word, suffix)
		if found && len(stem) > 2 && strings.ContainsAny(stem, "aeiouy") && !strings.HasSuffix(word, "eed") && !strings.HasSuffix(word, "thing") {
			return restore(stem)
		}
	}
	return word
}

// Singular strips a plural ending from a lower-case word.
func Singular(word string) string {
	switch n := len(word); {
	case n < 4 || endsIn(word, "ss", "us", "is"):
		return word
	case endsIn(word, "ies") && n > 4:
		return word[:n-3] + "y"
	case endsIn(word, "sses", "shes", "ches", "xes"):
		return word[:n-2]
	}
	return strings.TrimSuffix(word, "s")
}

// restore undoes what a suffix did to its stem: "shopp" is "shop", and "mut"
// is "mute".
func restore(stem string) string {
	n := len(stem)
	vowel := func(i int) bool { return i >= 0 && strings.IndexByte("aeiou", stem[i]) >= 0 }
	switch {
	case stem[n-1] == stem[n-2] && n > 3 && strings.IndexByte("bdgmnprt", stem[n-1]) >= 0:
		return stem[:n-1]
	case endsIn(stem, "v", "c", "u", "iz", "bl", "dg", "rg", "chang", "creat", "let", "eas", "aus", "ais"):
		return stem + "e"
	}
	closed := !vowel(n-1) && vowel(n-2) && !vowel(n-3) && !endsIn(stem, "w", "x", "y")
	if closed && (!strings.ContainsAny(stem[:n-2], "aeiou") || endsIn(stem, "at", "ut", "ot", "id", "ud", "ul", "am", "ir", "ur", "s", "k", "g")) {
		return stem + "e"
	}
	return stem
}

func endsIn(word string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(word, suffix) })
}

// OneTypoApart reports whether one letter added, dropped, changed or swapped
// with its neighbour turns a into b.
func OneTypoApart(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	if a == b || len(b) > len(a)+1 {
		return false
	}
	i := 0
	for i < len(a) && a[i] == b[i] {
		i++
	}
	if len(a) < len(b) {
		return a[i:] == b[i+1:]
	}
	return a[i+1:] == b[i+1:] || a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
}
