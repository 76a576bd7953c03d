package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/purport/purport/data"
	"github.com/purport/purport/finetune"
	"github.com/purport/purport/internal/language/dates"
	"github.com/purport/purport/internal/parser"
	"github.com/purport/purport/model"
)

type teachFlags struct {
	lessonsFlags
	options                    finetune.Options
	from, lexicon, vectors     string
	form, examples, tools, now string
	file                       fileFlags
	dryRun                     bool
}

// taught is the result of teach, as JSON.
type taught struct {
	finetune.Lesson
	// Seconds is the time of the teaching itself, and IndexSeconds that of indexing
	// the training sentences, which a server does once for all lessons.
	Seconds      float64 `json:"seconds"`
	IndexSeconds float64 `json:"index_seconds"`
	// Changes is there after --dry-run.
	Changes []finetune.Change `json:"changes,omitzero"`
}

func newTeachCommand() *cobra.Command {
	var f teachFlags
	cmd := withAction(&cobra.Command{
		Use:   "teach -m MODEL --lessons FILE {NEW KNOWN | --from FILE | SENTENCE --form FORM | --examples FILE}",
		Short: "Teach what a sentence means, by a known sentence or by its form",
		Long: `Teach what a sentence means: what a known one means, or a form. The form may have
labels, operators, tools and arguments that the model never saw.

The lesson is added to the lessons file, which is created if absent, and the model
is left alone. Give the same --lessons to parse and eval.`,
		Example: `  purport teach -m home.safetensors --lessons mine.lessons "kill the hall lights" "turn off the hall lights"
  purport teach -m home.safetensors --lessons mine.lessons "water the study" --form "(water study:room)"`,
	}, f.run)
	f.register(cmd)
	f.file.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.from, "from", "", "`FILE` with lines of NEW TAB KNOWN, together one lesson")
	flags.StringVar(&f.form, "form", "", "`FORM` that SENTENCE means")
	flags.StringVar(&f.examples, "examples", "", "`FILE` of examples as for train, together one lesson")
	flags.StringVar(&f.tools, "tools", "", "`FILE` of tools that the forms call, beyond the model's")
	flags.StringVar(&f.now, "now", "", "`TIME` at which the sentences were said, as in RFC 3339 (default: the clock)")
	flags.BoolVar(&f.options.OnlyThis, "only-this", false, "learn the sentence alone, and change no other")
	flags.BoolVar(&f.dryRun, "dry-run", false, "show what would be learned and what else would change, and save nothing")
	flags.StringVar(&f.lexicon, "lexicon", "", "`FILE` of names to add to the model's, as for parse")
	flags.StringVar(&f.options.Method, "method", finetune.Auto, "`NAME` of the method: "+strings.Join(finetune.Methods(), ", "))
	flags.StringVar(&f.vectors, "vectors", "", "`FILE` of word vectors to start new words from, in the methods other than auto")
	return cmd
}

func (f *teachFlags) run(c *call, args []string) error {
	if err := f.options.Check(); err != nil {
		return usageError{err}
	}
	teach, err := f.lesson(c, args)
	if err != nil {
		return err
	}
	if f.lexicon != "" {
		if f.options.Lexicon, err = data.ReadLexicon(f.lexicon); err != nil {
			return err
		}
	}
	m, err := f.model.load()
	if err != nil {
		return err
	}
	defer m.Close()
	if err := f.readVectors(c, m); err != nil {
		return err
	}
	began := time.Now()
	if err := finetune.Prepare(m); err != nil {
		return err
	}
	result := taught{IndexSeconds: time.Since(began).Seconds()}
	ctx := c.interruptible()
	update := finetune.Update
	if f.dryRun {
		update = tryOn
	}
	err = update(ctx, f.path, func(before *finetune.Lessons) (l *finetune.Lessons, err error) {
		began := time.Now()
		l, result.Lesson, err = teach(ctx, m, before)
		if result.Seconds = time.Since(began).Seconds(); f.dryRun && err == nil {
			result.Changes, err = l.Preview(ctx, m, before)
		}
		return l, err
	})
	if err != nil {
		return err
	}
	for _, known := range finetune.Unsure(m, result.Lesson, f.options) {
		c.warnf("the model is unsure of %q (confidence %.2f); if it is misread, use `purport lessons forget`", known.Sentence, known.Confidence)
	}
	if f.dryRun {
		c.print(result, "%s%sNothing was saved.\n", describe(result.Lesson, "Would learn"), describeChanges(result.Changes))
		return nil
	}
	c.print(result, "%sSaved as lesson %d in %s, after %.1f ms.\n", describe(result.Lesson, "Learned"), result.ID, f.path, 1000*result.Seconds)
	return nil
}

