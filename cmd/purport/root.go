package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
)

func newRootCommand() *cobra.Command {
	root := groupCommand("purport", "Train a semantic parser in seconds, and teach it new words at once")
	root.SilenceErrors, root.SilenceUsage = true, true
	root.Version = version()
	root.Example = "  purport demo"
	// A mistyped command's flags are unknown too, but they are not the fault.
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		if cmd.HasSubCommands() {
			return cmp.Or(unknownCommand(cmd, cmd.Flags().Args()), err)
		}
		return err
	})
	// One command a line, in the order of the help.
	root.AddCommand(
		newDemoCommand(),
		newTrainCommand(),
		newParseCommand(),
		newEvalCommand(),
		newTeachCommand(),
		newLessonsCommand(),
		newServeCommand(),
		newEmbedCommand(),
		newBackupCommand(),
		newDataCommand(),
		newInstructCommand(),
		newBenchCommand(),
		newDoctorCommand(),
	)
	return root
}

// groupCommand returns a command that only holds other commands.
func groupCommand(name, summary string, commands ...*cobra.Command) *cobra.Command {
	group := &cobra.Command{
		Use:                        name,
		Short:                      summary,
		Args:                       unknownCommand,
		SuggestionsMinimumDistance: 2,
		RunE:                       func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	group.AddCommand(commands...)
	return group
}

// unknownCommand refuses a group's arguments, with the command that was likely meant.
func unknownCommand(group *cobra.Command, args []string) error {
	err := cobra.NoArgs(group, args)
	if err == nil {
		return nil
	}
	var near []string
	for _, command := range group.Commands() {
		if strings.HasPrefix(args[0], command.Name()) {
			near = append(near, command.Name())
		} else if inner, _, _ := command.Find(args[:1]); inner != nil && inner != command {
			near = append(near, command.Name()+" "+inner.Name())
		}
	}
	if near = append(near, group.SuggestionsFor(args[0])...); len(near) > 0 {
		return fmt.Errorf("%w; did you mean %q?", err, near[0])
	}
	return err
}

// failure is an error of a command that was called correctly. Any other
// error, cobra's own among them, is wrong usage.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

// usageError is wrong usage that only the command itself can detect.
type usageError struct{ error }

func usagef(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

// call is one run of a command: its streams and the flags that all share.
type call struct {
	*cobra.Command
	threads int
	json    bool
	failed  error // the first failure to write a result
}

// withAction gives cmd its body, and the flags --threads and --json.
func withAction(cmd *cobra.Command, action func(c *call, args []string) error) *cobra.Command {
	c := &call{Command: cmd}
	cmd.Flags().IntVar(&c.threads, "threads", runtime.GOMAXPROCS(0), "number of threads")
	cmd.Flags().BoolVar(&c.json, "json", false, "print JSON")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if c.threads < 1 {
			return usagef("--threads must be at least 1, not %d", c.threads)
		}
		if device := cmd.Flag("device"); device != nil && device.Value.String() != "cpu" && device.Value.String() != "cuda" {
			return usagef("there is no device %q; use cpu or cuda", device.Value)
		}
		err := action(c, args)
		if err = cmp.Or(err, c.failed); err == nil || errors.As(err, new(usageError)) {
			return err
		}
		return failure{err}
	}
	return cmd
}

// interruptible returns a context that Ctrl-C or SIGTERM cancels, as does the end of
// the command. A second signal ends the process.
func (c *call) interruptible() context.Context {
	ctx, stop := signal.NotifyContext(c.Context(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx
}

// printf writes a result to standard output.
func (c *call) printf(format string, args ...any) {
	if _, err := fmt.Fprint(c.OutOrStdout(), printable(fmt.Sprintf(format, args...))); c.failed == nil {
		c.failed = err
	}
}

// printJSON writes a result to standard output as one line of JSON.
func (c *call) printJSON(value any) {
	encoder := json.NewEncoder(c.OutOrStdout())
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); c.failed == nil {
		c.failed = err
	}
}

// print writes a result as JSON or, without --json, in words.
func (c *call) print(value any, format string, args ...any) {
	if c.json {
		c.printJSON(value)
	} else {
		c.printf(format, args...)
	}
}

// warnf writes one line to standard error.
func (c *call) warnf(format string, args ...any) {
	_, _ = fmt.Fprintln(c.ErrOrStderr(), "purport:", printable(fmt.Sprintf(format, args...)))
}

// requireFlags makes it wrong usage to leave out any of the named flags.
func requireFlags(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		cobra.CheckErr(cmd.MarkFlagRequired(name))
	}
}
