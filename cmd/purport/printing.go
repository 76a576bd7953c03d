package main

import (
	"strings"
	"unicode"
)

// printable replaces the control characters that would command a terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// tableRow joins cells by tabs. One that a spreadsheet would run as a formula gets a
// space before it, which purport's own readers trim.
func tableRow(cells ...string) string {
	safe := make([]string, len(cells))
	for i, cell := range cells {
		if strings.IndexAny(strings.TrimLeft(cell, `"`), "=+-@") == 0 {
			cell = " " + cell
		}
		safe[i] = strings.ReplaceAll(strings.ReplaceAll(cell, "\t", " "), "\n", " ")
	}
	return strings.Join(safe, "\t")
}
