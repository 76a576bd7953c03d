package main

import (
	"context"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/purport/purport/finetune"
	"github.com/purport/purport/model"
)

func newLessonsCommand() *cobra.Command {
	group := groupCommand("lessons", "Show lessons, take one back, move them to a retrained model, or export them",
		newLessonsListCommand(), newLessonsForgetCommand(), newLessonsReplayCommand(), newLessonsExportCommand())
	group.Example = "  purport lessons list --lessons mine.lessons"
	return group
}

// lessonsFlags name a lessons file to change, and its model.
type lessonsFlags struct {
	model modelFlags
	path  string
}

func (f *lessonsFlags) register(cmd *cobra.Command) {
	f.model.register(cmd)
	registerLessons(cmd, &f.path)
	requireFlags(cmd, "lessons")
}

func registerLessons(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVar(path, "lessons", "", "`FILE` of one user's lessons")
}

// revise changes a lessons file that exists, and reports what became of its lessons.
func (f *lessonsFlags) revise(c *call, done string, change func(*finetune.Lessons, context.Context, *model.Model) (*finetune.Lessons, error)) error {
	before, err := finetune.Load(f.path)
	if err != nil {
		return err
	}
	m, err := f.model.load()
	if err != nil {
		return err
	}
	defer m.Close()
	ctx, after := c.interruptible(), before
	err = finetune.Update(ctx, f.path, func(l *finetune.Lessons) (_ *finetune.Lessons, err error) {
		after, err = change(l, ctx, m)
		return after, err
	})
	if err != nil {
		return err
	}
	c.warnOfChanges(before.List(), after.List())
	c.print(listing(after), "%s Lessons now in %s: %d.\n", done, f.path, len(after.List()))
	return nil
}

func (c *call) warnOfChanges(before, after []finetune.Lesson) {
	forms := map[int][]string{}
	for _, l := range before {
		forms[l.ID] = l.Forms
	}
	for _, l := range after {
		if l.Problem != "" {
			c.warnf("lesson %d is kept, but no longer applies: %s", l.ID, l.Problem)
		}
		for i, old := range forms[l.ID] {
			if i < len(l.Forms) && l.Forms[i] != old {
				c.warnf("lesson %d: %q now means %s, not %s", l.ID, l.Pairs[i].Known, l.Forms[i], old)
			}
		}
	}
}

func listing(l *finetune.Lessons) any { return map[string]any{"model": l.Model(), "lessons": l.List()} }

func (c *call) printLessons(l *finetune.Lessons) {
	if c.json {
		c.printJSON(listing(l))
		return
	}
	for _, lesson := range l.List() {
		c.printf("Lesson %d (%s)\n", lesson.ID, lesson.Method)
		for _, pair := range lesson.Pairs {
			c.printf("  %q means %q\n", pair.New, pair.Known)
		}
		for _, x := range lesson.Examples {
			c.printf("  %q means %s\n", x.Sentence, x.Form)
		}
		for _, line := range lesson.Learned {
			c.printf("  learned %s\n", line)
		}
		if lesson.Problem != "" {
			c.printf("  does not apply: %s\n", lesson.Problem)
		}
	}
}

func newLessonsListCommand() *cobra.Command {
	var path, modelPath string
	cmd := withAction(&cobra.Command{
		Use:     "list --lessons FILE",
		Short:   "Show each lesson with its id and what was learned",
		Example: "  purport lessons list --lessons mine.lessons",
		Args:    cobra.NoArgs,
	}, func(c *call, _ []string) error {
		l, err := finetune.Load(path)
		if err != nil {
			return err
		}
		if modelPath != "" {
			m, err := model.Load(modelPath)
			if err != nil {
				return err
			}
			if _, err := l.Apply(m); err != nil {
				c.warnf("%s: %v", path, err)
			}
		}
		c.printLessons(l)
		return nil
	})
	registerLessons(cmd, &path)
	cmd.Flags().StringVarP(&modelPath, "model", "m", "", "`MODEL` file to check that the lessons fit")
	requireFlags(cmd, "lessons")
	return cmd
}

func newLessonsForgetCommand() *cobra.Command {
	var f lessonsFlags
	cmd := withAction(&cobra.Command{
		Use:     "forget ID -m MODEL --lessons FILE",
		Short:   "Take back a lesson, as if it had never been taught",
		Example: "  purport lessons forget 2 -m home.safetensors --lessons mine.lessons",
		Args:    cobra.ExactArgs(1),
	}, func(c *call, args []string) error {
		id, err := strconv.Atoi(args[0])
		if err != nil {
			return usagef("%q is not the number of a lesson; `purport lessons list` shows them", args[0])
		}
		return f.revise(c, fmt.Sprintf("Forgot lesson %d.", id), func(l *finetune.Lessons, ctx context.Context, m *model.Model) (*finetune.Lessons, error) {
			return l.Forget(ctx, m, id)
		})
	})
	f.register(cmd)
	return cmd
}

func newLessonsReplayCommand() *cobra.Command {
	var f lessonsFlags
	cmd := withAction(&cobra.Command{
		Use:     "replay -m MODEL --lessons FILE",
		Short:   "Teach the same lessons to a retrained model",
		Example: "  purport lessons replay -m retrained.safetensors --lessons mine.lessons",
		Args:    cobra.NoArgs,
	}, func(c *call, _ []string) error {
		return f.revise(c, "Taught all lessons to "+f.model.path+".", (*finetune.Lessons).Replay)
	})
	f.register(cmd)
	return cmd
}
