package parser

import (
	"context"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/pipeline"
	"github.com/purport/purport/internal/threads"
)

// Judge reports for each example whether the parser's best form is its gold one.
func (p *Parser) Judge(ctx context.Context, examples []data.Example, o Options, cores int) ([]bool, error) {
	right := make([]bool, len(examples))
	return right, threads.Each(ctx, len(examples), cores, func(i int) error {
		hypotheses, err := p.Parse(examples[i].Sentence, o.For(examples[i]))
		if err != nil {
			return pipeline.Locate(examples[i], err)
		}
		right[i] = len(hypotheses) > 0 && p.contents.Pipeline.Same(hypotheses[0].Form, examples[i].Form)
		return nil
	})
}

// Share returns the share of true values, or 0 for none.
func Share(right []bool) float64 {
	count := 0
	for _, r := range right {
		if r {
			count++
		}
	}
	return float64(count) / float64(max(len(right), 1))
}
