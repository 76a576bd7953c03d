package parser

import (
	"context"
	"slices"

	"github.com/purport/purport/data"
	"github.com/purport/purport/decoder"
	"github.com/purport/purport/internal/engine/graph"
	"github.com/purport/purport/internal/language/pipeline"
	"github.com/purport/purport/internal/parser/network"
)

// scoringBatch bounds the memory that a session keeps for scoring.
const scoringBatch = 16

// A scorer is the forward pass of training, on frozen weights.
type scorer struct {
	graph   *graph.Graph
	batcher *network.Batcher
	batch   network.Batch
	loss    graph.Loss
	terms   []float32
}

// Instances returns examples as the model sees them, after any lessons.
func (p *Parser) Instances(ctx context.Context, examples []data.Example) ([]pipeline.Instance, error) {
	instances, readings := make([]pipeline.Instance, len(examples)), make([]*pipeline.Sentence, len(examples))
	for i, e := range examples {
		var err error
		if e.Sentence, _, err = p.Reword(e.Sentence, nil); err != nil {
			return nil, err
		}
		if instances[i], err = p.contents.Pipeline.Prepare(e); err != nil {
			return nil, err
		}
		readings[i] = &instances[i].Sentence
	}
	return instances, p.engine.reader.DescribeAll(ctx, readings, 1)
}

// LogLikelihoods returns the log probability of each example's form, given its
// sentence. It is for comparing wordings, so an ensemble's first member suffices.
func (p *Parser) LogLikelihoods(examples []data.Example) ([]float64, error) {
	instances, err := p.Instances(context.Background(), examples)
	if err != nil {
		return nil, err
	}
	inputs, encoded := make([]*Input, len(instances)), make([]network.Example, len(instances))
	for i, instance := range instances {
		inputs[i] = p.contents.Encode(instance.Sentence)
		encoded[i] = inputs[i].Example(instance.Symbols)
	}
	var sums []float64
	err = p.inSession(func(s *session) {
		if s.networks == nil {
			for i, in := range inputs {
				sums = append(sums, s.recalledLikelihood(in, encoded[i].Symbols))
			}
			return
		}
		if a := p.contents.Architecture; s.scorer == nil {
			s.scorer = &scorer{graph: graph.New(s.device, p.engine.members[0].Source), batcher: a.NewBatcher(s.device)}
			s.scorer.loss = a.Loss(s.scorer.graph, &s.scorer.batch, 0, 0)
		}
		for group := range slices.Chunk(encoded, scoringBatch) {
			sums = s.scorer.appendSums(sums, group)
		}
	})
	return sums, err
}

// recalledLikelihood puts a form that the memory does not list behind all that it does.
func (s *session) recalledLikelihood(in *Input, symbols []int32) float64 {
	likelihood := 0.0
	for _, f := range s.decode(in, decoder.Options{Beam: MaxBeam, Wanted: MaxBeam}) {
		if likelihood = f.LogProbability; slices.Equal(f.Symbols, symbols) {
			return likelihood
		}
	}
	return likelihood - rerankMargin
}

func (s *scorer) appendSums(sums []float64, examples []network.Example) []float64 {
	s.batch = s.batcher.Stage(examples)[0]
	s.graph.Forward()
	s.terms = s.loss.Download(s.terms)
	for i := range examples {
		from, to := s.batch.Forms.Steps(i)
		sum := 0.0
		for _, term := range s.terms[from:to] {
			sum -= float64(term)
		}
		sums = append(sums, sum)
	}
	return sums
}
