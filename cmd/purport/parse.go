package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/purport/purport/internal/language/pipeline"
	"github.com/purport/purport/internal/server"
	"github.com/purport/purport/internal/threads"
	"github.com/purport/purport/model"
)

func newParseCommand() *cobra.Command {
	var f parsingFlags
	var requests bool
	cmd := withAction(&cobra.Command{
		Use:   "parse -m MODEL [SENTENCE...]",
		Short: "Print the logical form of each sentence",
		Long: `Print the logical form of each argument, or of each line of standard input.

There is exactly one line of output for each sentence. It is empty for a blank
or rejected one. With --n-best, tabs separate the forms. An explanation goes
to standard error, or with --json into the sentence's object.`,
		Example: `  purport parse -m home.safetensors "dim the kitchen lights to 30 percent"`,
	}, func(c *call, args []string) error {
		m, err := f.load(c)
		if err != nil {
			return err
		}
		defer m.Close()
		var readErr error
		sentences, longest := slices.Values(args), pipeline.MaxSentenceBytes
		if requests {
			longest = server.MaxRequestBytes
		}
		if len(args) == 0 {
			sentences = inputLines(c.InOrStdin(), longest, &readErr)
		}
		if requests {
			return errors.Join(c.answerRequests(sentences, f.options.Threads, func(body []byte) (any, bool) { return server.Answer(m, body, f.options) }), readErr)
		}
		number, failures := 0, 0
		for result, err := range m.ParseAll(c.Context(), sentences, f.options) {
			if number++; err != nil {
				c.warnf("sentence %d: %v", number, err)
				failures++
			}
			if err != nil && c.json {
				c.printJSON(struct {
					model.Result
					Error string `json:"error"`
				}{result, err.Error()})
			} else {
				c.printResult(result, f.options)
			}
			if c.failed != nil {
				return c.failed
			}
		}
		if failures > 0 && readErr == nil {
			return fmt.Errorf("%d of %d sentences could not be parsed", failures, number)
		}
		return readErr
	})
	f.register(cmd)
	cmd.Flags().IntVar(&f.options.NBest, "n-best", 0, "print up to `K` different forms")
	cmd.Flags().BoolVar(&f.options.Explain, "explain", false, "show names found, lessons used, attention and the nearest training examples")
	cmd.Flags().BoolVar(&requests, "requests", false, "read a body of POST /v1/parse from each line, and print its reply")
	return cmd
}

func (c *call) answerRequests(bodies iter.Seq[string], workers int, answer func(body []byte) (reply any, ok bool)) error {
	refused, number, failures := errors.New("refused"), 0, 0
	for reply, err := range threads.Stream(c.Context(), bodies, workers, func(body string) (any, error) {
		reply, ok := answer([]byte(body))
		if !ok {
			return reply, refused
		}
		return reply, nil
	}) {
		if number++; errors.Is(err, refused) {
			failures++
		} else if err != nil {
			return err
		}
		if c.printJSON(reply); c.failed != nil {
			return c.failed
		}
	}
	if failures > 0 {
		return fmt.Errorf("%d of %d requests were refused", failures, number)
	}
	return nil
}

func (c *call) printResult(r model.Result, o model.Options) {
	if c.json {
		c.printJSON(r)
		return
	}
	for _, slip := range r.Corrections {
		c.warnf("read %q as %q", slip.Typed, slip.Read)
	}
	for _, d := range r.Doubts {
		c.warnf("not sure: %s", d.Message)
	}
	switch quoted := quoteAll(r.UnknownWords); len(r.UnknownWords) {
	case 0:
	case 1:
		c.warnf("unknown word %s; `purport teach` can add it, or --lexicon if it is a name", quoted)
	default:
		c.warnf("unknown words %s; `purport teach` can add them, or --lexicon if they are names", quoted)
	}
	for _, m := range r.Missing {
		c.warnf("%q still needs %q", r.Calls[m.Call].Name, m.Argument)
	}
	line := r.Form
	for _, other := range r.Alternatives[min(1, len(r.Alternatives)):] {
		if other.Confidence >= o.MinConfidence {
			line += "\t" + other.Form
		}
	}
	c.printf("%s\n", line)
	c.explain(r)
}

func quoteAll(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = strconv.Quote(word)
	}
	return strings.Join(quoted, ", ")
}

// inputLines yields each line as it arrives, in UTF-8 or after a UTF-16 mark. Of a
// line that is too long to parse it keeps just enough to be refused.
func inputLines(input io.Reader, longest int, failed *error) iter.Seq[string] {
	return func(yield func(string) bool) {
		reader := bufio.NewReaderSize(input, 2*longest)
		// Peeking at one byte never waits for more than the first line.
		if first, _ := reader.Peek(1); len(first) == 1 && first[0] >= 0xef {
			reader = bufio.NewReaderSize(transform.NewReader(reader, unicode.BOMOverride(transform.Nop)), reader.Size())
		}
		for {
			start, more, err := reader.ReadLine()
			if err != nil {
				if err != io.EOF {
					*failed = fmt.Errorf("cannot read standard input: %w", err)
				}
				return
			}
			line := string(start)
			for more {
				_, more, _ = reader.ReadLine()
			}
			if !yield(line) {
				return
			}
		}
	}
}
