// Package tokenizer cuts text into the pieces that a pretrained transformer
// knows. It reads the WordPiece and Unigram kinds of Hugging Face's
// tokenizer.json, and gives the ids of their tokenizers library.
//
// Text passes through the library's stages: added tokens are set apart, the
// rest is normalised and split into words, and each word is cut into pieces.
package tokenizer

import (
	"errors"
	"fmt"
	"slices"
	"sync"
)

const (
	maxIDs   = 1 << 22
	maxPiece = 512 // bytes of a piece, an added token or a replacement
	maxSteps = 16  // normalisers, and pre-tokenisers
	maxMarks = 16  // tokens around a sentence

	// maxText bounds the work on a text with few tokens, or with one endless word.
	maxText = 1 << 20

	// maxGrowth bounds how many times longer normalising makes a text. Unicode's
	// worst case is 11; replacements that feed one another are cut off here.
	maxGrowth = 32
)

// Tokenizer is immutable, and safe for concurrent use.
type Tokenizer struct {
	recipe
	pieces trie
	scores []float64 // Unigram's log probability of each id

	// What build derives from the above.
	size            int
	normalizers     []normalizer
	splitters       []splitter
	raw, normalized addedTokens // looked for before and after normalising
	continuation    node        // where WordPiece's later pieces start
	unknownScore    float64

	respells bool // see Respelling
}

// recipe is all of a tokenizer but its vocabulary. The binary form holds it as JSON.
type recipe struct {
	Model        string       `json:"model"`
	Unknown      int32        `json:"unknown"`
	Prefix       string       `json:"prefix,omitempty"`
	MaxWordRunes int          `json:"max_word_runes,omitempty"`
	Normalize    []step       `json:"normalize,omitempty"`
	Split        []step       `json:"split,omitempty"`
	Added        []addedToken `json:"added,omitempty"`
	Before       []int32      `json:"before,omitempty"`
	After        []int32      `json:"after,omitempty"`
	TrimOffsets  bool         `json:"trim_offsets,omitempty"`
}

// step describes a normaliser or a pre-tokeniser.
type step struct {
	Kind     string `json:"kind"`
	Pattern  string `json:"pattern,omitempty"`
	Text     string `json:"text,omitempty"`
	Prepend  string `json:"prepend,omitempty"`
	Whole    bool   `json:"whole,omitempty"`
	charsmap []byte
}

// Token is a piece, and the bytes text[Start:End] that it stands for. Start
// equals End only in the marks around a sentence. Pieces of one character share
// its bytes, and what normalising drops, such as a combining accent, may lie
// between two tokens.
type Token struct {
	ID         int32
	Start, End int
}

// Size is one more than the largest id.
func (t *Tokenizer) Size() int { return t.size }

// Encode appends the tokens of text to dst, with the marks that the model
// expects around them. It appends at most limit tokens, dropping the text's last
// ones. It reads little further than it needs, and never past the first MiB. A
// byte that is not UTF-8 counts as U+FFFD.
func (t *Tokenizer) Encode(dst []Token, text string, limit int) []Token {
	e := encodings.Get().(*encoding)
	defer encodings.Put(e)
	e.Tokenizer, e.room = t, max(limit, 0)-len(t.Before)-len(t.After)
	text = text[:min(len(text), maxText)]
	// A longer start of the text is read until its end cannot matter.
	for n := min(len(text), 4*maxPiece); ; n = min(2*n, len(text)) {
		e.read(text[:n])
		if n == len(text) || e.spare > maxPiece {
			break
		}
	}
	e.Tokenizer = nil

	first := len(dst)
	dst = slices.Grow(dst, len(t.Before)+len(e.tokens)+len(t.After))
	for _, id := range t.Before {
		dst = append(dst, Token{ID: id})
	}
	dst = append(dst, e.tokens[:max(0, min(e.room, len(e.tokens)))]...)
	for _, id := range t.After {
		dst = append(dst, Token{ID: id})
	}
	return dst[:first+max(0, min(limit, len(dst)-first))]
}

// encoding is the state and the reused memory of one call of Encode.
type encoding struct {
	*Tokenizer
	tokens []Token
	room   int // tokens wanted
	spare  int // bytes of the words that came after there were enough

	input   aligned
	buffers [2]aligned        // normalisers write to them in turn
	words   [maxSteps]aligned // one for each splitter
	lattice []path
}

var encodings = sync.Pool{New: func() any { return new(encoding) }}

func (e *encoding) read(text string) {
	e.tokens, e.spare = e.tokens[:0], 0
	e.input.set(text)
	for plain := range e.between(&e.raw, e.input) {
		for plain := range e.between(&e.normalized, e.normalize(plain)) {
			e.split(0, plain)
		}
	}
}

func (e *encoding) normalize(text aligned) aligned {
	most, turn := maxGrowth*len(text.bytes)+maxPiece, 0
	for _, normalize := range e.normalizers {
		out := &e.buffers[turn]
		out.reset()
		if normalize(out, text) {
			text, turn = out.slice(0, min(len(out.bytes), most)), 1-turn
		}
	}
	return text
}

// split passes text through the splitters from the given one on, and then cuts
// each word into pieces.
func (e *encoding) split(stage int, text aligned) {
	switch {
	case len(text.bytes) == 0:
	case stage < len(e.splitters):
		e.splitters[stage](e, stage, text)
	case len(e.tokens) >= e.room:
		e.spare += len(text.bytes)
	case e.Model == unigram:
		e.cutLikeliest(text)
	default:
		e.cutLongest(text)
	}
}

// build checks what Parse or Unmarshal has read, and derives the rest.
func (t *Tokenizer) build() error {
	ids := slices.Concat(t.Before, t.After, []int32{t.Unknown})
	for _, added := range t.Added {
		ids = append(ids, added.ID)
	}
	largestPiece := slices.Max(t.pieces.ids)
	t.size = int(max(slices.Max(ids), largestPiece)) + 1
	if slices.Min(ids) < 0 || t.size > maxIDs {
		return fmt.Errorf("its ids must lie between 0 and %d", maxIDs-1)
	}
	switch t.Model {
	case wordPiece:
		t.continuation = t.pieces.walk(root, t.Prefix)
	case unigram:
		if int(max(largestPiece, t.Unknown)) >= len(t.scores) {
			return errors.New("an id lies outside its vocabulary")
		}
		t.unknownScore = slices.Min(t.scores) - unknownPenalty
	default:
		return unsupported("model", t.Model)
	}
	if max(len(t.Normalize), len(t.Split)) > maxSteps {
		return fmt.Errorf("it has more than %d normalizers or pre-tokenizers", maxSteps)
	}
	for _, s := range t.Normalize {
		n, err := newNormalizer(s)
		if err != nil {
			return err
		}
		t.normalizers = append(t.normalizers, n)
	}
	for _, s := range t.Split {
		split, err := newSplitter(s)
		if err != nil {
			return err
		}
		t.splitters = append(t.splitters, split)
	}
	return t.indexAdded()
}

func unsupported(part, name string) error {
	return fmt.Errorf("the %s %q is not supported; choose an encoder with a WordPiece or Unigram tokenizer like BERT's or XLM-R's", part, name)
}
