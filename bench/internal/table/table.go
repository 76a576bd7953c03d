// Package table writes Markdown tables whose columns also line up as plain
// text, so that one report serves both a terminal and the docs.
package table

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/rivo/uniseg"
)

// Table is a header and rows of text.
type Table struct{ rows [][]string }

// New returns a table with the given column titles.
func New(titles ...string) *Table { return &Table{[][]string{titles}} }

// Add appends a row, printing each cell as [fmt.Sprint] does. Missing cells
// are empty. It panics if there are more cells than columns.
func (t *Table) Add(cells ...any) {
	row := make([]string, len(t.rows[0]))
	for i, cell := range cells {
		row[i] = fmt.Sprint(cell)
	}
	t.rows = append(t.rows, row)
}

// Under returns the table as a paragraph below a title, or nothing if it has no rows.
func (t *Table) Under(title string) string {
	if len(t.rows) == 1 {
		return ""
	}
	return title + "\n\n" + t.String() + "\n"
}

// String returns the table, each line ended. Columns of figures align right.
func (t *Table) String() string {
	escaper := strings.NewReplacer(`\`, `\\`, "|", `\|`, "<", `\<`, "\n", " ", "\r", "", "\t", " ")
	figure := regexp.MustCompile(`^([-+−<≥≤] ?)?([0-9]|$)`)
	lines := make([]string, len(t.rows)+1)
	for column := range t.rows[0] {
		width, right := 3, true
		cells := make([]string, len(t.rows))
		for i, row := range t.rows {
			cells[i] = escaper.Replace(row[column])
			width = max(width, uniseg.StringWidth(cells[i]))
			right = right && (i == 0 || figure.MatchString(row[column]))
		}
		rule := strings.Repeat("-", width)
		if right {
			rule = rule[1:] + ":"
		}
		for i, cell := range append([]string{cells[0], rule}, cells[1:]...) {
			if padding := strings.Repeat(" ", width-uniseg.StringWidth(cell)); right {
				cell = padding + cell
			} else {
				cell += padding
			}
			lines[i] += "| " + cell + " "
		}
	}
	return strings.Join(lines, "|\n") + "|\n"
}
