package data

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/purport/purport/internal/records"
	"github.com/purport/purport/internal/text"
)

// Limits on a file of vectors, which is read a line at a time.
const (
	maxVectorLineBytes = 1 << 20
	maxVectorNumbers   = 1 << 30 // kept in memory, over all words
)

// Vectors maps words to vectors of one length. It never changes, and is safe
// for concurrent use. A nil Vectors is empty.
type Vectors struct {
	dim     int
	words   []string
	vectors map[string][]float32
}

// VectorOptions narrows what is read from a file of vectors.
type VectorOptions struct {
	// Stem names a language whose stems replace the words. A stem takes the
	// vector of its first word in the file, which is its most frequent.
	Stem string
	// Keep, if not nil, picks the words (or stems) to hold in memory.
	Keep func(word string) bool
}

// ReadVectors reads GloVe or word2vec text, gzipped or not. Words are
// case-folded as sentences are, and the first of equal words wins.
func ReadVectors(path string) (*Vectors, error) { return ReadVectorsWith(path, VectorOptions{}) }

// ReadVectorsWith is ReadVectors with options.
func ReadVectorsWith(path string, o VectorOptions) (*Vectors, error) {
	return readFile(path, func(name string, r io.Reader) (*Vectors, error) { return ParseVectors(name, r, o) })
}

// Dim returns the length of each vector.
func (v *Vectors) Dim() int { return v.dim }

// Len returns the number of words.
func (v *Vectors) Len() int { return len(v.words) }

// Lookup returns the vector of a word, which the caller must not change.
func (v *Vectors) Lookup(word string) ([]float32, bool) {
	if v == nil {
		return nil, false
	}
	vector, ok := v.vectors[text.Fold(word)]
	return vector, ok
}

// All yields each word and its vector, in the order of the file.
func (v *Vectors) All() iter.Seq2[string, []float32] {
	return func(yield func(string, []float32) bool) {
		for _, word := range v.words {
			if !yield(word, v.vectors[word]) {
				return
			}
		}
	}
}

// ParseVectors is ReadVectorsWith for a stream. The name is for errors.
func ParseVectors(name string, r io.Reader, o VectorOptions) (*Vectors, error) {
	stem, err := text.Stemmer(o.Stem)
	if err != nil {
		return nil, err
	}
	decoded, err := records.Decode(r)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	reader := vectorReader{Vectors: &Vectors{vectors: map[string][]float32{}}, stem: stem, keep: o.Keep}
	lines := bufio.NewScanner(decoded)
	lines.Buffer(nil, maxVectorLineBytes)
	lines.Split(scanAnyLines)
	number := 0
	for lines.Scan() {
		number++
		if err := reader.read(strings.TrimSpace(lines.Text())); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, number, err)
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, fmt.Errorf("%s:%d: the line is longer than 1 MiB, which is the limit", name, number+1)
	case err != nil:
		return nil, fmt.Errorf("%s:%d: %w", name, number+1, err)
	case reader.seen == 0:
		return nil, fmt.Errorf("%s: the file has no vectors; each line should be a word and its numbers", name)
	case reader.seen < reader.promised:
		return nil, fmt.Errorf("%s: the first line promises %d words, but the file ends after %d; it may be cut short", name, reader.promised, reader.seen)
	}
	return reader.Vectors, nil
}

// scanAnyLines splits at LF, CRLF or a lone CR.
func scanAnyLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	advance, line, err = bufio.ScanLines(data, atEOF)
	rest := line
	if line == nil {
		rest = data[:max(len(data)-1, 0)] // a last CR may be half of a CRLF
	}
	if end := bytes.IndexByte(rest, '\r'); end >= 0 {
		return end + 1, data[:end], nil
	}
	return advance, line, err
}

type vectorReader struct {
	*Vectors
	stem           func(string) string
	keep           func(string) bool
	seen, promised int
}

func (r *vectorReader) read(line string) error {
	if line == "" {
		return nil
	}
	if r.dim == 0 {
		fields := strings.Fields(line)
		if len(fields) == 1 {
			return errors.New("expected a word and its numbers, separated by spaces")
		}
		r.dim = len(fields) - 1
		// word2vec starts with the number of words and their length.
		count, countErr := strconv.Atoi(fields[0])
		if dim, dimErr := strconv.Atoi(fields[1]); r.dim == 1 && countErr == nil && dimErr == nil && dim > 0 {
			r.promised, r.dim = count, dim
			return nil
		}
	}
	r.seen++
	end := strings.IndexAny(line, " \t")
	if end < 0 {
		return fmt.Errorf("expected a word and %d numbers, but found no numbers", r.dim)
	}
	word := line[:end]
	if !utf8.ValidString(word) {
		word, _ = charmap.Windows1252.NewDecoder().String(word) // every byte has a meaning
	}
	word = r.stem(text.Fold(word))
	if _, repeated := r.vectors[word]; repeated || r.keep != nil && !r.keep(word) {
		return nil
	}
	fields := strings.Fields(line[end:])
	if len(fields) > r.dim && !isNumber(fields[0]) {
		return nil // a phrase with spaces, which no single word can match
	}
	if len(fields) != r.dim {
		return fmt.Errorf("%.40q has %d numbers, but the first word has %d", line[:end], len(fields), r.dim)
	}
	if len(r.words) >= maxVectorNumbers/r.dim {
		return errors.New("the vectors need more than 4 GiB, which is the limit; keep the most frequent words")
	}
	vector := make([]float32, r.dim)
	for i, field := range fields {
		x, err := strconv.ParseFloat(field, 32)
		if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
			return fmt.Errorf("%.40q is not a finite number; write numbers like -0.25", field)
		}
		vector[i] = float32(x)
	}
	word = strings.Clone(word) // or it would keep its whole line alive
	r.words, r.vectors[word] = append(r.words, word), vector
	return nil
}

func isNumber(field string) bool { return slices.ContainsFunc([]rune(field), unicode.IsDigit) }
