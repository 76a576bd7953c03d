package induce

import (
	"slices"

	"github.com/purport/purport/data"
)

const (
	// maxTrials is about how many sentences the network scores for one choice, and
	// maxScoredUses the most uses that it scores a candidate on.
	maxTrials, maxScoredUses = 24, 3
	// networkWeight is how much its verdict counts beside the prior.
	networkWeight = 3
	// clearLead is the margin of the prior, in nats over all uses, at which a candidate
	// that explains every use is taken without comparing.
	clearLead = 10
	// leastGain is what a candidate that explains none must add to their likelihood.
	leastGain = 1
	// enoughUses is how many have to agree on a phrase to leave no doubt of its extent.
	enoughUses = 3
	// maxChosen is the most rules for one target.
	maxChosen = 3
)

// choose returns the best rule for the target of some uses, if there is one. Few
// pairs leave in doubt which neighbouring words belong to the new wording, so a
// rule that takes some in is followed by the best of those that take in fewer.
func (l *learner) choose(uses []use) (chosen []finding) {
	for candidates := l.propose(uses); len(candidates) > 0 && len(chosen) < maxChosen; {
		best, ok := l.best(uses, candidates)
		if !ok {
			break
		}
		chosen = append(chosen, best.finding)
		if l.explained(best, uses) >= enoughUses {
			break
		}
		candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return c.at == best.at || !best.at.Contains(c.at) })
	}
	return chosen
}

// best weighs the prior of the leading candidates with the likelihood of the forms.
// It returns none unless that explains a use, or at least brings the forms nearer.
func (l *learner) best(uses []use, candidates []candidate) (best candidate, ok bool) {
	scored := uses[:min(len(uses), maxScoredUses)]
	leaders := l.leaders(uses[0], candidates, maxTrials/len(scored))
	if len(leaders) == 0 {
		return best, false
	}
	ahead := len(leaders) == 1 || (leaders[0].prior-leaders[1].prior)*float64(len(uses)) > clearLead
	if ahead && l.explained(leaders[0], uses) == len(uses) {
		return leaders[0], true
	}
	likelihoods := l.likelihoods(scored, leaders)
	if l.err != nil {
		return best, false
	}
	untaught, winner := likelihoods[len(leaders)], 0
	for i, c := range leaders {
		if c.prior+networkWeight*likelihoods[i] > leaders[winner].prior+networkWeight*likelihoods[winner] {
			winner = i
		}
	}
	best = leaders[winner]
	return best, l.explained(best, uses) > 0 || best.Name == nil && likelihoods[winner] > untaught+leastGain
}

// leaders returns the first candidates that match no training sentence and that make
// different sentences of a use.
func (l *learner) leaders(u use, candidates []candidate, n int) (leaders []candidate) {
	seen := map[string]bool{}
	for _, c := range candidates {
		if len(leaders) == n {
			break
		}
		s := l.try(u.sentence, c.finding)
		if key := s.Key(s.All()); !seen[key] && s.Text != u.sentence.Text && key != "" && l.Corpus.matchesNone(c.Rule) {
			seen[key], leaders = true, append(leaders, c)
		}
	}
	return leaders
}

func (l *learner) explained(c candidate, uses []use) (count int) {
	for _, u := range uses {
		if l.explains(u.analysis, l.try(u.sentence, c.finding)) {
			count++
		}
	}
	return count
}

// likelihoods returns the mean log probability of the uses' forms under each
// candidate, and last under none.
func (l *learner) likelihoods(uses []use, candidates []candidate) []float64 {
	var examples []data.Example
	for _, u := range uses {
		// A form's conjuncts may come in any order, but the network prefers one that
		// follows the sentence. The known side's order would count against all alike.
		form := u.Form
		if own := l.parse(l.try(u.sentence, candidates[0].finding).Text); l.Book.Pipeline.Same(own, form) {
			form = own
		}
		for i := range len(candidates) + 1 {
			s := u.sentence
			if i < len(candidates) {
				s = l.try(s, candidates[i].finding)
			}
			examples = append(examples, data.Example{Sentence: s.Text, Form: form})
		}
	}
	each, err := l.Parser.LogLikelihoods(examples)
	l.fail(err)
	means := make([]float64, len(candidates)+1)
	for i, likelihood := range each {
		means[i%len(means)] += likelihood / float64(len(uses))
	}
	return means
}
