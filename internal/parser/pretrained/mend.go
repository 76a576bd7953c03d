package pretrained

import (
	"slices"
	"strings"

	"github.com/purport/purport/internal/language/reading"
	"github.com/purport/purport/internal/transformer/tokenizer"
)

// A mending is a text as the encoder reads it. A slip shatters a word into pieces that
// mean nothing, so the word that was likely meant stands in its place.
type mending struct {
	text string
	// typed and read have the bytes of each mended word, before and after.
	typed, read []reading.Span
}

func mend(s *reading.Sentence) (m mending) {
	var read strings.Builder
	end := 0
	for _, slip := range s.Mended {
		read.WriteString(s.Text[end:slip.Start] + " ") // it may have run into its neighbours
		m.typed, m.read = append(m.typed, slip.Span), append(m.read, reading.Span{Start: read.Len(), End: read.Len() + len(slip.Word) + 1})
		read.WriteString(slip.Word + " ")
		end = slip.End
	}
	m.text = read.String() + s.Text[end:]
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

// IsWord reports whether a word is one piece of the encoder's, and so no slip.
func (e *Encoder) IsWord(word string) bool {
	const room = 32 // for the marks, and more than one piece
	pieces := slices.DeleteFunc(e.Model.Tokenizer.Encode(nil, word, room), func(t tokenizer.Token) bool { return t.Start == t.End })
	return len(pieces) == 1
}
