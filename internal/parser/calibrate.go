package parser

import (
	"context"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/pipeline"
	"github.com/purport/purport/internal/parser/confidence"
	"github.com/purport/purport/internal/threads"
)

// Calibrate adapts a new parser's confidence to examples that training did not see. A
// weight moves only as far as some hundred examples can show that it should.
func (p *Parser) Calibrate(ctx context.Context, examples []data.Example, cores int) error {
	if r := p.contents.recall(); r != nil {
		cases, err := casesOf(ctx, p, examples, cores, func(h *Hypothesis, right bool) confidence.RecallCase {
			return confidence.NewRecallCase(h.Familiarity, h.leastLogProbability(), right)
		})
		*r = r.Fit(cases)
		return err
	}
	const precision = 10
	cases, err := p.Cases(ctx, examples, cores)
	p.contents.Confidence.Weights = confidence.Fit(cases, p.contents.Confidence.Weights, precision)
	return err
}

// Cases parses examples that training did not see, to fit a network's confidence to.
func (p *Parser) Cases(ctx context.Context, examples []data.Example, cores int) ([]confidence.Case, error) {
	return casesOf(ctx, p, examples, cores, func(h *Hypothesis, right bool) confidence.Case {
		return confidence.Case{Features: p.contents.Confidence.Features(h.outline(), h.LogProbability), Right: right}
	})
}

// casesOf leaves the case of a sentence with no form zero, so that it moves no weight.
func casesOf[Case any](ctx context.Context, p *Parser, examples []data.Example, cores int, judge func(best *Hypothesis, right bool) Case) ([]Case, error) {
	cases := make([]Case, len(examples))
	return cases, threads.Each(ctx, len(examples), cores, func(i int) error {
		hypotheses, err := p.Parse(examples[i].Sentence, Options{}.For(examples[i]))
		if err != nil {
			return pipeline.Locate(examples[i], err)
		}
		if len(hypotheses) > 0 {
			cases[i] = judge(&hypotheses[0], p.contents.Pipeline.Same(hypotheses[0].Form, examples[i].Form))
		}
		return nil
	})
}
