package parser

import (
	"math"
	"slices"

	"github.com/purport/purport/internal/language/calls"
	"github.com/purport/purport/internal/language/doubt"
	"github.com/purport/purport/internal/language/schema"
	"github.com/purport/purport/internal/language/vocab"
	"github.com/purport/purport/internal/language/wordclass"
	"github.com/purport/purport/internal/parser/account"
	"github.com/purport/purport/internal/parser/confidence"
)

// doubtfulShare keeps an assistant from acting on a doubtful form.
const doubtfulShare = doubt.ActsAt - 0.03

const (
	// negligible is the odds below which an audit is clean. Those up to usualOdds are
	// already in the fitted weights.
	negligible, usualOdds = 0.25, 0.1
	// taughtConfidence is that of a sentence which a lesson has word for word.
	taughtConfidence = 0.99
)

// An assessment is what bears on the confidence in one form.
type assessment struct {
	confidence float64
	// onTopic is the probability that the sentence means anything that the model can say.
	onTopic float64
	audit   account.Audit
	// outline lacks the words that the audit found harmless.
	outline confidence.Parse
}

// audit is the part of assess that needs no fitted weights.
func (p *Parser) audit(h *Hypothesis) (a assessment) {
	a.outline = h.outline()
	// An answer need only give values, and "no tool" has nothing to account for.
	exempt := h.Calls != nil && (len(h.Calls) == 0 || slices.Contains(h.Symbols, calls.Answer))
	if ledger := p.ledger(); ledger != nil && !exempt {
		statement := p.contents.statement(&h.Reading, h.Symbols, a.outline)
		for i, w := range a.outline.Words {
			statement.Words[i].Trained = int(w.ID) >= p.Base().contents.Words.Len()
			if h.Calls != nil && !h.commanded[i] { // it joins two commands
				statement.Words[i].Role = confidence.Quoted
			}
		}
		a.audit = ledger.Audit(&statement, p.contents.Pretrained != nil)
		for i, w := range a.outline.Words {
			if a.audit.Harmless[i] && w.ID == vocab.Unknown || w.ID == vocab.Unknown && ledger.Count(h.Reading.Words[i]) > 0 {
				a.outline.Words[i].ID = confidence.Excused
			}
		}
	}
	return a
}

// recalled returns the inputs of a memory's confidence. Networks may lower the odds of its
// form but not raise them, since it is calibrated without them.
func (a *assessment) recalled(h *Hypothesis) confidence.Recalled {
	return confidence.Recalled{
		Familiarity: h.Familiarity, Nearest: h.Nearest, LogProbability: min(h.LogProbability, h.Recalled),
		Explained: a.audit.Explained, New: a.audit.New,
	}
}

// topic returns the one by which a form is judged. A tool's description is further from what
// people say than they are from each other.
func (p *Parser) topic(h *Hypothesis) confidence.Topic {
	usual, m := confidence.UsualTopic(), p.contents.Memory
	if m == nil || m.Topic == (confidence.Topic{}) {
		return usual
	}
	if (p.described(h) || slices.Contains(h.Symbols, calls.Answer)) && usual.Least < m.Topic.Least {
		return usual
	}
	return m.Topic
}

// described reports whether a form calls a tool that the model has hardly any examples of.
func (p *Parser) described(h *Hypothesis) bool {
	const enough = 3
	return slices.ContainsFunc(h.Calls, func(c calls.Call) bool { return p.contents.Pipeline.Tools.Seen[c.Name].Examples < enough })
}

// restsOnValues reports whether a call has only its values to speak for it, as in "paint the hall".
func (p *Parser) restsOnValues(h *Hypothesis, a account.Audit) bool {
	return h.Calls != nil && a.Explained == 0 && a.New > 0 && slices.Max(h.Sources) >= 0 && !p.described(h)
}

