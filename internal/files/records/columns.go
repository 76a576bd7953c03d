package records

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/purport/purport/internal/language/text"
)

// Column describes a column that a reader wants. With no header and no choice,
// columns are taken in the order given.
type Column struct {
	// Names are the headings that mean it, in lower case; the first names it in errors.
	Names []string
	// Hints are weaker signs of it: words of a heading such as "en_query".
	Hints []string
	// Fallbacks are headings that mean it only where no other does, the likeliest first.
	Fallbacks []string
	// Choice is the user's own pick: a heading, or a number from 1.
	Choice string
	// Choosable says that the user has a way to give a Choice.
	Choosable bool
	// Looks, if not nil, recognises a typical cell, for files with no header.
	Looks func(cell string) bool
	// Optional columns may be absent or blank. They come last.
	Optional bool
	// ByName columns are optional, and found only under their first name, never by their
	// place. They come after all others.
	ByName bool
	// KeepsList, if not nil, recognises a JSON list of strings that is to stay JSON.
	// Others are taken for tokens, and joined by spaces.
	KeepsList func(list string) bool
}

// Errors that a caller with its own way to choose columns can add advice to.
var (
	ErrOneColumn   = errors.New("no other line has one either")
	ErrWhichColumn = errors.New("choose the column by name or number")
)

const (
	titleRows  = 20   // may stand above a header
	sampleRows = 1000 // show what the columns of a file with no header hold
)

// orChoose adds the other remedy, if there is one, to an error about which
// column is which.
func (c Column) orChoose(err error) error {
	if c.Choosable {
		return fmt.Errorf("%w, or %w", err, ErrWhichColumn)
	}
	return err
}

// pick reduces the rows to the wanted columns.
func (t *table) pick(columns []Column) ([]Row, error) {
	placed := slices.DeleteFunc(slices.Clone(columns), func(c Column) bool { return c.ByName })
	header, rows := t.findHeader(placed)
	if len(rows) == 0 {
		return nil, fmt.Errorf("%s: the file has no rows of data", t.name)
	}
	places, width, err := t.place(placed, header, rows)
	if err != nil {
		return nil, err
	}
	for _, column := range columns[len(placed):] {
		place := slices.IndexFunc(header, func(cell string) bool { return strings.EqualFold(strings.TrimSpace(cell), column.Names[0]) })
		if slices.Contains(places, place) {
			place = -1 // the user chose it for another purpose
		}
		places = append(places, place)
	}
	picked := make([]Row, 0, len(rows))
	for _, row := range rows {
		if t.separator != 0 && slices.Equal(row.Cells, header) {
			continue // files were joined, each with its header
		}
		if len(row.Cells) > width && slices.ContainsFunc(row.Cells[width:], isFilled) {
			return nil, t.surplus(row, width)
		}
		cells := make([]string, len(columns))
		for i, place := range places {
			if place >= 0 && place < len(row.Cells) {
				cells[i] = row.Cells[place]
			}
			if list, ok := row.lists[place]; ok && columns[i].KeepsList != nil && columns[i].KeepsList(list) {
				cells[i] = list
			}
			if cells[i] == "" && !columns[i].Optional && !columns[i].ByName {
				return nil, t.missing(row, columns, i)
			}
		}
		picked = append(picked, Row{Line: row.Line, Cells: cells})
	}
	return picked, nil
}

func (t *table) surplus(row Row, width int) error {
	if t.separator == gridLine {
		return t.errorf(row.Line, "the row has more than %d cells; clear the others, or give their column a heading", width)
	}
	return t.errorf(row.Line, "the line has more than %d cells; remove the extra %s, or quote the cell that holds it", width, t.separatorName())
}

func (t *table) missing(row Row, columns []Column, i int) error {
	if len(row.Cells) == 1 && t.separator != 0 && t.separator != gridLine {
		err := t.errorf(row.Line, "the line has no %s; put one between the %s and the %s",
			t.separatorName(), columns[0].Names[0], columns[1].Names[0])
		if len(t.rows) > 1 && !slices.ContainsFunc(t.rows, func(r Row) bool { return len(r.Cells) > 1 }) {
			return fmt.Errorf("%w; %w", err, ErrOneColumn)
		}
		return err
	}
	return t.errorf(row.Line, "the %s is blank; fill it in or remove the line", columns[i].Names[0])
}

