package train

import (
	"slices"

	"github.com/purport/purport/decoder"
	"github.com/purport/purport/internal/language/notation"
	"github.com/purport/purport/internal/language/pipeline"
)

// copiedShare returns the share of instances whose form has a rare symbol, or a
// rare head, that their sentence could supply. It estimates how often new
// sentences will need one that training never saw.
func copiedShare(instances []pipeline.Instance, onlyHeads bool) float64 {
	rare := pipeline.RareSymbols(instances)
	copied := 0
	for _, instance := range instances {
		for i, symbol := range instance.Symbols {
			if rare(symbol) && (!onlyHeads || isHead(instance.Symbols, i)) && slices.Contains(instance.Copies, symbol) {
				copied++
				break
			}
		}
	}
	return float64(copied) / float64(len(instances))
}

// pointerShare is copiedShare for the recipe. No word of a sentence is ever a new label.
func pointerShare(p *pipeline.Pipeline, instances []pipeline.Instance) float64 {
	if p.Labels() {
		return 0
	}
	return copiedShare(instances, false)
}

func isHead(symbols []string, i int) bool { return i > 0 && symbols[i-1] == notation.Open }

// sortForms puts the children of unordered operators in one order.
func sortForms(p *pipeline.Pipeline, instances []pipeline.Instance) {
	for i := range instances {
		instances[i].Symbols = p.Canonical(instances[i].Symbols)
	}
}

func grammarOf(instances []pipeline.Instance) decoder.Grammar {
	// It takes this share of the forms, and ten at least, to show that operators are
	// words of the sentence. A small set always has a few rare ones that look so.
	openClass := max(0.02, 10/float64(len(instances)))
	return decoder.Grammar{
		OneRoot:    !slices.ContainsFunc(instances, func(in pipeline.Instance) bool { return len(notation.Trees(in.Symbols)) != 1 }),
		Flat:       !slices.ContainsFunc(instances, func(in pipeline.Instance) bool { return slices.Contains(in.Symbols, notation.Open) }),
		KnownHeads: copiedShare(instances, true) < openClass,
	}
}
