// Package records reads rows of text from files as people save them: TSV, CSV or
// JSON Lines in any common encoding, or .xlsx, with or without a header.
package records

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// Row is the cells of one record, and the line on which it starts.
type Row struct {
	Line  int
	Cells []string

	lists map[int]string // by place, the JSON of cells that were lists
}

// File is the content of a file whose layout is not yet known.
type File struct {
	// Text is as ReadText returns it. It is empty for a workbook.
	Text string

	name  string
	table *table // nil until the text is cut into cells
}

// Load reads a text or a workbook. The name is for errors.
func Load(name string, r io.Reader) (*File, error) {
	if err := checkFile(name, r); err != nil {
		return nil, err
	}
	buffered := bufio.NewReader(r)
	if start, _ := buffered.Peek(len(zipMark)); string(start) == zipMark { // an error shows again at the next read
		t, err := readWorkbook(name, buffered)
		return &File{name: name, table: t}, err
	}
	content, err := ReadText(name, buffered)
	return &File{Text: content, name: name}, err
}

// Rows returns the rows, each with one cell for each column asked for.
func (f *File) Rows(columns []Column) ([]Row, error) {
	if err := f.split(); err != nil {
		return nil, err
	}
	rows, err := f.table.pick(columns)
	if err != nil && f.table.sheet != "" {
		err = fmt.Errorf("%w (only the first sheet, %.40q, is read)", err, f.table.sheet)
	}
	return rows, err
}

// HasKey reports whether the file is sound JSON, with this key in some object.
func (f *File) HasKey(key string) bool {
	return isJSON(blankRemarks(f.Text)) && f.split() == nil &&
		slices.ContainsFunc(f.table.keys, func(k string) bool { return strings.EqualFold(k, key) })
}

func (f *File) split() (err error) {
	if f.table != nil {
		return nil
	}
	t := &table{name: f.name}
	if content := blankRemarks(f.Text); isJSON(content) {
		err = t.splitJSON(content)
	} else {
		err = t.split(content)
	}
	if err == nil {
		f.table = t
	}
	return err
}

// Read is Load and then Rows.
func Read(name string, r io.Reader, columns []Column) ([]Row, error) {
	file, err := Load(name, r)
	if err != nil {
		return nil, err
	}
	return file.Rows(columns)
}

// blankRemarks empties the comment lines at the top of a file, and a Markdown
// fence around it. Line numbers stay as they were.
func blankRemarks(content string) string {
	top, lines := 0, 0
	for line := range strings.Lines(content) {
		isRemark := strings.HasPrefix(line, "# ") || strings.HasPrefix(line, "// ") || strings.HasPrefix(line, "```")
		if strings.TrimSpace(line) != "" && (!isRemark || strings.Contains(line, "\t")) {
			break
		}
		top, lines = top+len(line), lines+1
	}
	if top == 0 {
		return content
	}
	rest := strings.TrimSuffix(strings.TrimRight(content[top:], " \n"), "\n```")
	return strings.Repeat("\n", lines) + rest
}

