package main

import (
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/check"
)

func newDataCheckCommand() *cobra.Command {
	var (
		flags               dataFlags
		testFile, testForms string
	)
	cmd := &cobra.Command{
		Use:   "check FILE",
		Short: "Report on a file of examples before training on it",
		Long: `Check reads examples as training would. It reports their notation, counts,
duplicates, equal sentences with different forms, symbols that may be slips, how
well the lexicon covers them, and what a test file shares with them. It fails only
if a file cannot be read.`,
		Example: "  purport data check examples.tsv --lexicon names.tsv --test held-out.tsv",
		Args:    cobra.ExactArgs(1),
	}
	flags.register(cmd)
	cmd.Flags().StringVar(&testFile, "test", "", "`file` of test examples to compare")
	cmd.Flags().StringVar(&testForms, "test-forms", "", "`file` with the test file's forms, one a line")
	return withAction(cmd, func(c *call, args []string) error {
		if testFile == "" && testForms != "" {
			return usagef("--test-forms needs --test")
		}
		defer debug.SetGCPercent(debug.SetGCPercent(40)) // most of the heap lives until the end
		examples, p, err := flags.learn(c, args[0])
		if err != nil {
			return err
		}
		var test []data.Example
		if testFile != "" {
			if test, err = flags.file.readWith(c, testFile, testForms, "--test-forms"); err != nil {
				return err
			}
		}
		report, err := check.Examples(p, examples, test)
		if err != nil {
			return err
		}
		if c.json {
			c.printJSON(report)
		} else {
			printCheck(c, report)
		}
		return nil
	})
}

func printCheck(c *call, r check.Report) {
	const listed = 10 // of each kind of finding; --json has them all
	row := func(label, format string, args ...any) {
		c.printf("%-14s"+format+"\n", append([]any{label}, args...)...)
	}
	share := func(part, whole int) string {
		return fmt.Sprintf("%d (%.1f%%)", part, 100*float64(part)/float64(max(whole, 1)))
	}

	list := func(strays []check.Stray) {
		for _, stray := range strays[:min(len(strays), listed)] {
			row("", "  %s on line %d", stray.Symbol, stray.Line)
		}
	}

	if r.Labels > 0 {
		row("notation", "the forms are plain labels, %d of them", r.Labels)
	} else {
		row("notation", "%s", r.Notation)
	}
	if r.Tools != nil {
		row("tools", "%d; %d examples have a value that is not found in the sentence", len(r.Tools), r.Unfound)
	}
	for i := 0; r.Inferred && i < len(r.Tools); i++ {
		row("inferred", "%s %s", r.Tools[i].Name, r.Tools[i].Parameters)
	}
	if len(r.Sorted) > 0 {
		row("order", "the children of %q are always sorted, and will be printed so", r.Sorted)
	}
	row("examples", "%d, with %d different forms", r.Examples, r.Forms)
	row("duplicates", "%s repeat an earlier example, apart from names and numbers", share(r.Duplicates, r.Examples))
	row("words", "%d, of which %d are seen once; longest sentence %d", r.Words, r.RareWords, r.LongestSentence)
	row("symbols", "%d; longest form %d", r.Symbols, r.LongestForm)
	row("paraphrases", "%d ordered pairs", r.Pairs)
	var kinds []string
	for _, kind := range slices.Sorted(maps.Keys(r.Placeholders)) {
		kinds = append(kinds, fmt.Sprintf("%s %d", kind, r.Placeholders[kind]))
	}
	if len(kinds) > 0 {
		row("arguments", "%s", strings.Join(kinds, ", "))
	}
	row("conflicts", "%d sentences have more than one form", len(r.Conflicts))
	for _, conflict := range r.Conflicts[:min(len(r.Conflicts), listed)] {
		row("", "%q on lines %s", conflict.Sentence, strings.ReplaceAll(strings.Trim(fmt.Sprint(conflict.Lines), "[]"), " ", ", "))
	}
	row("strays", "%d symbols are in one form only, and not in its sentence", len(r.Strays))
	list(r.Strays)
	if l := r.Lexicon; l != nil {
		origin := ""
		if l.Induced {
			origin = ", found in the examples"
		}
		row("lexicon", "%d names%s", l.Names, origin)
		row("", "%s sentences have their names and numbers found rightly at the first try", share(l.FirstReading, r.Examples))
		row("", "%s constants are replaced, and %d have no phrase in their sentence", share(l.Replaced, l.Replaced+l.Missed), l.Missed)
		for _, miss := range l.Misses[:min(len(l.Misses), listed)] {
			row("", "  %s: %d, first on line %d", miss.Constant, miss.Count, miss.Line)
		}
	}
	if t := r.Test; t != nil {
		row("test", "%d examples", t.Examples)
		row("", "%s have a training sentence word for word", share(t.Verbatim, t.Examples))
		row("", "%s are training examples, apart from names and numbers", share(t.KnownExample, t.Examples))
		row("", "%s have a form seen in training", share(t.KnownForm, t.Examples))
		row("", "%s have a word not seen in training", share(t.UnknownWord, t.Examples))
		row("", "%s need a symbol that is neither in training nor in their sentence", share(t.UnknownSymbol, t.Examples))
		list(t.Strays)
	}
}
