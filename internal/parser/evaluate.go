package parser

import (
	"context"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/cores"
	"github.com/purport/purport/internal/pipeline"
)

// Each calls do for 0 to n−1 on the given number of goroutines, or one for each
// core. It stops at the first error, or when the context ends.
func Each(ctx context.Context, n, threads int, do func(i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	for range min(n, cores.Limit(threads)) {
		group.Go(func() error {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				if err := ctx.Err(); err != nil {
					return err
				}
				if err := do(i); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// Judge reports for each example whether the parser's best form is its gold one.
func (p *Parser) Judge(ctx context.Context, examples []data.Example, o Options, threads int) ([]bool, error) {
	right := make([]bool, len(examples))
	return right, Each(ctx, len(examples), threads, func(i int) error {
		hypotheses, err := p.Parse(examples[i].Sentence, o)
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
