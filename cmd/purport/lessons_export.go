package main

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/purport/purport/finetune"
	"github.com/purport/purport/internal/files/atomicfile"
	"github.com/purport/purport/internal/server/store"
)

func newLessonsExportCommand() *cobra.Command {
	var paths []string
	var location, output string
	var fewest int
	cmd := withAction(&cobra.Command{
		Use:   "export {--lessons FILE | --store LOCATION}",
		Short: "Write lessons as examples for the next training",
		Long: `Write lessons as examples for the next training.

Each line is a JSON object with "sentence", "form" and "users", the number of users
who taught it. No user is named, but the sentences are as they typed them.`,
		Example: "  purport lessons export --store purport.db --min-users 3 -o taught.jsonl",
		Args:    cobra.NoArgs,
	}, func(c *call, _ []string) error {
		if len(paths) == 0 && location == "" {
			return usagef("name --lessons FILE or --store LOCATION")
		} else if err := refuseOverwrite("-o", output, append(paths, location)...); err != nil {
			return err
		}
		tally, err := tallyLessons(c, paths, location)
		if err != nil {
			return err
		}
		var lines bytes.Buffer
		encoder, count := json.NewEncoder(&lines), 0
		encoder.SetEscapeHTML(false)
		for _, x := range tally.Examples() {
			if x.Users >= fewest && err == nil {
				count, err = count+1, encoder.Encode(x)
			}
		}
		if err == nil && output == "" {
			c.printf("%s", lines.String())
		} else if err == nil {
			if err = atomicfile.WriteFile(output, lines.Bytes()); err == nil {
				c.print(map[string]any{"output": output, "examples": count}, "Wrote %s. Examples in it: %d.\n", output, count)
			}
		}
		return err
	})
	flags := cmd.Flags()
	flags.StringArrayVar(&paths, "lessons", nil, "`FILE` of one user's lessons; repeat it for more")
	flags.StringVar(&location, "store", "", "`LOCATION` of a server's store, as for serve")
	flags.StringVarP(&output, "output", "o", "", "`FILE` to write (default: standard output)")
	flags.IntVar(&fewest, "min-users", 1, "leave out what fewer than `N` users taught")
	return cmd
}

func tallyLessons(c *call, paths []string, location string) (*finetune.Tally, error) {
	tally := new(finetune.Tally)
	for _, path := range paths {
		l, err := finetune.Load(path)
		if err != nil {
			return nil, err
		}
		tally.Add(l)
	}
	if location == "" {
		return tally, nil
	}
	return tally, store.Each(c.interruptible(), location, func(user string, content []byte) error {
		l := new(finetune.Lessons)
		if err := l.UnmarshalBinary(content); err != nil {
			return fmt.Errorf("the lessons of %q: %w", user, err)
		}
		tally.Add(l)
		return nil
	})
}
