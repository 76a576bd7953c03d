package main

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/purport/purport/data"
	"github.com/purport/purport/finetune"
	"github.com/purport/purport/internal/language/dates"
	"github.com/purport/purport/internal/parser"
	"github.com/purport/purport/model"
)

func registerDevice(cmd *cobra.Command, device *string) {
	cmd.Flags().StringVar(device, "device", "cpu", "cpu or cuda")
}

// modelFlags name a model and the device to run it on.
type modelFlags struct{ path, device string }

func (f *modelFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&f.path, "model", "m", "", "`MODEL` file, from 'purport train'")
	registerDevice(cmd, &f.device)
	requireFlags(cmd, "model")
}

func (f *modelFlags) load() (*model.Model, error) {
	return model.LoadWith(f.path, model.LoadOptions{Device: f.device})
}

// parsingFlags are the flags of the commands that parse sentences.
type parsingFlags struct {
	model      modelFlags
	options    model.Options
	lexicon    string
	lessons    string
	tools, now string
}

func (f *parsingFlags) register(cmd *cobra.Command) {
	f.model.register(cmd)
	registerLessons(cmd, &f.lessons)
	flags := cmd.Flags()
	flags.StringVar(&f.lexicon, "lexicon", "", "`file` of names to add to the model's")
	flags.StringVar(&f.tools, "tools", "", "`file` of tools to add to the model's")
	flags.StringVar(&f.now, "now", "", "`TIME` against which to resolve dates, as in RFC 3339 (default: the clock)")
	flags.BoolVar(&f.options.Dates.DayFirst, "day-first", false, "read 3/4 as the 3rd of April")
	flags.BoolVar(&f.options.Dates.Past, "past", false, "read a bare weekday or day as the latest such, not the next")
	flags.IntVar(&f.options.Dates.EarliestHour, "earliest-hour", dates.DefaultEarliestHour, "a bare \"at 7\" falls in the twelve hours from this `HOUR`; 24 is midnight")
	flags.IntVar(&f.options.Beam, "beam", 0, "width of the search (default: the model's)")
	flags.Float64Var(&f.options.MinConfidence, "min-confidence", 0, "reject forms with less confidence than `P`")
}

// load completes the options and returns the model, with its lessons and any more tools.
func (f *parsingFlags) load(c *call) (m *model.Model, err error) {
	for name, value := range map[string]int{"beam": f.options.Beam, "n-best": f.options.NBest} {
		if c.Flags().Changed(name) && (value < 1 || value > parser.MaxBeam) {
			return nil, usagef("--%s must be between 1 and %d, not %d", name, parser.MaxBeam, value)
		}
	}
	if p := f.options.MinConfidence; !(p >= 0 && p <= 1) {
		return nil, usagef("--min-confidence must be between 0 and 1, not %v", p)
	}
	if hour := f.options.Dates.EarliestHour; hour < 1 || f.options.Dates.Check() != nil {
		return nil, usagef("--earliest-hour must be between 1 and 24, not %d", hour)
	}
	if f.options.Threads = c.threads; f.now != "" {
		f.options.Turn = new(data.Turn)
		if f.options.Turn.Now, err = dates.ParseNow(f.now); err != nil {
			return nil, usagef("--now: %w", err)
		}
	}
	if f.lexicon != "" {
		if f.options.Lexicon, err = data.ReadLexicon(f.lexicon); err != nil {
			return nil, err
		}
	}
	if m, err = f.model.load(); err != nil {
		return nil, err
	}
	if f.options.Lexicon != nil {
		for _, misfit := range parser.Of(m).Contents().Pipeline.Misfits(f.options.Lexicon) {
			c.warnf("%s %s", f.lexicon, misfit)
		}
	}
	if m, err = f.applyLessons(c, m); err != nil || f.tools == "" {
		return m, err
	}
	tools, err := data.ReadTools(f.tools)
	if err != nil {
		return nil, err
	}
	return m.WithTools(tools)
}

func (f *parsingFlags) applyLessons(c *call, m *model.Model) (*model.Model, error) {
	if f.lessons == "" {
		return m, nil
	}
	lessons, err := finetune.Load(f.lessons)
	if errors.Is(err, fs.ErrNotExist) {
		c.warnf("there are no lessons in %s yet; `purport teach` creates it", f.lessons)
	} else if err != nil {
		return nil, err
	}
	if m, err = lessons.Apply(m); err != nil {
		return nil, fmt.Errorf("%s: %w", f.lessons, err)
	}
	return m, nil
}
