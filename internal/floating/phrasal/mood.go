package phrasal

import (
	"fmt"
	"slices"
	"strings"

	"github.com/purport/purport/internal/floating/english"
	"github.com/purport/purport/internal/language/doubt"
)

func phrases(list string) (all []words) {
	for phrase := range strings.SplitSeq(list, ", ") {
		all = append(all, strings.Fields(phrase))
	}
	return all
}

var (
	// requests are the questions that ask for an action.
	requests = phrases("would you mind, do you mind, can you, could you, would you, will you, can u, could u, can we, could we, any chance you could")
	// openings may stand before the verb.
	openings = phrases("please, pls, plz, kindly, hey, hi, hello, ok, okay, oh, so, well, alright, actually, yes, yeah, um, oops, sorry, good news, great news, just, go ahead and, let 's, lets, " +
		"don't forget to, do not forget to, remember to, make sure to, be sure to, it 's time to, time to, you can, feel free to, " +
		"i want you to, i need you to, i 'd like you to, i would like you to, i want to, i need to, i 'd like to, i would like to, " +
		"we want to, we need to, we 'd like to, we have to, we should, need to")
	// courtesies may stand anywhere.
	courtesies = phrases("please, pls, plz, thanks, thank you, thx, cheers, kindly, for me, for us, for now, for good, right now, right away, straight away, " +
		"at once, asap, immediately, now, too, as well, again, instead, altogether, entirely, completely, permanently, currently, actually, really, still, yet, " +
		"from now on, going forward, if you can, if you could, if you would, if you don't mind, if possible, when you can, " +
		"when you get a chance, make sure, would you, will you, could you, can you, i want, i need, i 'd like, i would like, we need, " +
		"as it is, as they are, as is, no matter what, all the way")
)

// phraseAt returns the length of the first of some phrases that starts at token i, or 0.
func phraseAt(tokens []english.Token, i int, list []words) int {
	for _, phrase := range list {
		matches := func(t english.Token, word string) bool { return t.Text == word }
		if i+len(phrase) <= len(tokens) && slices.EqualFunc(tokens[i:i+len(phrase)], phrase, matches) {
			return len(phrase)
		}
	}
	return 0
}

// dropOpening takes "could you please" and the like from the start.
func (s *sentence) dropOpening() {
	for {
		n := phraseAt(s.tokens, 0, requests)
		if s.requested = s.requested || n > 0; n == 0 && !s.vocabulary.has(s.tokens[0].Lemma) {
			n = phraseAt(s.tokens, 0, openings)
		}
		if s.is(0, ", - ! .") {
			n = 1
		}
		if n == 0 || n >= len(s.tokens) {
			return
		}
		s.tokens = s.tokens[n:]
	}
}

// idleness says why a token needs no place in the call.
type idleness byte

const (
	courtesy idleness = iota + 1
	aside             // of a reason or remark; it is listed as unused, but draws no doubt
)

func (s *sentence) markCourtesies() {
	for i := range s.tokens {
		n := phraseAt(s.tokens, i, courtesies)
		if n == 0 || slices.ContainsFunc(s.owner[i:i+n], func(m *mention) bool { return m != nil }) || n == 1 && s.vocabulary.has(s.tokens[i].Lemma) {
			continue
		}
		s.requested = s.requested || phraseAt(s.tokens, i, requests) > 0
		for j := i; j < i+n; j++ {
			s.idle[j] = courtesy
		}
	}
}

// endsClause reports whether token i is a mark between two clauses.
func (s *sentence) endsClause(i int) bool {
	return i >= 0 && s.is(i, ", ; . - — : !") && s.owner[i] == nil && (s.at(i+1).Spaced || s.is(i, "—"))
}

// retractions keep a remark from being an aside.
const retractions = "mean meant only except but keep wait kidding joking actually instead rather first yet sure think mind " +
	english.Conditionals + " " + english.Hedges

