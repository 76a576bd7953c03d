package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/purport/purport/bench"
	"github.com/purport/purport/encoder"
	"github.com/purport/purport/encoder/pretrained"
	"github.com/purport/purport/floating"
	"github.com/purport/purport/floating/apps"
	"github.com/purport/purport/floating/world"
	"github.com/purport/purport/internal/files/records"
	"github.com/purport/purport/internal/language/dates"
)

func newInstructCommand() *cobra.Command {
	group := groupCommand("instruct", "Turn instructions into calls of an application's methods, with no examples from it",
		newInstructRunCommand(), newInstructTrainCommand(), newInstructEvalCommand(), newInstructTeachCommand(), newInstructForgetCommand())
	group.Example = `  purport instruct run --app lighting "turn off the lights on the second floor"`
	return group
}

// instructFlags are the flags that the instruct commands share.
type instructFlags struct{ data, model, app, state, now, encoder string }

func (f *instructFlags) addData(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.data, "data", instructionsDir(bench.DataDir(), true), "`DIR` that holds APP/train.jsonl and APP/test.jsonl")
	cmd.Flags().StringVar(&f.state, "state", "", "JSON `FILE` with the state for examples that have no \"initial\"")
}

func (f *instructFlags) addApp(cmd *cobra.Command) {
	var names []string
	for _, app := range apps.All() {
		names = append(names, app.Name)
	}
	cmd.Flags().StringVar(&f.app, "app", "", "a JSON or YAML description, or the `NAME` of an application: "+strings.Join(names, ", "))
}

func (f *instructFlags) addNow(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.now, "now", "", "`TIME` against which to resolve dates, as in RFC 3339 (default: the clock)")
}

func (f *instructFlags) addModel(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&f.model, "model", "m", "", "`MODEL` from 'instruct train' (default: the built-in one)")
	cmd.Flags().StringVar(&f.encoder, "encoder", "", "match words by meaning, with minilm or another `NAME` that 'embed' takes")
	f.addNow(cmd)
}

// loadModel returns the model with its encoder, and a function that releases them.
func (f *instructFlags) loadModel(c *call, threads int) (model *floating.Model, release func(), err error) {
	if model = floating.Default(); f.model != "" {
		model, err = floating.Load(f.model)
	}
	if err != nil || f.encoder == "" {
		return model, func() {}, err
	}
	progress, end := c.downloadProgress()
	defer end()
	embedder, err := pretrained.Open(c.Context(), f.encoder, encoder.Options{Threads: threads, Progress: progress})
	if err != nil {
		return nil, nil, err
	}
	return model.WithEncoder(embedder), embedder.Close, nil
}

// parseNow returns zero, which means the clock, if there is no --now.
func (f *instructFlags) parseNow() (time.Time, error) {
	now, err := dates.ParseNow(f.now)
	if err != nil && f.now != "" {
		return now, usagef("--now: %w", err)
	}
	return now, nil
}

// openApp takes the name of a built-in application, or else the path of a description.
func openApp(nameOrPath string) (*world.Application, error) {
	app, err := apps.Named(nameOrPath)
	if err == nil {
		return app, nil
	}
	if _, statErr := os.Stat(nameOrPath); statErr != nil && filepath.Ext(nameOrPath) == "" {
		return nil, usagef("--app: %w, or give the path of a description", err)
	}
	return world.ReadApplication(nameOrPath)
}

// readState returns a file's state, with its JSON. The path - is standard input.
func readState(c *call, app *world.Application, path string) (state world.State, encoded []byte, err error) {
	var text string
	if path == "-" {
		path = "standard input"
		text, err = records.ReadText(path, c.InOrStdin())
	} else {
		text, err = records.ReadFile(path, records.ReadText)
	}
	if err != nil {
		return state, nil, err
	}
	if state, err = app.DecodeState([]byte(text)); err != nil {
		return state, nil, fmt.Errorf("%s: %w", path, err)
	}
	return state, []byte(text), nil
}

// examples reads the files given, or else the applications' train or test files.
func (f *instructFlags) examples(c *call, applications []*world.Application, split string, files []string) (all []floating.Example, err error) {
	if f.app == "" && (len(files) > 0 || f.state != "") {
		return nil, usagef("say with --app which application the files are for")
	}
	now, err := f.parseNow()
	var state world.State
	if err == nil && f.state != "" {
		state, _, err = readState(c, applications[0], f.state)
	}
	if err != nil {
		return nil, err
	}
	for _, app := range applications {
		paths := files
		if len(files) == 0 {
			paths = []string{filepath.Join(instructionsDir(f.data, false), app.Name, split+".jsonl")}
		}
		for _, path := range paths {
			examples, err := floating.ReadExamplesOn(path, app, state)
			if _, unknown := apps.Named(app.Name); err != nil && len(files) == 0 && unknown == nil {
				return nil, adviseFetch(err)
			} else if err != nil {
				return nil, err
			}
			all = append(all, examples...)
		}
	}
	for i, e := range all {
		if e.Now.IsZero() {
			all[i].Now = now
		}
	}
	return all, nil
}

// instructionsDir returns the folder of instructions within dir, or dir if
// there is none and none is expected.
func instructionsDir(dir string, expected bool) string {
	inner := filepath.Join(dir, "instructions")
	if _, err := os.Stat(inner); err == nil || expected {
		return inner
	}
	return dir
}

func adviseFetch(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%w; check --data, or run 'purport data fetch instructions'", err)
	}
	return err
}
