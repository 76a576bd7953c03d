package tokenizer

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

// Respelling returns a tokenizer that also finds a Unigram piece as people type it in
// haste, where that is the likelier cut. Its ids are then no longer the library's.
func (t *Tokenizer) Respelling() *Tokenizer {
	respelling := *t
	respelling.respells = true
	return &respelling
}

// standsFor has the pairs of letters that people type for one that their keyboard lacks.
var standsFor = map[string]string{"ae": "ä", "oe": "ö", "ue": "ü", "ss": "ß"}

// offerRespelt offers the pieces from start that have reached the node n, and go on with
// another letter than the one at the given byte.
func (e *encoding) offerRespelt(text []byte, start, at int, n node) {
	if letter := standsFor[string(text[at:min(at+2, len(text))])]; letter != "" {
		e.offerFrom(text, start, at+2, e.pieces.walk(n, letter))
	}
	if r, width := utf8.DecodeRune(text[at:]); unicode.IsLower(r) && bytes.Equal(text[:at], []byte("▁")) {
		e.offerFrom(text, start, at+width, e.pieces.walk(n, string(unicode.ToUpper(r))))
	}
}

// offerFrom offers the pieces from start that have reached the node n at the given byte.
func (e *encoding) offerFrom(text []byte, start, end int, n node) {
	for ; n != none; end++ {
		if id := e.pieces.ids[n]; id != none {
			e.lattice[end].offer(e.lattice[start].score+e.scores[id], id, end-start)
		}
		if end == len(text) {
			return
		}
		e.offerRespelt(text, start, end, n)
		n = e.pieces.child(n, text[end])
	}
}
