package pretrained

import (
	"math"
	"slices"
	"strings"

	"github.com/purport/purport/internal/language/reading"
	"github.com/purport/purport/internal/language/text"
	"github.com/purport/purport/internal/transformer/tokenizer"
)

// A mending is a text as the encoder reads it. A slip shatters a word into pieces that
// mean nothing, so the word that was likely meant stands in its place.
type mending struct {
	text string
	// typed and read have the bytes of each mended word, before and after.
	typed, read []reading.Span
}

func (r *Reader) mend(typed string) (m mending) {
	var read strings.Builder
	end := 0
	for _, token := range text.Tokenize(typed) {
		if meant := r.meant(token.Word); meant != "" {
			read.WriteString(typed[end:token.Start])
			m.typed = append(m.typed, reading.Span{Start: token.Start, End: token.End})
			m.read = append(m.read, reading.Span{Start: read.Len(), End: read.Len() + len(meant)})
			read.WriteString(meant)
			end = token.End
		}
	}
	m.text = read.String() + typed[end:]
	return m
}

// restore gives tokens of the mended text the bytes of the typed one.
func (m mending) restore(tokens []tokenizer.Token) {
	for i, t := range tokens {
		for k, read := range slices.Backward(m.read) {
			if typed := m.typed[k]; t.Start >= read.End {
				tokens[i].Start, tokens[i].End = t.Start+typed.End-read.End, t.End+typed.End-read.End
				break
			} else if t.End > read.Start {
				tokens[i].Start, tokens[i].End = typed.Start, typed.End
				break
			}
		}
	}
}

// meant returns the known word that one slip makes of a word which the encoder has no piece
// for, or "". Of several it takes the first piece, since tokenizers list common ones first.
func (r *Reader) meant(word string) (meant string) {
	if r.known == nil || !r.known.MayBeSlip(word) || r.piece(word) < math.MaxInt32 {
		return ""
	}
	for other := range r.known.SlipsAway(word) {
		if meant == "" || r.piece(other) < r.piece(meant) {
			meant = other
		}
	}
	return meant
}

// piece returns the id of a word that is one piece, or else the largest number.
func (r *Reader) piece(word string) int32 {
	const room = 32 // for the marks, and more than one piece
	pieces := slices.DeleteFunc(r.Model.Tokenizer.Encode(nil, word, room), func(t tokenizer.Token) bool { return t.Start == t.End })
	if len(pieces) != 1 {
		return math.MaxInt32
	}
	return pieces[0].ID
}