func (t *table) separatorName() string {
	if t.separator == '\t' {
		return "TAB"
	}
	return strconv.Quote(string(t.separator))
}

// findHeader returns the header, or nil, and the rows below it.
func (t *table) findHeader(columns []Column) (header []string, rows []Row) {
	if t.separator == 0 {
		return t.keys, t.rows
	}
	for i, row := range t.rows[:min(len(t.rows), titleRows)] {
		if isHeader(row.Cells, columns) {
			return row.Cells, t.rows[i+1:]
		}
		if len(filled(row.Cells)) > 1 && i+1 < len(t.rows) && !t.titlesContinue(i, columns) {
			break
		}
	}
	return nil, t.rows
}

// titlesContinue reports whether row i, which has several cells, is still part
// of a title ("Exported, 1 May"): a header follows, and no row between them
// could be a form.
func (t *table) titlesContinue(i int, columns []Column) bool {
	if i >= 3 || strings.ContainsAny(strings.Join(t.rows[i].Cells[1:], ""), "([") {
		return false
	}
	return slices.ContainsFunc(t.rows[i+1:min(len(t.rows), i+4)], func(row Row) bool { return isHeader(row.Cells, columns) })
}

func filled(cells []string) []int {
	var places []int
	for i, cell := range cells {
		if cell != "" {
			places = append(places, i)
		}
	}
	return places
}

func isHeader(cells []string, columns []Column) bool {
	return len(filled(cells)) > 1 && !slices.ContainsFunc(columns, func(c Column) bool { return !c.Optional && len(c.find(cells)) == 0 })
}

// find returns the headings that fit a column best.
func (c Column) find(header []string) []int {
	_, notNumber := strconv.Atoi(c.Choice)
	var best []int
	bestFit := 1
	for i, cell := range header {
		words, fit := headingWords(cell), 0
		switch heading := strings.Join(words, " "); {
		case c.Choice != "" && notNumber != nil:
			if heading == strings.Join(headingWords(c.Choice), " ") {
				fit = 1
			}
		case heading == c.Names[0]:
			fit = 4
		case slices.Contains(c.Names, heading):
			fit = 3
		case slices.Contains(c.Hints, heading):
			fit = 2
		case len(words) <= 3 && !strings.ContainsAny(cell, "[:") && c.isHinted(words, cell):
			fit = 1
		}
		if fit > bestFit {
			best, bestFit = nil, fit
		}
		if fit == bestFit {
			best = append(best, i)
		}
	}
	if c.Choice != "" && notNumber != nil {
		return best
	}
	for _, fallback := range c.Fallbacks {
		if len(best) > 0 {
			break
		}
		for i, cell := range header {
			if strings.Join(headingWords(cell), " ") == fallback {
				best = append(best, i)
			}
		}
	}
	return best
}

// isHinted reports whether a heading of several words ends like the column's
// name, or is that name with a remark: "en_query", "Form (Prolog)".
func (c Column) isHinted(words []string, cell string) bool {
	if name, _, remark := strings.Cut(cell, " ("); remark {
		return slices.Contains(c.Names, strings.Join(headingWords(name), " "))
	}
	if len(words) == 0 || strings.Contains(cell, "(") {
		return false
	}
	last := words[len(words)-1]
	return slices.ContainsFunc(slices.Concat(c.Names, c.Hints), func(name string) bool { return last == name || last == name+"s" })
}

