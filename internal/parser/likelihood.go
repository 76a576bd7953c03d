package parser

import (
	"slices"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/graph"
	"github.com/purport/purport/internal/network"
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

// Example returns a sentence and its form as the network sees them.
func (p *Parser) Example(e data.Example) (_ network.Example, err error) {
	if e.Sentence, _, err = p.Reword(e.Sentence, nil); err != nil {
		return network.Example{}, err
	}
	instance, err := p.contents.Pipeline.Prepare(e)
	if err != nil {
		return network.Example{}, err
	}
	return p.contents.Encode(instance.Sentence).Example(instance.Symbols), nil
}

// LogLikelihoods returns the log probability of each example's form, given its
// sentence. It is for comparing wordings, so an ensemble's first member suffices.
func (p *Parser) LogLikelihoods(examples []network.Example) ([]float64, error) {
	s := p.acquire()
	if s.scorer == nil {
		member := p.engine.members[0]
		s.scorer = &scorer{graph: graph.New(s.device, member.Source), batcher: member.NewBatcher(s.device)}
		s.scorer.loss = member.Loss(s.scorer.graph, &s.scorer.batch, 0, 0)
	}
	var sums []float64
	for group := range slices.Chunk(examples, scoringBatch) {
		sums = s.scorer.appendSums(sums, group)
	}
	if err := s.device.Sync(); err != nil {
		s.device.Close()
		return nil, err
	}
	p.release(s)
	return sums, nil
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