// tryOn is finetune.Update without the saving.
func tryOn(_ context.Context, path string, change func(*finetune.Lessons) (*finetune.Lessons, error)) error {
	l, err := finetune.Load(path)
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		_, err = change(l)
	}
	return err
}

func describeChanges(changes []finetune.Change) string {
	var text strings.Builder
	for _, change := range changes {
		fmt.Fprintf(&text, "Would also read %q as %s, where it now %s\n", change.Sentence, change.After,
			map[bool]string{true: "is unsure", false: "gives " + change.Before}[change.Before == ""])
	}
	return text.String()
}

func describe(l finetune.Lesson, verb string) string {
	var text strings.Builder
	for i, form := range l.Forms {
		fmt.Fprintf(&text, "Understood %q as %s\n", l.Pairs[i].Known, form)
	}
	for _, line := range l.Learned {
		fmt.Fprintf(&text, "%s %s\n", verb, line)
	}
	return text.String()
}

type teacher func(context.Context, *model.Model, *finetune.Lessons) (*finetune.Lessons, finetune.Lesson, error)

// lesson reads what is to be taught.
func (f *teachFlags) lesson(c *call, args []string) (_ teacher, err error) {
	var pairs []data.Pair
	var examples []data.Example
	switch others := f.from + f.form + f.examples; {
	case len(args) == 2 && others == "":
		pairs = []data.Pair{{New: args[0], Known: args[1]}}
	case len(args) == 1 && others != "" && others == f.form:
		examples = []data.Example{{Sentence: args[0], Form: f.form}}
	case len(args) == 0 && others != "" && others == f.from:
		pairs, err = data.ReadPairs(f.from)
	case len(args) == 0 && others != "" && others == f.examples:
		examples, err = f.file.read(c, f.examples)
	default:
		return nil, usagef("give either two sentences, each in quotes and the new one first, or --from FILE, or one sentence and --form FORM, or --examples FILE")
	}
	var tools []data.Tool
	if err == nil && f.tools != "" {
		tools, err = data.ReadTools(f.tools)
	}
	if err == nil && f.now != "" {
		turn := new(data.Turn)
		if turn.Now, err = dates.ParseNow(f.now); err != nil {
			return nil, usagef("--now: %w", err)
		}
		for i := range examples {
			examples[i].Turn = parser.Options{Turn: turn}.For(examples[i]).Turn
		}
	}
	return func(ctx context.Context, m *model.Model, l *finetune.Lessons) (*finetune.Lessons, finetune.Lesson, error) {
		if f.form != "" || f.examples != "" {
			return finetune.TeachExamples(ctx, m, l, examples, f.options, tools...)
		}
		return finetune.Teach(ctx, m, l, pairs, f.options)
	}, err
}

func (f *teachFlags) readVectors(c *call, m *model.Model) (err error) {
	if f.vectors != "" && f.options.Method == finetune.Auto {
		c.warnf("the method auto needs no vectors, so %s is not read", f.vectors)
	} else if f.vectors != "" {
		stem := parser.Of(m).Contents().Pipeline.Stem
		f.options.Vectors, err = data.ReadVectors(f.vectors, data.VectorOptions{Stem: stem})
	}
	return err
}
