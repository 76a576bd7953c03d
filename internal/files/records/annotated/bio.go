package annotated

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/purport/purport/internal/files/records"
)

// defaultIntent names the tool where a file has slots but no intents.
const defaultIntent = "extract"

// tag is a word's place in a slot, in IOB1, IOB2, IOBES or BILOU. Outside, it is zero.
type tag struct {
	slot         string
	begins, ends bool
}

func parseTag(cell string) (t tag, ok bool) {
	if len(cell) < 3 || cell[1] != '-' {
		return t, cell == "O" || cell == "o"
	}
	place := rune(cell[0])
	return tag{cell[2:], strings.ContainsRune("BSU", place), strings.ContainsRune("ELSU", place)}, strings.ContainsRune("BIMELSU", place)
}

func isTag(cell string) bool { _, ok := parseTag(cell); return ok }

func badTag(name string, line int, cell string) error {
	return errorAt(name, line, "%.40q is no tag; write O, or B- or I- and the slot's name", cell)
}

// tagged returns the example that words and their tags stand for.
func tagged(line int, intent string, words []string, tags []tag) Example {
	var slots []slot
	for start, end := 0, 1; start < len(tags); start, end = end, end+1 {
		for end < len(tags) && tags[end].slot == tags[start].slot && !tags[end].begins && !tags[end-1].ends {
			end++
		}
		if tags[start].slot != "" {
			slots = append(slots, slot{tags[start].slot, encode(strings.Join(words[start:end], " "))})
		}
	}
	return Example{strings.Join(words, " "), formOf(intent, slots), line}
}

// FindBIO returns the path of seq.in, given that of its folder, or its own if seq.out
// lies beside it.
func FindBIO(path string) (words string, ok bool) {
	exists := func(path string) bool { _, err := os.Stat(path); return err == nil }
	if filepath.Base(path) == "seq.in" && exists(filepath.Join(filepath.Dir(path), "seq.out")) {
		return path, true
	}
	words = filepath.Join(path, "seq.in")
	return words, path != "" && exists(words)
}

// ReadBIO reads seq.in, and beside it seq.out and, if it is there, label. Each has a
// line for each sentence: its words, their tags, and its intent.
func ReadBIO(wordsPath string) ([]Example, error) {
	dir := filepath.Dir(wordsPath)
	paths := []string{wordsPath, filepath.Join(dir, "seq.out"), filepath.Join(dir, "label")}
	var files [][]numberedLine
	for i, path := range paths {
		lines, err := records.ReadFile(path, records.Lines)
		switch {
		case errors.Is(err, fs.ErrNotExist) && i == 2:
			files = append(files, slices.Repeat([]numberedLine{{text: defaultIntent}}, len(files[0])))
			continue
		case errors.Is(err, fs.ErrNotExist) && i == 1:
			return nil, fmt.Errorf("%w; it should have a tag for each word of seq.in", err)
		case err != nil:
			return nil, err
		}
		files = append(files, filledLines(lines))
		if err := checkPaired(wordsPath, files[0], path, files[i]); err != nil {
			return nil, err
		}
	}
	examples := make([]Example, len(files[0]))
	for i, sentence := range files[0] {
		words, cells := strings.Fields(sentence.text), strings.Fields(files[1][i].text)
		if len(words) != len(cells) {
			words = splitAtGaps(sentence.text) // a word may hold a no-break space
		}
		if len(words) != len(cells) {
			return nil, errorAt(paths[1], files[1][i].number, "the line has %d tags, but line %d of seq.in has %d words; give each word one tag",
				len(cells), sentence.number, len(words))
		}
		tags := make([]tag, len(cells))
		for j, cell := range cells {
			var ok bool
			if tags[j], ok = parseTag(cell); !ok {
				return nil, badTag(paths[1], files[1][i].number, cell)
			}
		}
		examples[i] = tagged(sentence.number, files[2][i].text, words, tags)
	}
	return examples, nil
}

func splitAtGaps(line string) []string {
	return strings.FieldsFunc(line, func(c rune) bool { return c == ' ' || c == '\t' })
}

type numberedLine struct {
	number int
	text   string
}

func filledLines(lines []string) (filled []numberedLine) {
	for i, line := range lines {
		if line != "" {
			filled = append(filled, numberedLine{i + 1, line})
		}
	}
	return filled
}

// checkPaired reports files of unequal length, at the first line that only one has.
func checkPaired(wordsPath string, sentences []numberedLine, path string, lines []numberedLine) error {
	if len(lines) == len(sentences) {
		return nil
	}
	i := 0
	for i < min(len(lines), len(sentences)) && lines[i].number == sentences[i].number {
		i++
	}
	line := 1
	if i > 0 {
		line = lines[i-1].number + 1
	}
	return errorAt(path, line, "the file has %d lines of text but %s has %d; they must match line for line", len(lines), wordsPath, len(sentences))
}
