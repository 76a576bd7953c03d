package speed

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/purport/purport/data"
	"github.com/purport/purport/encoder"
	"github.com/purport/purport/encoder/pretrained"
	"github.com/purport/purport/internal/engine/kernel"
	"github.com/purport/purport/internal/language/text"
	"github.com/purport/purport/internal/parser/memory"
)

// rounding notes what int8 costs in accuracy. A parser's encoder is always in int8, so this
// gives a memory the vectors of each precision itself.
func (s *session) rounding(ctx context.Context) error {
	for _, set := range []string{"banking77", "clinc150"} {
		known, errKnown := data.ReadExamples(s.assistantFile(set+"/train-10.tsv"), data.ReadOptions{})
		asked, errAsked := data.ReadExamples(s.assistantFile(set+"/dev.tsv"), data.ReadOptions{})
		if errKnown != nil || errAsked != nil {
			s.Log("skipping %s, which is not in %s; `purport data fetch %s` gets it", set, s.Data, set)
			continue
		}
		var shares [2]rightShares
		for i, precision := range []string{"f32", "int8"} {
			var err error
			if shares[i], err = classify(ctx, precision, known, asked); err != nil {
				return err
			}
		}
		s.report.Notes = append(s.report.Notes, fmt.Sprintf(
			"Of %s's development file, a memory has %.2f%% right in float32 and %.2f%% in int8; the nearest example %.2f%% and %.2f%%.",
			set, 100*shares[0].memory, 100*shares[1].memory, 100*shares[0].nearest, 100*shares[1].nearest))
	}
	return nil
}

type rightShares struct{ memory, nearest float64 }

func classify(ctx context.Context, precision string, known, asked []data.Example) (right rightShares, err error) {
	e, err := pretrained.Open(ctx, "minilm", encoder.Options{Precision: precision})
	if err != nil {
		return right, err
	}
	defer e.Close()
	var sentences []string
	all, labels := make([]memory.Example, len(known)+len(asked)), map[string]int32{}
	for i, example := range slices.Concat(known, asked) {
		labels[example.Form] = cmp.Or(labels[example.Form], int32(len(labels)+1))
		sentences, all[i].Words, all[i].Symbols = append(sentences, example.Sentence), text.Words(example.Sentence), []int32{labels[example.Form]}
	}
	vectors, err := e.Embed(ctx, sentences...)
	if err != nil {
		return right, err
	}
	for i := range all {
		all[i].Vector = vectors[i]
	}
	recaller := memory.NewRecaller().Use(memory.Flat(all[:len(known)]).Ready())
	cosines, votes, dot := make([]float32, len(known)), make([]float32, len(labels)+1), kernel.Usual().Dot
	for _, example := range all[len(known):] {
		clear(votes)
		for _, vote := range recaller.RootVotes(&example.Sentence, 0) {
			votes[vote.Symbols[0]] += vote.Weight
		}
		for k := range known {
			cosines[k] = dot(vectors[k], example.Vector)
		}
		if votes[example.Symbols[0]] == slices.Max(votes) {
			right.memory += 1 / float64(len(asked))
		}
		if all[slices.Index(cosines, slices.Max(cosines))].Symbols[0] == example.Symbols[0] {
			right.nearest += 1 / float64(len(asked))
		}
	}
	return right, nil
}
