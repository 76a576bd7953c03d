package assistant

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/purport/purport/bench/internal/dataset"
	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/calls"
	"github.com/purport/purport/model"
)

// A variant is one more test of a row of tool calls.
type variant struct {
	name string
	// The files are in the row's folder. Without a dev file, the row's own serves.
	test, dev string
	// withArguments keeps only the sentences that name one.
	withArguments bool
	// oneByOne parses each command of a sentence alone, as the row's own file has it.
	oneByOne bool
}

func callRows() []row {
	of := func(name, folder, train string, variants ...variant) row {
		folder = "assistant/" + folder + "/"
		r := row{name: name, files: dataset.Files{Test: dataset.File{Path: folder + "test.jsonl"}}, dev: folder + "dev.jsonl", variants: variants}
		if train != "" {
			r.files.Train.Path = folder + train
		}
		return r
	}
	withArguments, answers := variant{name: "with arguments", withArguments: true}, variant{name: "answers", test: "answers-test.jsonl", dev: "answers-dev.jsonl"}
	rows := []row{
		of("snips", "snips", "train-70.jsonl",
			variant{name: "allcaps", test: "allcaps.jsonl"}, variant{name: "misspellings", test: "misspellings.jsonl"},
			variant{name: "several", test: "several-test.jsonl", dev: "several-dev.jsonl"},
			variant{name: "several, one by one", test: "several-test.jsonl", dev: "several-dev.jsonl", oneByOne: true}),
		of("snips-whole", "snips", "train.jsonl"),
		of("sgd", "sgd", "train-20.jsonl", withArguments, answers),
		of("sgd-described", "sgd", ""),
	}
	for i := range rows[2:] {
		rows[2+i].tools = "assistant/sgd/tools.json"
	}
	return rows
}

func namesNoArgument(e data.Example) bool {
	parsed, _ := calls.Parse(e.Form)
	return !slices.ContainsFunc(parsed, func(c calls.Call) bool { return len(c.Arguments) > 0 })
}

// scoreOneByOne returns the share of joined sentences whose commands are all right, each
// parsed as the single sentence that it was.
func scoreOneByOne(ctx context.Context, program, modelPath string, singles, joined []data.Example) (score, error) {
	var sentences strings.Builder
	for _, e := range singles {
		sentences.WriteString(e.Sentence + "\n")
	}
	command := exec.CommandContext(ctx, program, "parse", "-m", modelPath, "--threads", "1", "--json")
	command.Stdin = strings.NewReader(sentences.String())
	output, err := command.Output()
	if err != nil {
		return score{}, fmt.Errorf("%s failed: %w", command, err)
	}
	golds, right, results := make([][]calls.Call, len(singles)), make([]bool, len(singles)), json.NewDecoder(bytes.NewReader(output))
	for i, e := range singles {
		var r model.Result
		if err := results.Decode(&r); err != nil {
			return score{}, err
		}
		parsed, _ := calls.Parse(r.Form)
		golds[i], _ = calls.Parse(e.Form)
		right[i] = calls.Same(parsed, golds[i])
	}
	var s score
	for _, e := range joined {
		parts, _ := calls.Parse(e.Form)
		all := 1.0
		for _, part := range parts {
			found := -1
			for i, single := range singles {
				if strings.Contains(e.Sentence, single.Sentence) && calls.Same(golds[i], []calls.Call{part}) {
					found = i
				}
			}
			if found < 0 {
				return s, fmt.Errorf("%s:%d has a command that is no single example", e.File, e.Line)
			} else if !right[found] {
				all = 0
			}
		}
		s.Accuracy += all / float64(len(joined))
	}
	return s, nil
}
