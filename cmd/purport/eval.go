package main

import (
	"cmp"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/purport/purport/internal/files/atomicfile"
	"github.com/purport/purport/internal/report"
	"github.com/purport/purport/model"
)

func newEvalCommand() *cobra.Command {
	var (
		parsing parsingFlags
		file    fileFlags
		page    string
	)
	cmd := withAction(&cobra.Command{
		Use:     "eval FILE -m MODEL",
		Short:   "Score a model on a file of examples",
		Example: "  purport eval test.tsv -m home.safetensors --report errors.html",
		Args:    cobra.ExactArgs(1),
	}, func(c *call, args []string) error {
		if page != "" {
			if err := checkReport(c, page, args[0]); err != nil {
				return err
			}
		}
		m, err := parsing.load(c)
		if err != nil {
			return err
		}
		defer m.Close()
		examples, err := file.read(c, args[0])
		if err != nil {
			return err
		}
		score, err := m.Evaluate(c.Context(), examples, parsing.options)
		if err != nil {
			return err
		}
		c.print(score, "%d of %d right: %.1f%%\n", score.Correct, score.Examples, 100*score.Accuracy)
		if !c.json {
			printTools(c, score.Calls)
		}
		if page == "" {
			if score.Correct < score.Examples && !c.json {
				c.warnf("to see what went wrong, add --report errors.html")
			}
			return nil
		}
		// The report shows every guess, and what each threshold would do.
		if parsing.options.MinConfidence > 0 {
			parsing.options.MinConfidence = 0
			if score, err = m.Evaluate(c.Context(), examples, parsing.options); err != nil {
				return err
			}
		}
		return atomicfile.Write(page, func(w io.Writer) error {
			return report.Write(w, filepath.Base(examples[0].File), m, parsing.options, score)
		})
	})
	parsing.register(cmd)
	file.register(cmd)
	cmd.Flags().StringVar(&page, "report", "", "write a page of errors, attention and calibration to `FILE.html`")
	return cmd
}

func printTools(c *call, s *model.ToolScore) {
	const listed = 10 // confusions; --json has them all
	if s == nil {
		return
	}
	c.printf("Argument F1: %.1f%%\n\n%8s %8s %8s  tool\n", 100*s.ArgumentF1, "examples", "chosen", "right")
	for _, t := range s.Tools {
		c.printf("%8d %7.1f%% %7.1f%%  %s\n", t.Examples, 100*float64(t.Chosen)/float64(t.Examples), 100*float64(t.Correct)/float64(t.Examples), t.Name)
	}
	if len(s.Confusions) > 0 {
		c.printf("\n")
	}
	for _, confusion := range s.Confusions[:min(listed, len(s.Confusions))] {
		c.printf("%8d  %s taken for %s\n", confusion.Examples, cmp.Or(confusion.Gold, "no tool"), cmp.Or(confusion.Called, "no tool"))
	}
}

// checkReport fails early if the report cannot be written, or would replace an input.
func checkReport(c *call, page string, inputs ...string) error {
	for _, name := range []string{"model", "lessons", "lexicon", "tools", "forms"} {
		if flag := c.Flag(name); flag != nil {
			inputs = append(inputs, flag.Value.String())
		}
	}
	if err := refuseOverwrite("--report", page, inputs...); err != nil {
		return err
	}
	return atomicfile.Check(page)
}
