package memory

import (
	"fmt"
	"hash/fnv"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/purport/purport/internal/engine/kernel"
)

// A key is what a sentence or a word is remembered by.
type key struct {
	meaning  []float32 // from a pretrained encoder, of any length; empty without one
	spelling []uint32  // hashes of letters and words, distinct and sorted
}

// The lowest bit of a hash marks whole words, which weigh more than a few letters.
const wholeWord, wholeWordWeight = 1, 1.3

func hashOf(flag uint32, parts ...string) uint32 {
	h := fnv.New32a()
	for _, part := range parts {
		h.Write(append([]byte(part), 0))
	}
	return h.Sum32()&^wholeWord | flag
}

// appendLetters appends a word and its runs of two to four letters, ends included.
func appendLetters(hashes []uint32, word string) []uint32 {
	letters := []rune(" " + word + " ")
	for from := range letters {
		for to := from + 2; to <= min(from+4, len(letters)); to++ {
			hashes = append(hashes, hashOf(0, string(letters[from:to])))
		}
	}
	return append(hashes, hashOf(wholeWord, word))
}

func distinct(hashes []uint32) []uint32 {
	slices.Sort(hashes)
	return slices.Compact(hashes)
}

// wordAt returns word i, or nothing beyond the ends.
func wordAt(words []string, i int) string {
	if i < 0 || i >= len(words) {
		return ""
	}
	return words[i]
}

// sentenceSpelling has a sentence's letters, words and pairs of words.
func sentenceSpelling(words []string) (hashes []uint32) {
	for i, word := range words {
		hashes = append(appendLetters(hashes, word), hashOf(wholeWord, wordAt(words, i-1), word))
	}
	return distinct(append(hashes, hashOf(wholeWord, wordAt(words, len(words)-1), "")))
}

// shape is what an unknown word may share with a known one: a rough length, and whether it is a number.
func shape(word string) string {
	return fmt.Sprint(min(utf8.RuneCountInString(word), 5), strings.IndexFunc(word, unicode.IsDigit) == 0)
}

// wordSpelling has the letters of word i, and the words round it with their shapes.
func wordSpelling(words []string, i int) []uint32 {
	hashes, at := appendLetters(nil, words[i]), func(offset int) string { return wordAt(words, i+offset) }
	for _, context := range [][]string{
		{"-1", at(-1)}, {"+1", at(1)}, {"-2", at(-2)}, {"+2", at(2)}, {"-1 0", at(-1), at(0)}, {"0 +1", at(0), at(1)},
		{"-2 -1", at(-2), at(-1)}, {"+1 +2", at(1), at(2)}, {"-1 +1", at(-1), at(1)},
		{"shape -1", shape(at(-1))}, {"shape", shape(at(0))}, {"shape +1", shape(at(1))},
		{"again", at(0)}, {"thrice", at(0)}, {"four times", at(0)}, // so that its context does not outweigh it
	} {
		hashes = append(hashes, hashOf(wholeWord, context...))
	}
	return distinct(hashes)
}

var kernels = kernel.Usual()

// unit scales a vector to length one, in place, unless it is zero.
func unit(vector []float32) []float32 {
	if squares := kernels.Dot(vector, vector); squares > 0 {
		kernels.Affine(vector, vector, 1/float32(math.Sqrt(float64(squares))), 0)
	}
	return vector
}
