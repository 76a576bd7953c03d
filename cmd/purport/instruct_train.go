package main

import (
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/purport/purport/floating"
	"github.com/purport/purport/floating/apps"
	"github.com/purport/purport/floating/world"
	"github.com/purport/purport/internal/files/atomicfile"
)

func newInstructTrainCommand() *cobra.Command {
	var flags instructFlags
	var options floating.Options
	var excluded, only []string
	cmd := &cobra.Command{
		Use:   "train -o MODEL [FILE...]",
		Short: "Train on instructions and the states or calls that they should give",
		Example: "  purport data fetch instructions\n" +
			"  purport instruct train --exclude lighting -o others.json\n" +
			"  purport instruct train --app library.yaml --state books.json examples.jsonl -o library.json",
	}
	flags.addData(cmd)
	flags.addApp(cmd)
	flags.addNow(cmd)
	cmd.Flags().StringVarP(&flags.model, "output", "o", "", "write the `MODEL` here")
	cmd.Flags().StringSliceVar(&excluded, "exclude", nil, "leave out this `APP`")
	cmd.Flags().StringSliceVar(&only, "only", nil, "train on this `APP` alone")
	cmd.Flags().StringVar((*string)(&options.Parser), "parser", string(floating.Phrasal), "`NAME` of the parser: phrasal or published")
	cmd.Flags().IntVar(&options.Beam, "beam", 200, "partial forms kept at each step")
	cmd.Flags().Uint64Var(&options.Seed, "seed", 1, "seed of the order of examples")
	requireFlags(cmd, "output")
	return withAction(cmd, func(c *call, files []string) error {
		if err := options.Check(); err != nil {
			return usagef("%w", err)
		}
		sources, err := sourceApps(only, excluded)
		if options.BuiltIn = flags.app != ""; options.BuiltIn && err == nil {
			if len(only)+len(excluded) > 0 {
				return usagef("--app cannot go with --only or --exclude")
			}
			sources = sources[:1]
			sources[0], err = openApp(flags.app)
		}
		if err != nil {
			return err
		}
		if err := atomicfile.Check(flags.model); err != nil {
			return err
		}
		examples, err := flags.examples(c, sources, "train", files)
		if err != nil {
			return err
		}
		return trainInstructions(c, examples, options, flags.model)
	})
}

func sourceApps(only, excluded []string) ([]*world.Application, error) {
	for flag, names := range map[string][]string{"exclude": excluded, "only": only} {
		for _, name := range names {
			if _, err := apps.Named(name); err != nil {
				return nil, usagef("--%s: %w", flag, err)
			}
		}
	}
	sources := slices.DeleteFunc(apps.All(), func(app *world.Application) bool {
		return slices.Contains(excluded, app.Name) || len(only) > 0 && !slices.Contains(only, app.Name)
	})
	if len(sources) == 0 {
		return nil, usagef("--exclude leaves no application to train on")
	}
	return sources, nil
}

func trainInstructions(c *call, examples []floating.Example, options floating.Options, path string) error {
	start := time.Now()
	model, err := floating.Train(c.interruptible(), examples, options)
	if err != nil {
		return err
	}
	seconds := time.Since(start).Seconds()
	if err := model.Save(path); err != nil {
		return err
	}
	c.print(map[string]any{"model": path, "examples": len(examples), "applications": model.Applications(), "seconds": seconds},
		"%s: trained on %d examples of %s in %.1f s\n", path, len(examples), strings.Join(model.Applications(), ", "), seconds)
	return nil
}
