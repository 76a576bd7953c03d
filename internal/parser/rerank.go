package parser

import (
	"cmp"
	"math"
	"slices"

	"github.com/purport/purport/decoder"
	"github.com/purport/purport/internal/language/lattice"
	"github.com/purport/purport/internal/parser/network"
)

// rerankMargin is how far behind the best a form may be, in nats, and still be
// worth finishing for the reverse model or the memory to judge.
const rerankMargin = 6

// rerank shares the forms' probability out anew, by how well each explains the
// sentence. Their total stays the same.
func (c *Contents) rerank(forms []decoder.Form, in *Input) {
	if c.Reverse == nil || len(forms) < 2 {
		return
	}
	before, after := math.Inf(-1), math.Inf(-1)
	for i := range forms {
		f := &forms[i]
		before = lattice.LogAdd(before, f.LogProbability)
		f.LogProbability += c.Decoding.Rerank * c.Reverse.LogLikelihood(network.Example{Words: in.IDs, Copies: in.Copies, Symbols: f.Symbols}, c.Symbols.Len())
		after = lattice.LogAdd(after, f.LogProbability)
	}
	for i := range forms {
		forms[i].LogProbability += min(before, 0) - after
	}
	slices.SortStableFunc(forms, func(a, b decoder.Form) int { return cmp.Compare(b.LogProbability, a.LogProbability) })
}
