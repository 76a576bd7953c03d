package tokenizer

import (
	"bytes"
	"fmt"
	"regexp"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// normalizer adds its version of text to out, or returns false to leave text as it is.
type normalizer func(out *aligned, text aligned) bool

// plainNormalizers are those without settings. The ones in lower case are the
// parts into which Parse takes the library's BertNormalizer and Strip.
var plainNormalizers = map[string]normalizer{
	"NFC":             normalForm(norm.NFC),
	"NFD":             normalForm(norm.NFD),
	"NFKC":            normalForm(norm.NFKC),
	"NFKD":            normalForm(norm.NFKD),
	"Lowercase":       lowercase,
	"Nmt":             mapRunes(cleanNMT),
	"StripAccents":    mapRunes(dropMark),
	"clean":           mapRunes(cleanBERT),
	"drop_nonspacing": mapRunes(dropNonspacingMark),
	"space_chinese":   spaceIdeographs,
	"strip_left":      stripLeft,
	"strip_right":     stripRight,
}

func newNormalizer(s step) (normalizer, error) {
	if max(len(s.Pattern), len(s.Text)) > maxPiece {
		return nil, fmt.Errorf("the normalizer %q has a text of more than %d bytes", s.Kind, maxPiece)
	}
	switch s.Kind {
	case "Precompiled":
		return newCharsmap(s.charsmap)
	case "Prepend":
		return prepend(s.Text), nil
	case "Replace":
		return newReplacer(s.Pattern, s.Text)
	}
	if n, ok := plainNormalizers[s.Kind]; ok {
		return n, nil
	}
	return nil, unsupported("normalizer", s.Kind)
}

func mapRunes(change func(rune) rune) normalizer {
	var kept [256]bool
	for b := range rune(utf8.RuneSelf) {
		kept[b] = change(b) == b
	}
	return func(out *aligned, text aligned) bool {
		done := 0
		for i := 0; i < len(text.bytes); {
			if kept[text.bytes[i]] {
				i++
				continue
			}
			r, n := utf8.DecodeRune(text.bytes[i:])
			if changed := change(r); changed != r {
				out.add(text.slice(done, i))
				if changed != dropped {
					out.addRune(changed, text.from[i])
				}
				done = i + n
			}
			i += n
		}
		if done > 0 {
			out.add(text.slice(done, len(text.bytes)))
		}
		return done > 0
	}
}

func lowercase(out *aligned, text aligned) bool {
	for i := 0; i < len(text.bytes); {
		r, n := utf8.DecodeRune(text.bytes[i:])
		out.addRune(lower(r), text.from[i])
		if r == 'İ' { // the one capital whose small form is two characters
			out.addRune('\u0307', text.from[i])
		}
		i += n
	}
	return true
}

func spaceIdeographs(out *aligned, text aligned) bool {
	if isASCII(text.bytes) {
		return false
	}
	for i := 0; i < len(text.bytes); {
		r, n := utf8.DecodeRune(text.bytes[i:])
		if isIdeograph(r) {
			out.addRune(' ', text.from[i])
			out.addRune(r, text.from[i])
			r = ' '
		}
		out.addRune(r, text.from[i])
		i += n
	}
	return true
}

func normalForm(form norm.Form) normalizer {
	return func(out *aligned, text aligned) bool {
		if isASCII(text.bytes) {
			return false
		}
		var normal []byte
		for i := 0; i < len(text.bytes); {
			n, known := nextSegment(form, text.bytes[i:])
			segment := text.slice(i, i+n)
			if !known || form.QuickSpan(segment.bytes) == n {
				out.add(segment)
			} else {
				normal = form.Append(normal[:0], segment.bytes...)
				out.addInstead(normal, segment)
			}
			i += n
		}
		return true
	}
}

// nextSegment returns the length of the characters at text's start that are
// normalised together. One that Unicode 9 did not know stands alone.
func nextSegment(form norm.Form, text []byte) (length int, known bool) {
	end := max(1, form.NextBoundary(text, true))
	for length < end {
		r, n := utf8.DecodeRune(text[length:])
		if r > unicode.MaxLatin1 && !unicode.Is(unicode9, r) {
			if length == 0 {
				return n, false
			}
			break
		}
		length += n
	}
	return length, true
}

func stripLeft(out *aligned, text aligned) bool {
	end := len(text.bytes)
	out.add(text.slice(end-len(bytes.TrimLeftFunc(text.bytes, unicode.IsSpace)), end))
	return true
}

func stripRight(out *aligned, text aligned) bool {
	out.add(text.slice(0, len(bytes.TrimRightFunc(text.bytes, unicode.IsSpace))))
	return true
}

func prepend(prefix string) normalizer {
	return func(out *aligned, text aligned) bool {
		if len(text.bytes) > 0 {
			out.addString(prefix, text.from[0])
			out.add(text)
		}
		return true
	}
}

// asciiOnly finds the classes that cover all of Unicode in the library's
// regular expressions, and only ASCII in Go's.
var asciiOnly = regexp.MustCompile(`(^|[^\\])(\\\\)*\\[bBdDsSwW]|\[:`)

func newReplacer(pattern, replacement string) (normalizer, error) {
	matcher, err := regexp.Compile("(?m)" + pattern)
	if err != nil || asciiOnly.MatchString(pattern) || matcher.MatchString("") {
		return nil, unsupported("pattern to replace", pattern)
	}
	return func(out *aligned, text aligned) bool {
		done := 0
		for _, match := range matcher.FindAllIndex(text.bytes, -1) {
			out.add(text.slice(done, match[0]))
			done = match[1]
			out.addString(replacement, text.from[max(done-1, 0)])
		}
		out.add(text.slice(done, len(text.bytes)))
		return true
	}, nil
}
