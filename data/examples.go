// Package data reads the files that a parser is trained and taught from:
// examples, lexicons, paraphrase pairs and word vectors.
//
// Tables may be TSV, CSV or JSON Lines, with or without a header, in UTF-8,
// UTF-16 or Windows-1252, gzipped or not; or the first sheet of an .xlsx workbook.
// Errors name the file and line.
package data

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/purport/purport/internal/files/records"
	"github.com/purport/purport/internal/files/records/annotated"
	"github.com/purport/purport/internal/language/notation"
	"github.com/purport/purport/internal/language/text"
)

// Example is a sentence and its logical form.
type Example struct {
	Sentence, Form string

	// File and Line say where it came from, for errors. They may be left out.
	File string
	Line int

	// Turn, if set, is when the sentence was said, and after what.
	Turn *Turn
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
//
// Besides tables it reads Rasa's nlu.yml, CoNLL, OpenAI's chat JSON Lines, and a folder
// with seq.in, seq.out and label. Their forms are lists of tool calls in compact JSON,
// or plain labels for a Rasa file that marks no entity.
func ReadExamples(path string, o ReadOptions) ([]Example, error) {
	if words, ok := annotated.FindBIO(path); ok && o.FormsFile == "" {
		found, err := annotated.ReadBIO(words)
		return fromAnnotated(words, found), err
	}
	return records.ReadFile(path, func(name string, r io.Reader) ([]Example, error) { return ParseExamples(name, r, o) })
}

// ParseExamples is ReadExamples for a stream. The name is for errors.
func ParseExamples(name string, r io.Reader, o ReadOptions) ([]Example, error) {
	if o.FormsFile != "" {
		return parseParallel(name, r, o.FormsFile)
	}
	file, err := records.Load(name, r)
	if err != nil {
		return nil, err
	}
	switch {
	case annotated.IsRasa(name, file.Text):
		rasa, err := annotated.ParseRasa(name, file.Text)
		if err != nil {
			return nil, err
		}
		found, err := rasa.Examples()
		return fromAnnotated(name, found), err
	case o.SentenceColumn != "" || o.FormColumn != "":
		return parseTable(name, file, o)
	case file.HasKey("messages"):
		// A table may keep the conversation beside its own sentence and form.
		if examples, err := parseTable(name, file, o); err == nil && (file.HasKey("form") || !annotated.HasCalls(file.Text)) {
			return examples, nil
		}
		return parseChats(name, file)
	}
	if found, err := annotated.ParseCoNLL(name, file.Text); !errors.Is(err, annotated.ErrNotCoNLL) {
		return fromAnnotated(name, found), err
	}
	return parseTable(name, file, o)
}

func fromAnnotated(name string, found []annotated.Example) (examples []Example) {
	for _, e := range found {
		examples = append(examples, Example{Sentence: e.Sentence, Form: e.Form, File: name, Line: e.Line})
	}
	return examples
}

func parseTable(name string, file *records.File, o ReadOptions) ([]Example, error) {
	rows, err := file.Rows(append([]records.Column{{
		Names:     []string{"sentence", "utterance", "question", "text"},
		Hints:     []string{"query", "input", "source", "src", "nl", "command", "request"},
		Fallbacks: []string{"instruction", "message", "phrase", "example"},
		Choice:    o.SentenceColumn, Choosable: true, Looks: looksLikeSentence,
	}, {
		Names:     []string{"form", "logical form", "logicalform", "lf", "parse"},
		Hints:     []string{"output", "target", "tgt", "mr", "mrl", "meaning", "program", "formula", "funql", "seqlogical"},
		Fallbacks: []string{"intent", "intent name", "label text", "label name", "label", "labels", "category", "class", "tag"},
		Choice:    o.FormColumn, Choosable: true, Looks: looksLikeForm,
		KeepsList: func(list string) bool { return list == "[]" },
	}}, turnColumns()...))
	if err != nil {
		return nil, err
	}
	turns, err := readTurns(name, rows)
	if err != nil {
		return nil, err
	}
	examples := make([]Example, len(rows))
	for i, row := range rows {
		examples[i] = Example{Sentence: row.Cells[0], Form: row.Cells[1], File: name, Line: row.Line, Turn: turns[i]}
	}
	if err := checkForms(examples, name, func(i int) int { return examples[i].Line }); err != nil {
		return nil, err
	}
	return examples, nil
}

// parseChats reads a conversation from each object.
func parseChats(name string, file *records.File) (examples []Example, err error) {
	rows, err := file.Rows(append([]records.Column{{Names: []string{"messages"}, KeepsList: anyList}}, turnColumns()...))
	if err != nil {
		return nil, err
	}
	turns, err := readTurns(name, rows)
	if err != nil {
		return nil, err
	}
	for i, row := range rows {
		found, err := annotated.ParseChat(row.Cells[0])
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, row.Line, err)
		}
		turn := turns[i]
		for _, e := range found {
			examples = append(examples, Example{Sentence: e.Sentence, Form: e.Form, File: name, Line: row.Line, Turn: turn})
			turn = turn.later()
		}
	}
	if examples == nil {
		return nil, fmt.Errorf(`%s: no message of the role "user" has text and is followed by one of the role "assistant"; add the answers`, name)
	}
	return examples, nil
}

func looksLikeForm(cell string) bool {
	return strings.HasSuffix(cell, ")") || strings.HasSuffix(cell, "]") || isJSON(cell)
}

func startsLikeJSON(form string) bool {
	return strings.HasPrefix(form, "{") || strings.HasPrefix(form, "[")
}

// isJSON reports whether a form is a JSON object or list.
func isJSON(form string) bool { return startsLikeJSON(form) && json.Valid([]byte(form)) }

func looksLikeSentence(cell string) bool { return !looksLikeForm(cell) && len(text.Tokenize(cell)) > 1 }

// parseParallel pairs the lines of two files. Blank lines are skipped, unless
// they look like gaps in files of equal length.
func parseParallel(name string, r io.Reader, formsFile string) ([]Example, error) {
	sentences, err := records.Lines(name, r)
	if err != nil {
		return nil, err
	}
	forms, err := records.ReadFile(formsFile, records.Lines)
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
		examples[i] = Example{Sentence: sentences[line], Form: forms[formLines[i]], File: name, Line: line + 1}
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
	var forms []string // those that are not JSON
	var places []int
	for i, e := range examples {
		if !isJSON(e.Form) {
			forms, places = append(forms, e.Form), append(places, i)
		}
	}
	mostlyJSON := 2*len(forms) <= len(examples)
	labels := notation.MayBeLabels(forms) // a label may hold any marks, and only training can tell
	syntax := notation.DetectSyntax(forms)
	var faults []error
	for i := 0; i < len(forms) && len(faults) < mostFaults; i++ {
		var err error
		if mostlyJSON && (startsLikeJSON(forms[i]) || strings.Contains(forms[i], `":`)) {
			if err = json.Unmarshal([]byte(forms[i]), new(json.RawMessage)); err != nil {
				err = fmt.Errorf("the form is not valid JSON, as the others are (%w); check its quotes, commas and brackets", err)
			}
		} else if !labels {
			_, err = syntax.Parse(forms[i])
		}
		if err != nil {
			faults = append(faults, fmt.Errorf("%s:%d: %w", file, line(places[i]), err))
		}
	}
	return errors.Join(faults...)
}
