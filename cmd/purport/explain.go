package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/purport/purport/model"
)

// explain describes a result on standard error, which keeps standard output to
// one line for each sentence.
func (c *call) explain(r model.Result) {
	e := r.Explanation
	if e == nil {
		return
	}
	var text strings.Builder
	section := func(title string, lines ...string) {
		for _, line := range lines {
			fmt.Fprintf(&text, "  %-11s %s\n", title, line)
			title = ""
		}
	}
	var read, names, nearest []string
	for _, word := range e.Words {
		read = append(read, word.Read)
	}
	for _, name := range e.Names {
		names = append(names, fmt.Sprintf("%s = %q, meaning %s", read[name.Word], name.Phrase, name.Constant))
	}
	for _, n := range e.Nearest {
		nearest = append(nearest, fmt.Sprintf("%.2f  %q", n.Similarity, n.Sentence), "      "+strings.Join(strings.Fields(n.Form), " "))
	}
	section("confidence", fmt.Sprintf("%.2f", r.Confidence))
	section("read as", strings.Join(read, " "))
	section("names", names...)
	if len(e.Lessons) > 0 {
		section("lessons", strings.Trim(fmt.Sprint(e.Lessons), "[]"))
	}
	section("symbols", attentionLines(e)...)
	if e.Decided {
		section("decided by", nearest...)
	} else {
		section("nearest", nearest...)
	}
	_, _ = fmt.Fprint(c.ErrOrStderr(), printable(text.String()))
}

// attentionLines gives each symbol's probability and the word that it attended to
// most. Brackets are left out unless they were in doubt.
func attentionLines(e *model.Explanation) (lines []string) {
	const sure = 0.9
	width := 0
	for _, s := range e.Symbols {
		width = max(width, len([]rune(s.Symbol)))
	}
	for _, s := range e.Symbols {
		if (s.Symbol == "(" || s.Symbol == ")") && s.Probability >= sure {
			continue
		}
		weight := slices.Max(s.Attention)
		word := e.Words[slices.Index(s.Attention, weight)].Typed
		lines = append(lines, fmt.Sprintf("%.2f  %-*s  %3.0f%% on %q", s.Probability, width, s.Symbol, 100*weight, word))
	}
	return lines
}
