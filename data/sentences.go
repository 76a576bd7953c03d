package data

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/purport/purport/internal/files/records"
)

// ReadSentences reads a file with one sentence a line. Blank lines are skipped.
func ReadSentences(path string) ([]string, error) {
	return records.ReadFile(path, func(name string, r io.Reader) ([]string, error) {
		lines, err := records.Lines(name, r)
		if lines = slices.DeleteFunc(lines, func(line string) bool { return strings.TrimSpace(line) == "" }); err == nil && len(lines) == 0 {
			return nil, fmt.Errorf("%s has no sentences; write one on each line", name)
		}
		return lines, err
	})
}
