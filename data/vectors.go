package data

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/purport/purport/internal/files/records"
	"github.com/purport/purport/internal/language/text"
)

// Limits on a file of vectors, which is read a line at a time.
const (
	maxVectorLineBytes = 1 << 20
	maxVectorNumbers   = 1 << 30 // kept in memory, over all words
)

// Vectors maps words to vectors of one length. It never changes, and is safe
// for concurrent use. A nil Vectors is empty.
type Vectors struct{ vectors map[string][]float32 }

// VectorOptions says how to read a file of vectors. The zero value takes its words
// as they are.
type VectorOptions struct {
	// Stem names a language whose stems replace the words. A stem takes the
	// vector of its first word in the file, which is its most frequent.
	Stem string
}

// ReadVectors reads GloVe or word2vec text, gzipped or not. Words are
// case-folded as sentences are, and the first of equal words wins.
func ReadVectors(path string, o VectorOptions) (*Vectors, error) {
	return records.ReadFile(path, func(name string, r io.Reader) (*Vectors, error) { return ParseVectors(name, r, o) })
}

// Lookup returns the vector of a word, which the caller must not change.
func (v *Vectors) Lookup(word string) ([]float32, bool) {
	if v == nil {
		return nil, false
	}
	vector, ok := v.vectors[text.Fold(word)]
	return vector, ok
}

// ParseVectors is ReadVectors for a stream. The name is for errors.
func ParseVectors(name string, r io.Reader, o VectorOptions) (*Vectors, error) {
	stem, err := text.Stemmer(o.Stem)
	if err != nil {
		return nil, err
	}
	decoded, err := records.Decode(r)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	reader := vectorReader{vectors: map[string][]float32{}, stem: stem}
	lines := bufio.NewScanner(decoded)
	lines.Buffer(nil, maxVectorLineBytes)
	lines.Split(scanAnyLines)
	number := 0
	for lines.Scan() {
		number++
		if err := reader.read(lines.Text()); err != nil {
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
	return &Vectors{reader.vectors}, nil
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
	vectors        map[string][]float32
	stem           func(string) string
	dim            int
	seen, promised int
}

// isGap reports whether c ends a word. Published files have words that are, or
// hold, Unicode's other spaces.
func isGap(c rune) bool { return c == ' ' || c == '\t' }

func (r *vectorReader) read(line string) error {
	if strings.TrimSpace(line) == "" {
		return nil
	}
	indented := isGap(rune(line[0]))
	line = strings.TrimLeftFunc(strings.TrimRightFunc(line, unicode.IsSpace), isGap)
	if r.dim == 0 {
		fields := strings.FieldsFunc(line, isGap)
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
	if indented && r.seen > 1 {
		if fields := strings.Fields(line); len(fields) == r.dim && isNumber(fields[0]) {
			return nil // the word is itself a space
		}
	}
	end := strings.IndexFunc(line, isGap)
	if end < 0 {
		return fmt.Errorf("expected a word and %d numbers, but found no numbers", r.dim)
	}
	word := line[:end]
	if !utf8.ValidString(word) {
		word, _ = charmap.Windows1252.NewDecoder().String(word) // every byte has a meaning
	}
	word = r.stem(text.Fold(word))
	if _, repeated := r.vectors[word]; repeated {
		return nil
	}
	fields := strings.Fields(line[end:])
	if len(fields) > r.dim && !isNumber(fields[0]) {
		return nil // a phrase with spaces, which no single word can match
	}
	if len(fields) != r.dim {
		return fmt.Errorf("%.40q has %d numbers, but the first word has %d", line[:end], len(fields), r.dim)
	}
	if len(r.vectors) >= maxVectorNumbers/r.dim {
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
	r.vectors[strings.Clone(word)] = vector // or the word would keep its whole line alive
	return nil
}

func isNumber(field string) bool { return slices.ContainsFunc([]rune(field), unicode.IsDigit) }
