package main

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/spf13/cobra"

	"github.com/purport/purport/floating"
	"github.com/purport/purport/floating/world"
)

// editLessons gives a command the flags and the action that change a lessons file.
func editLessons(cmd *cobra.Command, done string, edit func(floating.Lessons, *world.Application, string) (floating.Lessons, error)) *cobra.Command {
	var flags instructFlags
	var path string
	flags.addApp(cmd)
	cmd.Args = cobra.MinimumNArgs(1)
	cmd.Flags().StringVar(&path, "lessons", "", "JSON `FILE` of the lessons")
	requireFlags(cmd, "app", "lessons")
	return withAction(cmd, func(c *call, args []string) error {
		app, err := openApp(flags.app)
		if err != nil {
			return err
		}
		lessons, err := floating.LoadLessons(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		words := strings.Join(args, " ")
		if lessons, err = edit(lessons, app, words); err != nil {
			return err
		}
		if err := lessons.Save(path); err != nil {
			return err
		}
		c.print(map[string]any{"lessons": lessons}, "%s: %s %q\n", path, done, words)
		return nil
	})
}

func newInstructTeachCommand() *cobra.Command {
	var lesson floating.Lesson
	cmd := &cobra.Command{
		Use:   "teach --app NAME --lessons FILE WORDS...",
		Short: "Teach a verb for a method, or another name for something",
		Example: "  purport instruct teach --app lighting --lessons mine.json douse --method turnLightOff\n" +
			`  purport instruct teach --app lighting --lessons mine.json landing --name "hall on floor 2"`,
	}
	cmd.Flags().StringVar(&lesson.Method, "method", "", "the `METHOD` that the words ask for")
	cmd.Flags().StringVar(&lesson.Name, "name", "", "the `WORDS` that they stand for")
	return editLessons(cmd, "taught", func(lessons floating.Lessons, app *world.Application, words string) (floating.Lessons, error) {
		if lesson.Words = words; (lesson.Method == "") == (lesson.Name == "") {
			return nil, usagef("give either --method or --name")
		}
		return lessons.Teach(app, lesson)
	})
}

func newInstructForgetCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "forget --app NAME --lessons FILE WORDS...",
		Short:   "Take back what some words were taught to mean",
		Example: "  purport instruct forget --app lighting --lessons mine.json douse",
	}
	return editLessons(cmd, "forgot", func(lessons floating.Lessons, app *world.Application, words string) (floating.Lessons, error) {
		rest, found := lessons.Forget(app, words)
		if !found {
			return nil, fmt.Errorf("no lesson for %s has the words %q; the file lists those that there are", app.Name, words)
		}
		return rest, nil
	})
}
