package annotated

import (
	"cmp"
	"encoding/csv"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/purport/purport/internal/files/records"
)

// ErrNotCoNLL says that a text has another layout than a word a line.
var ErrNotCoNLL = errors.New("not CoNLL")

const (
	sampleBytes = 64 << 10 // show a file's layout
	maxColumns  = 32
)

// row is a line of cells, and block the rows of one sentence.
type (
	row struct {
		line  int
		cells []string
	}
	block struct {
		intent string // from a comment
		rows   []row
	}
)

func (r row) cell(i int) string {
	if i < 0 || i >= len(r.cells) {
		return ""
	}
	return r.cells[i]
}

// conll is the layout of a file.
type conll struct {
	name              string
	separator         byte
	word, tag, intent int  // columns; the intent's is -1 if there is none
	bareTags          bool // slots have no B- or I-
	intentLines       bool // intents stand on lines of their own
}

// ParseCoNLL reads a word and its tag a line, with a blank line after each sentence. The
// intent is in a comment, on a line of its own or in another column. The error for a text of
// another layout is ErrNotCoNLL.
func ParseCoNLL(name, content string) ([]Example, error) {
	c, err := detectCoNLL(name, content[:min(len(content), sampleBytes)])
	if err != nil {
		return nil, err
	}
	blocks := c.blocks(content)
	for len(blocks) > 1 && isTitle(blocks[0]) {
		blocks = blocks[1:]
	}
	c.placeColumns(blocks)
	var examples []Example
	hasIntents, lacking, words := false, 0, 0
	for _, b := range blocks {
		e, intent, err := c.example(b)
		if err != nil {
			return nil, err
		}
		if hasIntents = hasIntents || intent != ""; intent == "" && lacking == 0 {
			lacking = e.Line
		}
		examples, words = append(examples, e), words+len(b.rows)
	}
	switch {
	case hasIntents && lacking > 0:
		return nil, errorAt(name, lacking, `this sentence has no intent, though others have; put "# intent = NAME" above it`)
	case words == len(examples) && words >= 10:
		return nil, errorAt(name, examples[0].Line, "each sentence has one word; leave blank lines only between sentences")
	}
	return examples, nil
}

// isTitle reports whether a block is a line of several words with no tag among them.
func isTitle(b block) bool {
	words := strings.Fields(strings.Join(b.rows[0].cells, " "))
	return len(b.rows) == 1 && b.intent == "" && len(words) > 1 && !slices.ContainsFunc(words, isTag)
}

// detectCoNLL finds the separator and the column of tags.
func detectCoNLL(name, sample string) (*conll, error) {
	fault := ErrNotCoNLL
	if strings.HasPrefix(strings.TrimLeft(sample, "[ \t\n"), `{"`) {
		return nil, fault
	}
	for _, separator := range []byte("\t ,;|") {
		c := &conll{name: name, separator: separator, tag: -1}
		blocks := c.blocks(sample)
		if separator == ' ' && len(blocks) == 1 && strings.Contains(sample, "\t") {
			continue // a table of short sentences
		}
		rows, width := wordRows(blocks)
		if c.placeTags(rows, width, len(blocks)) {
			return c, nil
		}
		if width > 1 && share(rows, func(r row) bool { return strings.ContainsAny(r.cell(1), "([{") }) < 0.2 && mixesLabels(blocks) {
			fault = errorAt(name, rows[0].line, "this looks like CoNLL, with a word a line, but no column has tags such as O, B-city and I-city; "+
				"tag the slots so. If each line is an example, %w", records.ErrWhichColumn)
		}
	}
	return nil, fault
}

func share(rows []row, fits func(row) bool) float64 {
	count := 0
	for _, r := range rows {
		if fits(r) {
			count++
		}
	}
	return float64(count) / float64(len(rows))
}

// wordRows returns the rows of several cells, and how many of the first columns hold single
// words. That is none if the rows are few, or of many widths, as sentences cut at spaces are.
func wordRows(blocks []block) (rows []row, width int) {
	count, widths := 0, map[int]int{}
	for _, b := range blocks {
		for _, r := range b.rows {
			if count++; len(r.cells) > 1 {
				rows = append(rows, r)
				widths[len(r.cells)]++
			}
		}
	}
	for usual := 2; usual <= maxColumns; usual++ {
		if alike := widths[usual-1] + widths[usual]; widths[usual] > 0 && 2*len(rows) >= count && 4*alike >= 3*len(rows) {
			width = usual
		}
	}
	for i := range width {
		if share(rows, func(r row) bool { return strings.ContainsAny(r.cell(i), " \t") }) > 0.2 {
			return rows, i
		}
	}
	return rows, width
}

