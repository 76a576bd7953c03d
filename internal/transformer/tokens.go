package transformer

import (
	"unicode"
	"unicode/utf8"

	"github.com/purport/purport/internal/transformer/tokenizer"
)

// Tokens appends the pieces that the model reads of a text, with their places in it.
func (m *Model) Tokens(dst []tokenizer.Token, text string) []tokenizer.Token {
	if !m.Config.LowerCase {
		return m.Tokenizer.Encode(dst, text, m.Config.Length)
	}
	// Small letters may have other lengths. For each offset in lower, these hold where
	// in text a piece that starts or ends there does.
	var lower []byte
	starts, ends := []int(nil), []int{0}
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		if lower = utf8.AppendRune(lower, unicode.ToLower(r)); r == 'İ' {
			lower = append(lower, "\u0307"...) // the one letter whose small form is two
		}
		for len(starts) < len(lower) {
			starts, ends = append(starts, at), append(ends, at+size)
		}
		at += size
	}
	starts = append(starts, len(text))
	first := len(dst)
	dst = m.Tokenizer.Encode(dst, string(lower), m.Config.Length)
	for i := first; i < len(dst); i++ {
		t := &dst[i]
		t.Start, t.End = starts[t.Start], max(starts[t.Start], ends[t.End])
	}
	return dst
}
