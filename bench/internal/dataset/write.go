package dataset

import (
	"bytes"
	"encoding/json"
	"os"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/dates"
)

// WriteLines saves examples as JSON Lines, which purport and the peers both read.
func WriteLines(path string, examples []data.Example) error {
	var lines bytes.Buffer
	for _, e := range examples {
		line := map[string]any{"sentence": e.Sentence, "form": e.Form}
		if e.Turn != nil {
			line["now"] = dates.FormatNow(e.Turn.Now)
			if e.Turn.Pending != nil {
				line["pending"], line["asked"] = e.Turn.Pending, e.Turn.Asked
			}
		}
		if err := json.NewEncoder(&lines).Encode(line); err != nil {
			return err
		}
	}
	return os.WriteFile(path, lines.Bytes(), 0o600)
}
