package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/purport/purport/data"
	_ "github.com/purport/purport/data/xlsx" // workbooks are read too
	"github.com/purport/purport/internal/files/records"
	"github.com/purport/purport/internal/language/pipeline"
	"github.com/purport/purport/internal/language/text"
)

// fileFlags say how to read a file of examples.
type fileFlags struct{ data.ReadOptions }

func (f *fileFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.SentenceColumn, "sentence-column", "", "`column` or JSON key of the sentences, by name or by number from 1")
	flags.StringVar(&f.FormColumn, "form-column", "", "`column` or JSON key of the forms, by name or by number from 1")
	flags.StringVar(&f.FormsFile, "forms", "", "`file` with one form a line, if FILE has one sentence a line")
}

// read returns the examples of the command's main file; "-" is standard input.
func (f *fileFlags) read(c *call, path string) ([]data.Example, error) {
	return f.readWith(c, path, f.FormsFile, "--forms")
}

// readWith reads a file with the same columns and its own forms file, if any,
// which comes from the flag named.
func (f *fileFlags) readWith(c *call, path, formsFile, formsFlag string) (examples []data.Example, err error) {
	options := f.ReadOptions
	options.FormsFile = formsFile
	if path == "-" {
		examples, err = data.ParseExamples("standard input", c.InOrStdin(), options)
	} else {
		examples, err = data.ReadExamples(path, options)
	}
	switch {
	case errors.Is(err, records.ErrOneColumn):
		err = fmt.Errorf("%w (if the forms are in a file of their own, name it with %s)", err, formsFlag)
	case errors.Is(err, records.ErrWhichColumn):
		err = fmt.Errorf("%w (--sentence-column, --form-column)", err)
	}
	return examples, err
}

// pipelineFlags say how sentences and forms are prepared for the model.
type pipelineFlags struct {
	lexicon, stem, tools string
	unordered            []string
	noInducedNames       bool
}

func (f *pipelineFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.lexicon, "lexicon", "", "`file` of names: phrase, constant and type")
	flags.StringVar(&f.tools, "tools", "", "`file` that lists the tools which forms call, as OpenAI, Anthropic or MCP do")
	flags.StringVar(&f.stem, "stem", "", "stem words in this `language`")
	flags.StringArrayVar(&f.unordered, "unordered", nil, "`operators` whose children may come in any order (default and,or)")
	flags.BoolVar(&f.noInducedNames, "no-induced-names", false, "find no names in the examples where there is no --lexicon")
}

// options reads the lexicon, or else the names that the file of examples brings.
func (f *pipelineFlags) options(examples string) (o pipeline.Options, err error) {
	if _, err := text.Stemmer(f.stem); err != nil {
		return o, usagef("--stem: %w", err)
	}
	o.Stem, o.NoInducedNames = f.stem, f.noInducedNames
	if f.unordered != nil {
		o.Unordered = []string{} // --unordered '' leaves none
	}
	for _, list := range f.unordered {
		if list == "," {
			o.Unordered = append(o.Unordered, list) // Prolog's conjunction
		}
		o.Unordered = append(o.Unordered, strings.Fields(strings.ReplaceAll(list, ",", " "))...)
	}
	if f.tools != "" {
		if o.Tools, err = data.ReadTools(f.tools); err != nil {
			return o, err
		}
	}
	if f.lexicon != "" {
		o.Lexicon, err = data.ReadLexicon(f.lexicon)
	} else if examples != "" && examples != "-" {
		o.Lexicon, err = data.EmbeddedLexicon(examples)
	}
	return o, err
}

// dataFlags are the flags of a command that learns from a file of examples.
type dataFlags struct {
	file     fileFlags
	pipeline pipelineFlags
}

func (f *dataFlags) register(cmd *cobra.Command) {
	f.file.register(cmd)
	f.pipeline.register(cmd)
}

// learn reads the examples and learns their pipeline.
func (f *dataFlags) learn(c *call, path string) ([]data.Example, *pipeline.Pipeline, error) {
	options, err := f.pipeline.options(path)
	if err != nil {
		return nil, nil, err
	}
	examples, err := f.file.read(c, path)
	if err != nil {
		return nil, nil, err
	}
	p, err := pipeline.Learn(examples, options)
	if err != nil {
		return nil, nil, err
	}
	for _, warning := range p.Warnings() {
		c.warnf("%s", warning)
	}
	return examples, p, nil
}

// prepare reads the examples and returns them as the model would see them.
func (f *dataFlags) prepare(c *call, path string) ([]pipeline.Instance, *pipeline.Pipeline, error) {
	examples, p, err := f.learn(c, path)
	if err != nil {
		return nil, nil, err
	}
	instances, err := p.PrepareAll(examples)
	return instances, p, err
}
