package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/purport/purport/floating/world"
	"github.com/purport/purport/internal/server"
)

// appFlags say how POST /v1/instruct is answered.
type appFlags struct {
	paths  []string
	parser instructFlags
}

func (f *appFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.paths, "app", nil, "`FILE` that describes an application, which /v1/instruct then knows by name; may be repeated")
	cmd.Flags().StringVar(&f.parser.model, "app-model", "", "`MODEL` from 'instruct train' (default: the built-in one)")
	cmd.Flags().StringVar(&f.parser.encoder, "app-encoder", "", "`NAME` of an encoder, with which instructions' words are matched by meaning")
}

func (f *appFlags) load(c *call, threads int) (in server.Instructor, release func(), err error) {
	for _, path := range f.paths {
		app, err := openApp(path)
		if err != nil {
			return in, nil, err
		}
		if twin := slices.IndexFunc(in.Apps, func(a *world.Application) bool { return a.Name == app.Name }); twin >= 0 {
			return in, nil, usagef("--app: %s and %s are both named %q; rename one", f.paths[twin], path, app.Name)
		}
		in.Apps = append(in.Apps, app)
	}
	in.Model, release, err = f.parser.loadModel(c, threads)
	return in, release, err
}
