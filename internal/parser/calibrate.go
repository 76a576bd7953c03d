package parser

import (
	"context"
	"math"
	"slices"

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
			a := p.audit(h)
			return confidence.RecallCase{Recalled: a.recalled(h), Right: right}
		})
		*r = r.Fit(cases)
		return err
	}
	const precision = 10
	cases, err := p.Cases(ctx, examples, cores)
	p.contents.Confidence.Weights = confidence.Fit(cases, p.contents.Confidence.Weights, precision)
	return err
}

// CalibrateAlone fits a new memory's confidence to some of its own examples, each parsed as if
// it had not been given. That needs no refitting, and so no development set. The parser has
// no networks, which have seen them all, and the instances have their vectors.
func (p *Parser) CalibrateAlone(ctx context.Context, examples []data.Example, instances []pipeline.Instance, chosen []int, cores int) error {
	// A model has one example more than each case had, and any networks mend some of its errors.
	const forOneMore, forNetworks = 0.15, 0.3
	cases, err := p.casesAlone(ctx, examples, instances, chosen, cores)
	m := p.contents.Memory
	m.Confidence, m.Topic = confidence.UsualRecall().Fit(cases), confidence.LearnTopic(cases)
	if m.Confidence[0] += forOneMore; p.contents.Decoding.Recall > 0 && p.contents.Pipeline.Labels() {
		m.Confidence[0] += forNetworks
	}
	return err
}

func (p *Parser) casesAlone(ctx context.Context, examples []data.Example, instances []pipeline.Instance, chosen []int, cores int) ([]confidence.RecallCase, error) {
	most, c := 400, p.contents
	if c.Memory.Size() > 2*len(instances) {
		most = 150 // it holds words too, and each takes far longer
	}
	// Without its only few examples, a meaning is not the model's at all.
	const fewest = 3
	head := func(i int) string { return instances[i].Symbols[min(1, len(instances[i].Symbols)-1)] }
	alike := map[string]int{}
	for i := range instances {
		alike[head(i)]++
	}
	chosen = slices.DeleteFunc(slices.Clone(chosen), func(i int) bool {
		return len(instances[i].Words) == 0 || alike[head(i)] < fewest || examples[i].Turn != nil && examples[i].Turn.Pending != nil
	})
	cases := make([]confidence.RecallCase, min(most, len(chosen)))
	return cases, threads.Each(ctx, len(cases), cores, func(k int) (err error) {
		i := chosen[k*len(chosen)/len(cases)]
		view, reading := p.View(nil), instances[i].Sentence
		view.amended = &Amendment{ledger: c.Ledger.Without(&c.Statements(instances[i : i+1])[0]), memory: c.Memory.Without(i)}
		var found []Hypothesis
		if c.Pipeline.Tools != nil {
			found, err = view.Parse(examples[i].Sentence, Options{}.For(examples[i]))
		} else {
			found, err = view.Decode(reading, c.Encode(reading), Options{})
		}
		if len(found) > 0 {
			a := view.audit(&found[0])
			cases[k] = confidence.RecallCase{Recalled: a.recalled(&found[0]), Right: c.Pipeline.Same(found[0].Form, examples[i].Form)}
		}
		return err
	})
}

// CaseOf returns how a memory does on an example, or nil if that says nothing of its confidence.
func (p *Parser) CaseOf(e data.Example) *confidence.RecallCase {
	found, _ := p.Parse(e.Sentence, Options{}.For(e)) // teaching refuses what fails here
	if len(found) == 0 || found[0].taught || p.contents.Memory == nil {
		return nil
	}
	a := p.audit(&found[0])
	c := &confidence.RecallCase{Recalled: a.recalled(&found[0]), Right: p.contents.Pipeline.Same(found[0].Form, e.Form)}
	for _, x := range []*float64{&c.Familiarity, &c.Nearest, &c.LogProbability, &c.Explained, &c.New} {
		*x = math.Round(max(*x, -100)*1000) / 1000 // it is stored
	}
	return c
}

// Cases parses examples that training did not see, to fit a network's confidence to.
func (p *Parser) Cases(ctx context.Context, examples []data.Example, cores int) ([]confidence.Case, error) {
	return casesOf(ctx, p, examples, cores, func(h *Hypothesis, right bool) confidence.Case {
		a := p.audit(h)
		return confidence.Case{Features: p.contents.Confidence.Features(a.outline, h.LogProbability), Credit: p.credit(a.audit), Right: right}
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
