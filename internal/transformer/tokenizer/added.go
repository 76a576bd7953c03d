package tokenizer

import (
	"bytes"
	"iter"
	"unicode"
	"unicode/utf8"
)

// addedToken is text, such as [MASK], that is one token wherever it stands.
type addedToken struct {
	ID         int32  `json:"id"`
	Content    string `json:"content"`
	SingleWord bool   `json:"single_word,omitempty"` // not inside a word
	TakesLeft  bool   `json:"lstrip,omitempty"`      // with the spaces before it
	TakesRight bool   `json:"rstrip,omitempty"`
	Normalized bool   `json:"normalized,omitempty"`
}

// addedTokens finds added tokens. The trie's ids are indices of recipe.Added.
type addedTokens struct {
	trie
	starts [256]bool // the bytes that one starts with
}

func (t *Tokenizer) indexAdded() (err error) {
	pieces := map[*addedTokens][]piece{}
	e := encoding{Tokenizer: t}
	for i, added := range t.Added {
		set, text := &t.raw, added.Content
		if added.Normalized && len(text) <= maxPiece {
			e.input.set(text)
			set, text = &t.normalized, string(e.normalize(e.input).bytes)
		}
		if text != "" {
			pieces[set] = append(pieces[set], piece{text, int32(i)})
			set.starts[text[0]] = true
		}
	}
	if t.raw.trie, err = newTrie(pieces[&t.raw]); err == nil {
		t.normalized.trie, err = newTrie(pieces[&t.normalized])
	}
	return err
}

// between yields the stretches of text around the set's tokens, and after each
// stretch appends the token that ends it.
func (e *encoding) between(set *addedTokens, text aligned) iter.Seq[aligned] {
	return func(yield func(aligned) bool) {
		done := 0
		for {
			added, start, end := set.find(e.Added, text.bytes, done)
			if added == nil {
				yield(text.slice(done, len(text.bytes)))
				return
			}
			left, right := start, end
			if added.TakesLeft {
				left = done + len(bytes.TrimRightFunc(text.bytes[done:start], unicode.IsSpace))
			}
			if added.TakesRight {
				right = len(text.bytes) - len(bytes.TrimLeftFunc(text.bytes[end:], unicode.IsSpace))
			}
			if !yield(text.slice(done, left)) {
				return
			}
			if !e.TrimOffsets {
				start, end = left, right
			}
			if len(e.tokens) >= e.room {
				e.spare += end - start
			}
			e.tokens, done = append(e.tokens, text.token(added.ID, start, end)), right
		}
	}
}

// find returns the leftmost and then longest token from an offset on, or nil.
func (set *addedTokens) find(all []addedToken, text []byte, from int) (added *addedToken, start, end int) {
	for start = from; start < len(text); start++ {
		if !set.starts[text[start]] {
			continue
		}
		i, n := set.longest(root, text[start:])
		if n == 0 {
			continue
		}
		before, _ := utf8.DecodeLastRune(text[:start])
		after, _ := utf8.DecodeRune(text[start+n:])
		if !all[i].SingleWord || !isWord(before) && !isWord(after) {
			return &all[i], start, start + n
		}
		start += n - 1
	}
	return nil, 0, 0
}
