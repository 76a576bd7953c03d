package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/purport/purport/floating"
	"github.com/purport/purport/floating/apps"
	"github.com/purport/purport/floating/world"
	"github.com/purport/purport/internal/files/atomicfile"
	"github.com/purport/purport/internal/files/records"
)

func newInstructRunCommand() *cobra.Command {
	var flags instructFlags
	var statePath, output string
	cmd := &cobra.Command{
		Use:   "run --app NAME INSTRUCTION...",
		Short: "Print the call that an instruction asks for, and the state that it leaves",
		Long: "Print the call that an instruction asks for, its logical form, a confidence and the\n" +
			"state that it leaves. If no call fits or the best ones disagree, say so and exit with 1.",
		Example: `  purport instruct run --app lighting "turn off the lights on the second floor" -o house.json` + "\n" +
			`  purport instruct run --app lighting --state house.json "turn on both halls"`,
		Args: cobra.MinimumNArgs(1),
	}
	flags.addModelAndApp(cmd)
	cmd.Flags().StringVar(&statePath, "state", "", "JSON `FILE` with the state, or - for standard input (default: a sample)")
	cmd.Flags().StringVarP(&output, "output", "o", "", "also write the new state to `FILE`")
	requireFlags(cmd, "app")
	return withAction(cmd, func(c *call, words []string) error {
		named, err := namedApps("app", flags.app)
		if err != nil {
			return err
		}
		state, err := loadState(c, named[0], statePath)
		if err != nil {
			return err
		}
		model, err := flags.loadModel()
		if err != nil {
			return err
		}
		result, err := model.Parse(named[0], state, strings.Join(words, " "))
		if doubt := (*floating.Doubt)(nil); errors.As(err, &doubt) && c.json {
			printDoubt(c, doubt)
		}
		if err != nil {
			return err
		}
		return printCall(c, result, output)
	})
}

func loadState(c *call, app *world.Application, path string) (world.State, error) {
	parse := func(name string, r io.Reader) (world.State, error) {
		text, err := records.ReadText(name, r)
		if err != nil {
			return world.State{}, err
		}
		state, err := app.DecodeState([]byte(text))
		if err != nil {
			return world.State{}, fmt.Errorf("%s: %w", name, err)
		}
		return state, nil
	}
	switch path {
	case "":
		return apps.Sample(app)
	case "-":
		return parse("standard input", c.InOrStdin())
	}
	return records.ReadFile(path, parse)
}

func callObject(found floating.Call) map[string]any {
	return map[string]any{"call": found.String(), "method": found.Method, "form": found.Form, "confidence": found.Confidence}
}

func printDoubt(c *call, doubt *floating.Doubt) {
	status, candidates := "no_fit", []any{}
	if doubt.Ambiguous {
		status = "ambiguous"
	}
	for _, candidate := range doubt.Candidates {
		candidates = append(candidates, callObject(candidate))
	}
	c.printJSON(map[string]any{"status": status, "reason": doubt.Reason, "candidates": candidates})
}

func printCall(c *call, result floating.Result, output string) error {
	state, err := json.Marshal(result.State)
	if err == nil && output != "" {
		err = atomicfile.WriteFile(output, append(state, '\n'))
	}
	if err != nil {
		return err
	}
	if c.json {
		object := callObject(result.Call)
		object["status"], object["state"], object["unused_words"] = "ok", json.RawMessage(state), append([]string{}, result.Unused...)
		c.printJSON(object)
		return nil
	}
	if len(result.Unused) > 0 {
		c.warnf("the call does not account for: %s", strings.Join(result.Unused, ", "))
	}
	c.printf("call        %s\nform        %s\nconfidence  %.2f\nstate       %s\n", result.Call, result.Form, result.Confidence, state)
	return nil
}
