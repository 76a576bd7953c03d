package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/purport/purport/data"
	"github.com/purport/purport/finetune"
	"github.com/purport/purport/internal/parser"
	"github.com/purport/purport/model"
)

type teachFlags struct {
	lessonsFlags
	options                finetune.Options
	from, lexicon, vectors string
}

// taught is the result of teach, as JSON.
type taught struct {
	finetune.Lesson
	// Seconds is the time of the teaching itself, and IndexSeconds that of indexing
	// the training sentences, which a server does once for all lessons.
	Seconds      float64 `json:"seconds"`
	IndexSeconds float64 `json:"index_seconds"`
}

func newTeachCommand() *cobra.Command {
	var f teachFlags
	cmd := withAction(&cobra.Command{
		Use:   "teach -m MODEL --lessons FILE {NEW KNOWN | --from FILE}",
		Short: "Teach that a new sentence means what a known one means",
		Long: `Teach that a new sentence means what a known one means.

The lesson is added to the lessons file, which is created if absent, and the model
is left alone. Give the same --lessons to parse and eval.`,
		Example: `  purport teach -m home.safetensors --lessons mine.lessons "kill the hall lights" "turn off the hall lights"`,
	}, f.run)
	f.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.from, "from", "", "`FILE` with lines of NEW TAB KNOWN, together one lesson")
	flags.StringVar(&f.lexicon, "lexicon", "", "`FILE` of names to add to the model's, as for parse")
	flags.StringVar(&f.options.Method, "method", finetune.Auto, "`NAME` of the method: "+strings.Join(finetune.Methods(), ", "))
	flags.StringVar(&f.vectors, "vectors", "", "`FILE` of word vectors to start new words from, in the methods other than auto")
	return cmd
}

func (f *teachFlags) run(c *call, args []string) error {
	if err := f.options.Check(); err != nil {
		return usageError{err}
	}
	pairs, err := f.pairs(args)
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
	err = finetune.Update(ctx, f.path, func(l *finetune.Lessons) (_ *finetune.Lessons, err error) {
		began := time.Now()
		l, result.Lesson, err = finetune.Teach(ctx, m, l, pairs, f.options)
		result.Seconds = time.Since(began).Seconds()
		return l, err
	})
	if err != nil {
		return err
	}
	for _, known := range finetune.Unsure(m, result.Lesson, f.options) {
		c.warnf("the model is unsure of %q (confidence %.2f); if it is misread, use `purport lessons forget`", known.Sentence, known.Confidence)
	}
	c.print(result, "%sSaved as lesson %d in %s, after %.1f ms.\n", describe(result.Lesson), result.ID, f.path, 1000*result.Seconds)
	return nil
}

func describe(l finetune.Lesson) string {
	var text strings.Builder
	for i, form := range l.Forms {
		fmt.Fprintf(&text, "Understood %q as %s\n", l.Pairs[i].Known, form)
	}
	for _, line := range l.Learned {
		fmt.Fprintf(&text, "Learned %s\n", line)
	}
	return text.String()
}

func (f *teachFlags) pairs(args []string) ([]data.Pair, error) {
	switch {
	case f.from == "" && len(args) == 2:
		return []data.Pair{{New: args[0], Known: args[1]}}, nil
	case f.from != "" && len(args) == 0:
		return data.ReadPairs(f.from)
	}
	return nil, usagef("give either two sentences, each in quotes and the new one first, or --from FILE")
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