// placeTags looks for the last column of tags.
func (c *conll) placeTags(rows []row, width, sentences int) bool {
	for c.tag = width - 1; c.tag >= 0 && width > 1; c.tag-- {
		tags := share(rows, func(r row) bool { return isTag(r.cell(c.tag)) })
		outside := share(rows, func(r row) bool { return r.cell(c.tag) == "O" })
		begins := share(rows, func(r row) bool { return strings.HasPrefix(r.cell(c.tag), "B-") })
		c.bareTags = tags == outside && outside < 1 && outside > 0.25 && sentences > 1
		if c.bareTags || tags > 0.5 && (outside > 0 && tags > outside || begins > 0 && sentences > 1) || outside == 1 && len(rows) > 1 {
			return true
		}
	}
	return false
}

// mixesLabels reports whether blank lines part sentences, and not groups of examples
// that have the same label.
func mixesLabels(blocks []block) bool {
	mixed := 0
	for _, b := range blocks {
		labels := map[string]bool{}
		for _, r := range b.rows {
			labels[r.cell(1)] = true
		}
		if len(labels) > 2 {
			mixed++
		}
	}
	return mixed >= 5 && 2*mixed > len(blocks)
}

func (c *conll) split(line string) (cells []string) {
	switch c.separator {
	case ' ':
		cells = splitAtGaps(line)
	case '\t':
		if cells = strings.Split(line, "\t"); len(cells) == 1 && c.tag >= 0 {
			cells = splitAtGaps(line) // a line that was added by hand
		}
		for i, cell := range cells {
			if cell = strings.TrimSpace(cell); len(cell) > 2 && cell[0] == '"' && cell[len(cell)-1] == '"' {
				cells[i] = strings.ReplaceAll(cell[1:len(cell)-1], `""`, `"`) // as a spreadsheet quotes it
			}
		}
	default:
		cells = strings.Split(line, string(c.separator))
		if strings.Contains(line, `"`) {
			reader := csv.NewReader(strings.NewReader(line))
			reader.Comma, reader.TrimLeadingSpace = rune(c.separator), true
			if quoted, err := reader.Read(); err == nil {
				cells = quoted
			}
		}
	}
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
	}
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// intentOf returns the intent that a comment names.
func intentOf(comment string) (intent string, ok bool) {
	at := strings.IndexAny(comment, "=:")
	if at < 0 || !slices.Contains([]string{"intent", "label"}, strings.ToLower(strings.Trim(comment[:at], "# \t"))) {
		return "", false
	}
	return strings.Trim(comment[at+1:], " \t,;"), true
}

var tagHeading = regexp.MustCompile(`(?i)^((ner|bio|iob|slot)[_ ]?)?(tag|label|slot|ner|bio|iob)s?$`)

// blocks cuts a text into sentences, without comments and a header.
func (c *conll) blocks(content string) []block {
	var blocks []block
	var intent string
	number, open := 0, false
	for line := range strings.Lines(content) {
		number++
		r, trimmed := row{number, c.split(line)}, strings.TrimSpace(line)
		if strings.HasPrefix(trimmed, "#") {
			if named, ok := intentOf(trimmed); ok {
				if open && blocks[len(blocks)-1].intent == "" {
					blocks[len(blocks)-1].intent = named // it stands below its sentence
				} else {
					intent, open = named, false
				}
				continue
			}
			if !isTag(r.cell(c.tag)) && (!c.bareTags || len(r.cells) != c.tag+1) || r.cell(2) == "=" {
				continue // or else the word starts with #
			}
		}
		switch {
		case len(r.cells) == 0, strings.HasPrefix(trimmed, "-DOCSTART-"), strings.HasPrefix(trimmed, "```"):
			open = false
		case blocks == nil && len(r.cells) > 1 && slices.ContainsFunc(r.cells[1:], tagHeading.MatchString) && !slices.ContainsFunc(r.cells, isTag):
		case open:
			blocks[len(blocks)-1].rows = append(blocks[len(blocks)-1].rows, r)
		default:
			blocks, intent, open = append(blocks, block{intent, []row{r}}), "", true
		}
	}
	return blocks
}