// markAsides finds a statement before the request, as in "Ana can't come, so
// cancel her seat", and a reason after it.
func (s *sentence) markAsides() {
	start := 0
	if s.is(0, english.Subjects+" the our my mr mrs ms dr") && !s.is(0, "you") || s.owner[0] != nil && s.kind(0) != constantSense {
		for i := 2; i < len(s.tokens) && start == 0; i++ {
			verb := s.skip(i+1, "so")
			for n := 1; n > 0; verb += n {
				n = max(phraseAt(s.tokens, verb, openings), phraseAt(s.tokens, verb, requests))
			}
			if (s.endsClause(i) || s.is(i, "so")) && s.opensRequest(verb) && !s.is(i-1, english.Negators+" "+english.Questioners+" must do however") {
				start = verb
			}
		}
		if start > 0 && !s.hasWithin(0, start, retractions+" ?") {
			s.markAside(0, start)
			s.requested = s.requested || anyWithin(0, start, func(i int) bool { return phraseAt(s.tokens, i, requests) > 0 })
		}
	}
	for i := start + 2; i+1 < len(s.tokens); i++ {
		isReason := s.is(i, "because cos") || s.is(i, "since as so") && s.is(i+1, english.Subjects+" that") ||
			s.endsClause(i) && (s.is(i+1, english.Subjects) && !s.is(i+1, "you") || s.is(i+1, "the") && s.isFree(i+2) && s.is(i+3, "is are was were has 's"))
		if s.keeps(i) && s.hasWithin(i, i+4, "else rest others other") && !anyWithin(i, len(s.tokens), func(j int) bool { return s.kind(j) != "" && s.kind(j) != constantSense || j > i && s.opensRequest(j) }) {
			s.release(i, len(s.tokens)) // "and leave the others on" asks for nothing
			s.markAside(i, len(s.tokens))
			return
		}
		if !isReason || s.owner[i] != nil || s.idle[i+1] != 0 {
			continue
		}
		asks := func(j int) bool {
			return s.owner[j] != nil && (s.kind(j) == nameSense || family(s.kind(j)) == cardinalSense || s.is(i, "so") && family(s.kind(j)) == placeSense) ||
				s.tokens[j].Text == s.tokens[j].Lemma && s.opensRequest(j) && s.is(j-1, "to not don't never can't shouldn't and then")
		}
		if !s.hasWithin(i, len(s.tokens), retractions) && !anyWithin(i, len(s.tokens), asks) {
			s.release(i, len(s.tokens))
			s.markAside(i, len(s.tokens))
		}
		return
	}
}

func (s *sentence) markAside(start, end int) {
	for i := start; i < end; i++ {
		if s.idle[i] == 0 && (start > 0 || !s.isProper(i)) {
			s.idle[i] = aside
		}
	}
}

// isProper reports whether token i is written as a name.
func (s *sentence) isProper(i int) bool {
	token := s.tokens[i]
	return i > 0 && token.Part == english.Content && token.Raw != token.Text && token.Raw != strings.ToUpper(token.Raw)
}

func (s *sentence) doubt(kind string, start, end int, format string) doubt.Doubt {
	said := english.Join(s.tokens[start:end])
	return doubt.Doubt{Kind: kind, Words: []string{said}, Message: fmt.Sprintf(format, said)}
}

// moodDoubts finds what makes a sentence something other than an order to act
// now, whichever call it speaks of.
func (s *sentence) moodDoubts() []doubt.Doubt {
	for i, token := range s.tokens {
		if s.owner[i] != nil || s.idle[i] != 0 {
			continue
		}
		kind, message := "", ""
		isOwn := s.vocabulary.has(token.Lemma)
		switch {
		case s.is(i, english.Negators) && !isOwn && !s.isHyphenated(i) && (i <= s.verb || !anyWithin(0, i, s.asksForAction)), s.is(i, "stop quit") && s.isGerund(i+1),
			s.keeps(i) && s.verb < 0:
			kind, message = doubt.Negation, "%q says not to act"
		case s.is(i, english.Conditionals) && !isOwn && s.kind(i+1) != timeSense && (i > 0 || !s.has("?")),
			s.is(i, "before after") && s.is(i+1, english.Subjects), s.is(i, "case") && s.is(i-1, "in"), s.is(i, "soon long") && s.is(i-1, "as"):
			kind, message = doubt.Condition, "%q sets a condition, and a call can only be made now; say it when it holds"
		case s.asksAt(i), s.is(i, "?") && !s.requested:
			kind, message = doubt.Question, "%q makes it a question, not an instruction"
		case s.is(i, english.Hedges):
			kind, message = doubt.Question, "%q leaves it open whether to act"
		default:
			continue
		}
		return []doubt.Doubt{s.doubt(kind, i, i+1, message)}
	}
	return nil
}

func (s *sentence) asksForAction(i int) bool {
	return s.idle[i] == 0 && (s.opensRequest(i) || s.isParticle(i))
}

// isHyphenated tells the "no" of "no-show".
func (s *sentence) isHyphenated(i int) bool {
	return s.is(i+1, "-") && !s.tokens[i+1].Spaced && !s.at(i+2).Spaced
}

func (s *sentence) isGerund(i int) bool {
	return strings.HasSuffix(s.at(i).Text, "ing") && s.opensRequest(i)
}

func (s *sentence) asksAt(i int) bool {
	isInverted := s.is(i, english.Questioners+" do have") && s.is(i+1, "i we you") && !s.is(i, "what which who whom where when")
	return i == 0 && s.is(i, english.Questioners) || isInverted && (i == 0 || s.endsClause(i-1))
}
