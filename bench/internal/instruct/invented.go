package instruct

import (
	"context"
	"embed"
	"os"
	"path/filepath"
	"time"

	"github.com/purport/purport/floating"
	"github.com/purport/purport/floating/world"
)

// invented holds two model-labelled sets of applications, a folder for each. The
// parser was developed on one. The other was written without sight of it.
//
//go:embed development blind
var invented embed.FS

// inventedNow is the Wednesday on which their instructions are given.
var inventedNow = time.Date(2027, time.March, 10, 9, 30, 0, 0, time.UTC)

// readInvented returns the examples of a set, by application.
func readInvented(set string) ([][]floating.Example, error) {
	dir, err := os.MkdirTemp("", "purport-instruct")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if err := os.CopyFS(dir, invented); err != nil {
		return nil, err
	}
	descriptions, err := filepath.Glob(filepath.Join(dir, set, "*", "app.*"))
	all := make([][]floating.Example, len(descriptions))
	for i := 0; i < len(all) && err == nil; i++ {
		all[i], err = readApplication(descriptions[i])
	}
	return all, err
}

func readApplication(description string) ([]floating.Example, error) {
	app, err := world.ReadApplication(description)
	if err != nil {
		return nil, err
	}
	text, err := os.ReadFile(filepath.Join(filepath.Dir(description), "state.json"))
	if err != nil {
		return nil, err
	}
	state, err := app.DecodeState(text)
	if err != nil {
		return nil, err
	}
	examples, err := floating.ReadExamplesOn(filepath.Join(filepath.Dir(description), "instructions.jsonl"), app, state)
	for i := range examples {
		examples[i].Now = inventedNow
	}
	return examples, err
}

func actOnInvented(ctx context.Context, readers []reader) (rows []acting, err error) {
	for _, set := range [...]string{"development", "blind"} {
		byApp, err := readInvented(set)
		if err != nil {
			return nil, err
		}
		for _, r := range readers {
			model, scores := r.with(floating.Default()), make([]floating.Score, len(byApp))
			for app, examples := range byApp {
				if scores[app], err = model.Evaluate(ctx, examples); err != nil {
					return nil, err
				}
			}
			rows = append(rows, newActing(Setting{set, "built-in", r.name}, scores))
		}
	}
	return rows, nil
}
