// Package data reads the files that a parser is trained and taught from:
// examples, lexicons, paraphrase pairs and word vectors.
//
// Tables may be TSV, CSV or JSON Lines, with or without a header, in UTF-8,
// UTF-16 or Windows-1252, gzipped or not. Errors name the file and line.
package data

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/purport/purport/internal/notation"
	"github.com/purport/purport/internal/records"
	"github.com/purport/purport/internal/text"
)

// Example is a sentence and its logical form.
type Example struct {
	Sentence, Form string

	// File and Line say where it came from, for errors. They may be left out.
	File string
	Line int
}

// ReadOptions describes a file of examples. The zero value detects everything.
type ReadOptions struct {
	// SentenceColumn and FormColumn choose a column or JSON key by its name, or
	// by its number counted from 1.
	SentenceColumn, FormColumn string
	// FormsFile is the path of a file with one form a line. The main file then
	// has one sentence a line.
	FormsFile string
}

// ReadExamples reads a file of examples, and checks that each form is well formed.
func ReadExamples(path string, o ReadOptions) ([]Example, error) {
	return readFile(path, func(name string, r io.Reader) ([]Example, error) { return ParseExamples(name, r, o) })
}

// ParseExamples is ReadExamples for a stream. The name is for errors.
func ParseExamples(name string, r io.Reader, o ReadOptions) ([]Example, error) {
	if o.FormsFile != "" {
		return parseParallel(name, r, o.FormsFile)
	}
	rows, err := records.Read(name, r, []records.Column{{
		Names:  []string{"sentence", "utterance", "question", "text"},
		Hints:  []string{"query", "input", "source", "src", "nl", "command", "request"},
		Choice: o.SentenceColumn, Choosable: true, Looks: looksLikeSentence,
	}, {
		Names:  []string{"form", "logical form", "logicalform", "lf", "parse"},
		Hints:  []string{"output", "target", "tgt", "mr", "mrl", "meaning", "program", "formula", "funql", "seqlogical"},
		Choice: o.FormColumn, Choosable: true, Looks: looksLikeForm,
	}})
	if err != nil {
		return nil, err
	}
	examples := make([]Example, len(rows))
	for i, row := range rows {
		examples[i] = Example{row.Cells[0], row.Cells[1], name, row.Line}
	}
	if err := checkForms(examples, name, func(i int) int { return examples[i].Line }); err != nil {
		return nil, err
	}
	return examples, nil
}

func looksLikeForm(cell string) bool {
	return strings.HasSuffix(cell, ")") || strings.HasSuffix(cell, "]")
}

func looksLikeSentence(cell string) bool { return !looksLikeForm(cell) && len(text.Tokenize(cell)) > 1 }

// parseParallel pairs the lines of two files. Blank lines are skipped, unless
// they look like gaps in files of equal length.
func parseParallel(name string, r io.Reader, formsFile string) ([]Example, error) {
	sentences, err := records.Lines(name, r)
	if err != nil {
		return nil, err
	}
	forms, err := readFile(formsFile, records.Lines)
	if err != nil {
		return nil, err
	}
	for i := 0; len(sentences) == len(forms) && i < len(forms); i++ {
		if (sentences[i] == "") != (forms[i] == "") {
			return nil, fmt.Errorf("%s:%d: this line is blank in only one of this file and %s; fill it in or remove it from both", name, i+1, formsFile)
		}
	}
	sentenceLines, formLines := filledLines(sentences), filledLines(forms)
	if len(sentenceLines) != len(formLines) {
		return nil, fmt.Errorf("%s has %d sentences but %s has %d forms; they must match line for line",
			name, len(sentenceLines), formsFile, len(formLines))
	}
	examples := make([]Example, len(formLines))
	for i, line := range sentenceLines {
		examples[i] = Example{sentences[line], forms[formLines[i]], name, line + 1}
	}
	if err := checkForms(examples, formsFile, func(i int) int { return formLines[i] + 1 }); err != nil {
		return nil, err
	}
	return examples, nil
}

func filledLines(lines []string) []int {
	var filled []int
	for i, line := range lines {
		if line != "" {
			filled = append(filled, i)
		}
	}
	return filled
}

// checkForms names the first few forms that cannot be read, to spare a run for each.
func checkForms(examples []Example, file string, line func(i int) int) error {
	const mostFaults = 10
	forms := make([]string, len(examples))
	for i, e := range examples {
		forms[i] = e.Form
	}
	n := notation.Notation{Kind: notation.DetectKind(forms)}
	var faults []error
	for i := 0; i < len(forms) && len(faults) < mostFaults; i++ {
		if _, err := n.Parse(forms[i]); err != nil {
			faults = append(faults, fmt.Errorf("%s:%d: %w", file, line(i), err))
		}
	}
	return errors.Join(faults...)
}

// readFile hands the file at path to parse.
func readFile[T any](path string, parse func(name string, r io.Reader) (T, error)) (T, error) {
	file, err := records.Open(path)
	if err != nil {
		var none T
		return none, err
	}
	defer func() { _ = file.Close() }()
	return parse(path, file)
}