// Lines returns every line of a file that has one field, trimmed.
func Lines(name string, r io.Reader) ([]string, error) {
	content, err := ReadText(name, r)
	if err != nil {
		return nil, err
	}
	if err := checkLines(name, content); err != nil {
		return nil, err
	}
	lines := strings.Split(strings.TrimSuffix(content, "\n"), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return lines, nil
}

// table is a file cut into cells. Rows with no text are left out.
type table struct {
	name      string
	separator rune     // 0 for JSON, or gridLine
	keys      []string // the keys of JSON objects, which serve as a header
	rows      []Row
	sheet     string // its name, if it is one of several in a workbook
}

func (t *table) errorf(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", t.name, line, fmt.Sprintf(format, args...))
}

func checkLines(name, content string) error {
	number := 0
	for line := range strings.Lines(content) {
		if number++; len(line) > MaxLineBytes {
			return fmt.Errorf("%s:%d: the line is longer than %d KiB, which is the limit; give each record its own line",
				name, number, MaxLineBytes>>10)
		}
	}
	return nil
}

func (t *table) split(content string) error {
	if err := checkLines(t.name, content); err != nil {
		return err
	}
	// Excel's own hint, "sep=;", stands alone on the first line.
	if first, _, _ := strings.Cut(content, "\n"); len(first) == 5 && strings.HasPrefix(first, "sep=") {
		content = content[len(first):]
	}
	t.separator = detectSeparator(content)
	if t.separator != '\t' {
		return t.splitCSV(content)
	}
	t.splitTSV(content)
	return nil
}

func (t *table) splitTSV(content string) {
	var cells []string
	for line, start := 1, 1; content != ""; {
		cell, length := quotedCell(content)
		if length > 0 {
			line += strings.Count(cell, "\n")
		} else {
			if length = strings.IndexAny(content, "\t\n"); length < 0 {
				length = len(content)
			}
			cell = content[:length]
		}
		cells = append(cells, cell)
		if length >= len(content)-1 || content[length] == '\n' {
			t.add(Row{Line: start, Cells: cells})
			cells, line, start = nil, line+1, line+1
		}
		content = content[min(length+1, len(content)):]
	}
}

// add trims a row's cells, and keeps it if any text remains.
func (t *table) add(row Row) {
	for i, cell := range row.Cells {
		row.Cells[i] = strings.TrimSpace(cell)
	}
	if slices.ContainsFunc(row.Cells, isFilled) {
		t.rows = append(t.rows, row)
	}
}

func isFilled(cell string) bool { return cell != "" }

// quotedCell returns the text and length of the tab-separated cell that content
// starts with, if a spreadsheet has quoted it. Any other quotation marks are a
// cell's own, and the length is 0.
func quotedCell(content string) (cell string, length int) {
	inner, quoted := strings.CutPrefix(strings.TrimLeft(content, " "), `"`)
	if !quoted {
		return "", 0
	}
	for end := 0; end < min(len(inner), MaxLineBytes); end++ {
		if inner[end] != '"' {
			continue
		}
		if strings.HasPrefix(inner[end:], `""`) {
			end++
			continue
		}
		cell, rest := inner[:end], strings.TrimLeft(inner[end+1:], " ")
		spansRecords := strings.Contains(cell, "\t") && strings.Contains(cell, "\n")
		if spansRecords || rest != "" && rest[0] != '\t' && rest[0] != '\n' {
			break
		}
		return strings.ReplaceAll(cell, `""`, `"`), len(content) - len(rest)
	}
	return "", 0
}

func newCSVReader(content string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(content))
	reader.Comma, reader.FieldsPerRecord = separator, -1
	reader.LazyQuotes, reader.TrimLeadingSpace = true, true
	return reader
}

func (t *table) splitCSV(content string) error {
	reader := newCSVReader(content, t.separator)
	for start := int64(0); ; start = reader.InputOffset() {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return fmt.Errorf("%s: %w", t.name, err)
		}
		line, _ := reader.FieldPos(0)
		// Stray quotation marks are tolerated within a line, but must not swallow the next.
		if record := strings.TrimSpace(content[start:reader.InputOffset()]); strings.Contains(record, "\n") {
			strict := newCSVReader(record, t.separator)
			strict.LazyQuotes = false
			if _, err := strict.Read(); err != nil {
				return t.errorf(line, `a quoted cell is not closed; end it with " and double each " inside it`)
			}
		}
		t.add(Row{Line: line, Cells: cells})
	}
}

// detectSeparator returns the character that cuts most of the first lines into
// the same number of cells. Tabs win if a fair share of lines have one, since
// text seldom does by chance.
func detectSeparator(content string) rune {
	const sampleLines = 200
	lines, tabbed, size := 0, 0, 0
	for line := range strings.Lines(content) {
		size += len(line)
		if line = strings.TrimSpace(line); line != "" {
			lines++
		}
		if strings.Contains(line, "\t") {
			tabbed++
		}
		if lines == sampleLines {
			break
		}
	}
	best, bestCount := '\t', lines/3
	if tabbed > bestCount {
		return best
	}
	for _, separator := range ";|," {
		widths := map[int]int{}
		for reader := newCSVReader(content[:size], separator); ; {
			cells, err := reader.Read()
			if err != nil {
				break
			}
			if len(cells) < 2 || cutsBrackets(cells) {
				continue
			}
			if widths[len(cells)]++; widths[len(cells)] > bestCount {
				best, bestCount = separator, widths[len(cells)]
			}
		}
	}
	return best
}

// cutsBrackets reports whether a separator was really part of a form.
func cutsBrackets(cells []string) bool {
	unbalanced := 0
	for _, cell := range cells {
		if strings.Count(cell, "(") != strings.Count(cell, ")") {
			unbalanced++
		}
	}
	return unbalanced > 1
}