// headingWords splits "Logical form", "logical_form" and "LogicalForm" alike.
func headingWords(heading string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range heading {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
		previous = r
	}
	if strings.ContainsAny(heading, "([") && !strings.Contains(heading, " (") {
		return []string{heading} // text(form) is a form
	}
	return strings.FieldsFunc(text.Fold(spaced.String()), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// place returns where each column lies, or -1, and how many cells a row may have.
func (t *table) place(columns []Column, header []string, rows []Row) (places []int, width int, err error) {
	used := usualPlaces(rows)
	width = len(header)
	if header == nil {
		width = max(len(columns), used[len(used)-1]+1)
		if used[0] > 0 {
			width = max(width, used[0]+len(columns))
		}
		if places := placeByLooks(columns, rows, used); places != nil {
			return places, width, nil
		}
	}
	places = make([]int, len(columns))
	for i, column := range columns {
		number, notNumber := strconv.Atoi(column.Choice)
		switch {
		case notNumber == nil && (number < 1 || number > width):
			return nil, 0, fmt.Errorf("%s: there is no column %d for the %s; choose from 1 to %d", t.name, number, column.Names[0], width)
		case notNumber == nil:
			places[i] = number - 1
		case header != nil || column.Choice != "":
			if places[i], err = t.placeByName(column, header); err != nil {
				return nil, 0, err
			}
		case len(used) > len(columns):
			return nil, 0, column.orChoose(t.errorf(rows[0].Line, "%d columns, and no header says which is the %s; name it %q in a header",
				len(used), column.Names[0], column.Names[0]))
		case len(used) < 2:
			places[i] = i
		case i < len(used):
			places[i] = used[i]
		default:
			places[i] = used[len(used)-1] + 1 + i - len(used)
		}
	}
	if len(places) == 1 {
		return places, width, nil
	}
	if places[0] == places[1] && columns[0].Choice == "" && header == nil {
		places[0] = used[0] + used[1] - places[1]
	} else if places[0] == places[1] && columns[1].Choice == "" && header == nil {
		places[1] = used[0] + used[1] - places[0]
	}
	if places[0] == places[1] {
		return nil, 0, fmt.Errorf("%s: column %d cannot be both the %s and the %s", t.name, places[0]+1, columns[0].Names[0], columns[1].Names[0])
	}
	return places, width, nil
}

// placeByLooks returns, for each column, the only place whose cells mostly look
// like it, or its usual place if the rivals are further on. If any is in doubt or
// was chosen by the user, it returns nil.
func placeByLooks(columns []Column, rows []Row, used []int) []int {
	rows = rows[:min(len(rows), sampleRows)]
	var places []int
	for i, column := range columns {
		if column.Looks == nil || column.Choice != "" {
			return nil
		}
		fitting := slices.DeleteFunc(slices.Clone(used), func(place int) bool {
			count := 0
			for _, row := range rows {
				if place < len(row.Cells) && column.Looks(row.Cells[place]) {
					count++
				}
			}
			return 2*count <= len(rows)
		})
		switch {
		case len(fitting) == 1:
			places = append(places, fitting[0])
		case len(fitting) > 1 && fitting[0] == i && !slices.Contains(fitting, i+1):
			places = append(places, i)
		default:
			return nil
		}
	}
	return places
}

func (t *table) placeByName(column Column, header []string) (int, error) {
	found, name := column.find(header), column.Names[0]
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return 0, column.orChoose(fmt.Errorf("%s: both %q and %q could be the %s; rename one to %q",
			t.name, header[found[0]], header[found[1]], name, name))
	case column.Optional:
		return -1, nil
	case column.Choice != "":
		if header == nil {
			header = t.rows[0].Cells
		}
		return 0, fmt.Errorf("%s: found no header with %q and the other column; the file starts with %.40q", t.name, column.Choice, header)
	}
	return 0, column.orChoose(fmt.Errorf("%s: none of %.40q is the %s; name it %q", t.name, header, name, name))
}

// usualPlaces returns the columns that hold text in more than half of the rows
// that have several cells, or just the first.
func usualPlaces(rows []Row) []int {
	var counts, places []int
	several := 0
	for _, row := range rows[:min(len(rows), sampleRows)] {
		if len(row.Cells) > 1 {
			several++
		}
		for _, place := range filled(row.Cells) {
			for len(counts) <= place {
				counts = append(counts, 0)
			}
			counts[place]++
		}
	}
	for place, count := range counts {
		if 2*count > several {
			places = append(places, place)
		}
	}
	if len(places) < 2 {
		return []int{0, 1}
	}
	return places
}