// lacksText reports whether an unknown word ends the sentence of a call that could take it as
// text, and has no argument.
func (p *Parser) lacksText(h *Hypothesis, word int) bool {
	if len(h.Calls) == 0 || word < len(h.Reading.Words)-1 || wordclass.IsWord(h.Reading.Copies[word]) {
		return false
	}
	last := h.Calls[len(h.Calls)-1]
	return len(last.Arguments) == 0 && slices.ContainsFunc(p.contents.Pipeline.Tools.Tool(last.Name).Slots, func(s *schema.Slot) bool { return s.Type == schema.Text })
}

// credit returns what a clean audit adds to the log odds of a network's form.
func (p *Parser) credit(a account.Audit) float64 {
	if ledger := p.ledger(); ledger != nil && a.Odds < negligible {
		return 0.55 + 0.75*ledger.Strictness()
	}
	return 0
}

func (p *Parser) assess(h *Hypothesis) assessment {
	c, a := p.contents, p.audit(h)
	switch r := c.recall(); {
	case h.taught:
		a.confidence, a.onTopic, a.audit = taughtConfidence, 1, account.Audit{}
	case r != nil:
		if p.amended != nil && p.amended.recall != nil {
			r = p.amended.recall
		}
		a.onTopic = p.topic(h).Probability(a.recalled(h))
		a.confidence = a.onTopic * r.Confidence(a.recalled(h))
	case c.Confidence != nil:
		a.confidence, a.onTopic = c.Confidence.Confidence(a.outline, h.LogProbability, p.credit(a.audit))
	default:
		a.confidence, a.onTopic = math.Exp(h.LogProbability), 1
	}
	odds := max(0, a.audit.Odds-usualOdds)
	for i, f := range a.audit.Findings {
		if f.Kind == account.Unknown && (p.restsOnValues(h, a.audit) || p.lacksText(h, f.Word)) {
			a.audit.Findings[i].Odds, odds = f.Odds+0.5, odds+0.5
		}
	}
	if ledger := p.ledger(); ledger != nil && c.Pretrained == nil && a.audit.New > 0 && h.Calls == nil {
		odds += ledger.Unseen / (1 - ledger.Unseen) // with few examples, new words are likely a new meaning
	}
	a.confidence, a.onTopic = a.confidence*(1-h.offTopic)/(1+odds), a.onTopic*(1-h.offTopic)
	if h.Doubtful {
		a.confidence *= doubtfulShare
	}
	return a
}

// Confidences returns the probability that each of a sentence's forms is right. The others
// follow the best in the decoder's proportions, as far as a total of 1 allows. If the best
// has less than wanted, the doubts say why.
func (p *Parser) Confidences(hypotheses []Hypothesis, wanted float64) ([]float64, []doubt.Doubt) {
	best := &hypotheses[0]
	a, confidences := p.assess(best), make([]float64, len(hypotheses))
	confidences[0] = a.confidence
	left := 1 - confidences[0]
	for i := 1; i < len(hypotheses) && !math.IsInf(hypotheses[i].LogProbability, -1); i++ {
		confidences[i] = min(left, confidences[0]*math.Exp(min(0, hypotheses[i].LogProbability-best.LogProbability)))
		left -= confidences[i]
	}
	if a.confidence >= wanted && (best.Calls == nil || len(best.Calls) > 0) {
		return confidences, nil
	}
	return confidences, p.doubts(best, &a)
}

// UnknownWords returns, as typed and once each, the words that the network has no
// embedding for, apart from names and from text that the form quotes.
func (p *Parser) UnknownWords(h *Hypothesis) []string {
	unknown := []string{}
	if !slices.Contains(h.Input.unknown, true) {
		return unknown
	}
	for i, word := range h.outline().Words {
		if typed := h.Reading.Surface[i]; word.Unknown() && p.count(h.Reading.Copies[i]) == 0 && !slices.Contains(unknown, typed) {
			unknown = append(unknown, typed)
		}
	}
	return unknown
}
