package tokenizer

import (
	"slices"
	"unicode/utf8"
)

// The models, which cut a word into pieces.
const (
	wordPiece = "WordPiece"
	unigram   = "Unigram"
)

// unknownPenalty is how far below its rarest piece Unigram scores an unknown character.
const unknownPenalty = 10

// cutLongest is WordPiece: it takes the longest piece again and again. A word
// that is too long, or that gets stuck, is unknown as a whole.
func (e *encoding) cutLongest(word aligned) {
	first, at := len(e.tokens), 0
	if len(word.bytes) <= e.MaxWordRunes || utf8.RuneCount(word.bytes) <= e.MaxWordRunes {
		for from := node(root); ; from = e.continuation {
			id, n := e.pieces.longest(from, word.bytes[at:])
			if n == 0 {
				break
			}
			e.tokens = append(e.tokens, word.token(id, at, at+n))
			at += n
		}
	}
	if at < len(word.bytes) {
		e.tokens = append(e.tokens[:first], word.token(e.Unknown, 0, len(word.bytes)))
	}
}

// path is the likeliest way to cut a word up to some byte.
type path struct {
	score      float64
	id, length int32 // of its last piece; the length is 0 until a way is found
}

func (p *path) offer(score float64, id int32, length int) {
	if p.length == 0 || score > p.score {
		*p = path{score, id, int32(length)}
	}
}

// cutLikeliest is Unigram: Viterbi's search for the pieces whose scores have the
// largest sum. A run of unknown characters is one token.
func (e *encoding) cutLikeliest(word aligned) {
	text := word.bytes
	e.lattice = slices.Grow(e.lattice[:0], len(text)+1)[:len(text)+1]
	best := e.lattice
	clear(best)
	for start := 0; start < len(text); {
		_, width := utf8.DecodeRune(text[start:])
		known, n := false, node(root)
		for length := 1; start+length <= len(text); length++ {
			if e.respells {
				e.offerRespelt(text, start, start+length-1, n)
			}
			if n = e.pieces.child(n, text[start+length-1]); n == none {
				break
			}
			if id := e.pieces.ids[n]; id != none {
				best[start+length].offer(best[start].score+e.scores[id], id, length)
				known = known || length == width
			}
		}
		if !known {
			best[start+width].offer(best[start].score+e.unknownScore, e.Unknown, width)
		}
		start += width
	}
	first := len(e.tokens)
	for end := len(text); end > 0; {
		id, start := best[end].id, end-int(best[end].length)
		for id == e.Unknown && start > 0 && best[start].id == id {
			start -= int(best[start].length)
		}
		e.tokens = append(e.tokens, word.token(id, start, end))
		end = start
	}
	slices.Reverse(e.tokens[first:])
}
