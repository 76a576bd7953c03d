package speed

import (
	"context"
	"fmt"
	"slices"

	"github.com/purport/purport/data"
	"github.com/purport/purport/encoder"
	"github.com/purport/purport/encoder/pretrained"
	"github.com/purport/purport/internal/engine/kernel"
)

// rounding notes what int8 costs in accuracy. A parser's encoder is always in int8, so this
// uses the plainest classifier: the label of the nearest example.
func (s *session) rounding(ctx context.Context) error {
	for _, set := range []string{"banking77", "clinc150"} {
		known, errKnown := data.ReadExamples(s.assistantFile(set+"/train-10.tsv"), data.ReadOptions{})
		asked, errAsked := data.ReadExamples(s.assistantFile(set+"/dev.tsv"), data.ReadOptions{})
		if errKnown != nil || errAsked != nil {
			s.Log("skipping %s, which is not in %s; `purport data fetch %s` gets it", set, s.Data, set)
			continue
		}
		var shares [2]float64
		for i, precision := range []string{"f32", "int8"} {
			var err error
			if shares[i], err = nearestIsRight(ctx, precision, known, asked); err != nil {
				return err
			}
		}
		s.report.Notes = append(s.report.Notes, fmt.Sprintf(
			"The nearest example has the right label for %.1f%% of %s's development file in float32, and %.1f%% in int8.", 100*shares[0], set, 100*shares[1]))
	}
	return nil
}

func nearestIsRight(ctx context.Context, precision string, known, asked []data.Example) (share float64, err error) {
	e, err := pretrained.Open(ctx, "minilm", encoder.Options{Precision: precision})
	if err != nil {
		return 0, err
	}
	defer e.Close()
	var sentences []string
	for _, example := range slices.Concat(known, asked) {
		sentences = append(sentences, example.Sentence)
	}
	vectors, err := e.Embed(ctx, sentences...)
	if err != nil {
		return 0, err
	}
	cosines, dot := make([]float32, len(known)), kernel.Usual().Dot
	for i, example := range asked {
		for k := range known {
			cosines[k] = dot(vectors[k], vectors[len(known)+i])
		}
		if known[slices.Index(cosines, slices.Max(cosines))].Form == example.Form {
			share += 1 / float64(len(asked))
		}
	}
	return share, nil
}