// placeColumns finds the words and the intents, among counters, parts of speech and the like.
func (c *conll) placeColumns(blocks []block) {
	alone, width := 0, 0
	for _, b := range blocks {
		if len(b.rows[0].cells) == 1 || len(b.rows[len(b.rows)-1].cells) == 1 {
			alone++
		}
		for _, r := range b.rows {
			width = min(max(width, len(r.cells)), maxColumns)
		}
	}
	c.intentLines, c.word, c.intent = 2*alone > len(blocks), -1, -1
	mostNames := 0
	for i := range width {
		switch kind, names := kindOfColumn(blocks, i); {
		case i == c.tag:
		case kind == varying && c.word < 0:
			c.word = i
		case kind == naming && names > mostNames:
			c.intent, mostNames = i, names
		}
	}
	if c.word < 0 && c.tag == 0 {
		c.word = 1
	} else if c.word < 0 {
		c.word = c.tag - 1
	}
	if c.intent == c.word {
		c.intent = -1
	}
}

type columnKind int

const (
	unused  columnKind = iota // blank, or numbering the words or the sentences
	varying                   // within most sentences
	naming                    // one value for each sentence
)

func isBlank(cell string) bool { return cell == "" || cell == "_" || cell == "-" }

// kindOfColumn also returns how many different values the sentences start with.
func kindOfColumn(blocks []block, column int) (kind columnKind, names int) {
	var filled, long, mixed, cells, numbers, numbered int
	distinct := map[string]bool{}
	for _, b := range blocks {
		first, differs, words := "", false, 0
		for _, r := range b.rows {
			if len(r.cells) == 1 {
				continue
			}
			if words++; isBlank(r.cell(column)) || isTag(r.cell(column)) && column > 0 {
				continue
			}
			if _, err := strconv.Atoi(r.cell(column)); err == nil {
				numbers++
			}
			first = cmp.Or(first, r.cell(column))
			cells, differs = cells+1, differs || r.cell(column) != first
		}
		if first == "" {
			continue
		}
		filled, distinct[first] = filled+1, true
		if strings.TrimRight(first, "0123456789") != first {
			numbered++
		}
		if words > 1 {
			long++
		}
		if differs {
			mixed++
		}
	}
	switch {
	case numbers == cells:
		return unused, 0
	case 2*mixed > long || long == 0 && column == 0:
		return varying, len(distinct)
	case 2*filled < len(blocks), filled > 1 && numbered == filled && len(distinct) == filled:
		return unused, 0
	}
	return naming, len(distinct)
}

// example reads one sentence, and returns its intent too if it has one.
func (c *conll) example(b block) (e Example, intent string, err error) {
	rows := b.rows
	if last := len(rows) - 1; c.intentLines && last > 0 && len(rows[last].cells) == 1 {
		intent, rows = rows[last].cells[0], rows[:last]
	} else if c.intentLines && last > 0 && len(rows[0].cells) == 1 {
		intent, rows = rows[0].cells[0], rows[1:]
	}
	var words []string
	var tags []tag
	for _, r := range rows {
		t, ok := parseTag(r.cell(c.tag))
		switch cell := r.cell(c.tag); {
		case cell == "" || r.cell(c.word) == "":
			return e, "", errorAt(c.name, r.line, "the line lacks a word or its tag; put the word in column %d and the tag in column %d", c.word+1, c.tag+1)
		case !ok && c.bareTags:
			t = tag{slot: cell}
		case !ok:
			return e, "", badTag(c.name, r.line, cell)
		}
		words, tags = append(words, r.cell(c.word)), append(tags, t)
		if named := norm.NFC.String(r.cell(c.intent)); !isBlank(named) && b.intent == "" && !c.intentLines {
			if intent = cmp.Or(intent, named); intent != named {
				return e, "", errorAt(c.name, r.line, "the intent changes from %.40q to %.40q; keep one, or put a blank line between the sentences", intent, named)
			}
		}
	}
	intent = cmp.Or(b.intent, intent)
	return tagged(rows[0].line, cmp.Or(intent, defaultIntent), words, tags), intent, nil
}
