package main

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/purport/purport/floating"
	"github.com/purport/purport/floating/apps"
	"github.com/purport/purport/floating/world"
	"github.com/purport/purport/internal/files/atomicfile"
	"github.com/purport/purport/internal/files/records"
	"github.com/purport/purport/internal/server"
)

func newInstructRunCommand() *cobra.Command {
	var flags instructFlags
	var output, previous, lessons string
	var requests bool
	cmd := &cobra.Command{
		Use:   "run --app NAME INSTRUCTION...",
		Short: "Print the calls that an instruction asks for, and the state that they leave",
		Long: "Print the calls that an instruction asks for, their logical forms, a confidence and the\n" +
			"state that they leave. If there is a doubt, say so and exit with 1.",
		Example: `  purport instruct run --app lighting "turn off the lights on the second floor" -o house.json` + "\n" +
			`  purport instruct run --app library.yaml --state books.json --encoder minilm "get rid of the longest book"`,
		Args: func(cmd *cobra.Command, args []string) error {
			if requests {
				return cobra.NoArgs(cmd, args)
			}
			return cobra.MinimumNArgs(1)(cmd, args)
		},
	}
	flags.addApp(cmd)
	flags.addModel(cmd)
	cmd.Flags().StringVar(&flags.state, "state", "", "JSON `FILE` with the state, or - for standard input (default: a built-in application's sample)")
	cmd.Flags().StringVarP(&output, "output", "o", "", "also write the new state to `FILE`")
	cmd.Flags().StringVar(&previous, "previous", "", "`FILE` with the last reply of --json, for \"it\" and \"the other one\"")
	cmd.Flags().StringVar(&lessons, "lessons", "", "`FILE` from 'instruct teach'")
	cmd.Flags().BoolVar(&requests, "requests", false, "read a body of POST /v1/instruct from each line, and print its reply")
	requireFlags(cmd, "app")
	return withAction(cmd, func(c *call, words []string) error {
		if requests && flags.state+output+previous != "" {
			return usagef("with --requests, each line has its own state and previous call; leave out --state, --previous and --output")
		}
		request, err := flags.request(previous, lessons)
		if err == nil && !requests {
			request.State, err = flags.stateJSON(c, request.App)
		}
		if err != nil {
			return err
		}
		model, release, err := flags.loadModel(c, 1)
		if err != nil {
			return err
		}
		defer release()
		if requests {
			var readErr error
			answer := func(body []byte) (any, bool) {
				return server.Instructor{Model: model}.Answer(c.Context(), body, request)
			}
			return errors.Join(c.answerRequests(inputLines(c.InOrStdin(), server.MaxRequestBytes, &readErr), 1, answer), readErr)
		}
		request.Instruction = strings.Join(words, " ")
		reply, err := model.Instruct(c.Context(), request)
		if err != nil {
			return err
		}
		return printInstructReply(c, reply, output)
	})
}

// request reads all but the instruction and the state.
func (f *instructFlags) request(previous, lessons string) (r floating.Request, err error) {
	if r.Now, err = f.parseNow(); err != nil {
		return r, err
	}
	if r.App, err = openApp(f.app); err != nil {
		return r, err
	}
	if previous != "" {
		text, err := records.ReadFile(previous, records.ReadText)
		if r.Previous = []byte(text); err != nil {
			return r, err
		}
	}
	if lessons != "" {
		r.Lessons, err = floating.LoadLessons(lessons)
	}
	return r, err
}

func (f *instructFlags) stateJSON(c *call, app *world.Application) ([]byte, error) {
	if f.state != "" {
		_, encoded, err := readState(c, app, f.state)
		return encoded, err
	}
	if f.app != app.Name {
		return nil, usagef("give the state of %s with --state", app.Name)
	}
	sample, err := apps.Sample(app)
	if err != nil {
		return nil, err
	}
	return json.Marshal(sample)
}

func printInstructReply(c *call, reply floating.Reply, output string) error {
	if output != "" && reply.Err() == nil {
		if reply.State == nil {
			return errors.New(`there is no new state to write, as the method does not say what it does; give it "sets", or leave out --output`)
		}
		if err := atomicfile.WriteFile(output, append(reply.State, '\n')); err != nil {
			return err
		}
	}
	if c.json {
		c.printJSON(reply)
	}
	if c.json || reply.Err() != nil {
		return reply.Err()
	}
	if len(reply.UnusedWords) > 0 {
		c.warnf("the call does not account for: %s", strings.Join(reply.UnusedWords, ", "))
	}
	for i, made := range reply.Calls {
		if c.printf("call        %s\n", made.Call); i+1 == len(reply.Calls) || reply.Calls[i+1].Form != made.Form {
			c.printf("form        %s\n", made.Form)
		}
	}
	if c.printf("confidence  %.2f\n", reply.Confidence); reply.State != nil {
		c.printf("state       %s\n", reply.State)
	}
	return nil
}
