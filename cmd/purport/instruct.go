package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/purport/purport/bench"
	"github.com/purport/purport/floating"
	"github.com/purport/purport/floating/apps"
	"github.com/purport/purport/floating/world"
)

func newInstructCommand() *cobra.Command {
	group := groupCommand("instruct", "Turn instructions into calls of an application's methods, with no examples from it",
		newInstructRunCommand(), newInstructTrainCommand(), newInstructEvalCommand())
	group.Example = `  purport instruct run --app lighting "turn off the lights on the second floor"`
	return group
}

// instructFlags are the flags that the instruct commands share.
type instructFlags struct{ data, model, app string }

func (f *instructFlags) addData(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.data, "data", instructionsDir(bench.DataDir(), true), "`DIR` that holds APP/train.jsonl and APP/test.jsonl")
}

func (f *instructFlags) addModelAndApp(cmd *cobra.Command) {
	var names []string
	for _, app := range apps.All() {
		names = append(names, app.Name)
	}
	cmd.Flags().StringVarP(&f.model, "model", "m", "", "`MODEL` from 'instruct train' (default: the built-in one)")
	cmd.Flags().StringVar(&f.app, "app", "", "`NAME` of the application: "+strings.Join(names, ", "))
}

func (f *instructFlags) loadModel() (*floating.Model, error) {
	if f.model == "" {
		return floating.Default(), nil
	}
	return floating.Load(f.model)
}

// examples reads the applications' train or test files.
func (f *instructFlags) examples(applications []*world.Application, split string) (all []floating.Example, err error) {
	for _, app := range applications {
		examples, err := floating.ReadExamples(filepath.Join(instructionsDir(f.data, false), app.Name, split+".jsonl"), app)
		if err != nil {
			return nil, adviseFetch(err)
		}
		all = append(all, examples...)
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

// namedApps returns the applications that a flag names.
func namedApps(flag string, names ...string) ([]*world.Application, error) {
	var named []*world.Application
	for _, name := range names {
		app, err := apps.Named(name)
		if err != nil {
			return nil, usagef("--%s: %w", flag, err)
		}
		named = append(named, app)
	}
	return named, nil
}
