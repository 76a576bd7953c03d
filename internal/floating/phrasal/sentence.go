package phrasal

import (
	"slices"
	"time"

	"github.com/purport/purport/floating/world"
	"github.com/purport/purport/internal/floating/english"
	"github.com/purport/purport/internal/floating/kb"
)

// Occasion is what an instruction may rely on beside the state.
type Occasion struct {
	Now time.Time
	// Previous holds the calls that "it" and "the same" refer to, on this state's entities.
	Previous []kb.Step
	// Continues says that the words are a [Clause] that borrows its verb.
	Continues bool
	// Embed, if set, returns a vector for each text, or nil if it fails.
	Embed func(texts []string) [][]float32
}

// sentence is an instruction as it relates to one application and state.
type sentence struct {
	*kb.Caller
	Occasion
	description
	tokens    []english.Token
	requested bool       // it is a question only out of courtesy
	idle      []idleness // of each token, or 0
	mentions  []*mention
	owner     []*mention               // of each token, or nil
	verb      int                      // the place of the main verb, or -1
	particle  int                      // and of its particle
	classes   [][]string               // of each token, its classes of synonyms
	kin       [][]string               // by method and token; see relate
	number    string                   // see grammaticalNumber
	guessed   []bool                   // of each token: the encoder gave it its lemma
	akin      []map[world.Type]float32 // of each unknown noun: its cosine with each type
	// scaled holds the property that is nearest in meaning to a scale that none names.
	scaled map[string]string
}

func newSentence(tokens []english.Token, caller *kb.Caller, occasion Occasion) *sentence {
	s := &sentence{Caller: caller, Occasion: occasion, description: describe(caller.App), tokens: english.Regularize(tokens), verb: -1, particle: -1}
	s.dropOpening()
	s.mendVerb()
	s.owner, s.idle, s.classes = make([]*mention, len(s.tokens)), make([]idleness, len(s.tokens)), make([][]string, len(s.tokens))
	names := s.indexNames()
	s.findMentions(names)
	s.markCourtesies()
	s.findLooseNames(names)
	s.markAsides()
	s.verb = s.findVerb()
	s.particle = s.findParticle()
	s.relateMethods()
	s.findReferences()
	s.findTexts()
	s.gloss(names)
	s.joinMoments()
	s.joinRanges()
	s.describeContexts()
	s.number = s.grammaticalNumber()
	return s
}

func (s *sentence) relateMethods() {
	for i := range s.tokens {
		if s.tokens[i].Part == english.Content && (i == s.verb || s.is(i, "hold") && s.is(i-1, "on") || !s.followsDeterminer(i) && !s.isTypeWord(s.tokens[i].Lemma)) {
			s.classes[i] = english.Synonyms(s.verbAt(i))
		}
	}
	for method := range s.App.Methods {
		s.kin = append(s.kin, s.relate(method))
	}
}

func (s *sentence) at(i int) english.Token { return english.At(s.tokens, i) }

func (s *sentence) is(i int, list string) bool { return english.In(s.at(i).Text, list) }

// kind returns that of the mention which has token i, or "".
func (s *sentence) kind(i int) string {
	if i < 0 || i >= len(s.owner) || s.owner[i] == nil {
		return ""
	}
	return s.owner[i].kind()
}

func anyWithin(start, end int, test func(i int) bool) bool {
	for i := start; i < end; i++ {
		if test(i) {
			return true
		}
	}
	return false
}

func (s *sentence) hasWithin(start, end int, list string) bool {
	return anyWithin(start, end, func(i int) bool { return s.is(i, list) })
}

// has reports whether any token, outside names and asides, is in a list.
func (s *sentence) has(list string) bool {
	return anyWithin(0, len(s.tokens), func(i int) bool { return s.is(i, list) && s.idle[i] != aside && s.kind(i) != nameSense })
}

// says reports whether any token has one of some lemmas.
func (s *sentence) says(w words) bool {
	return slices.ContainsFunc(s.tokens, func(t english.Token) bool { return w.has(t.Lemma) })
}

// isFree reports whether token i is a content word outside every mention and aside.
func (s *sentence) isFree(i int) bool {
	return s.at(i).Part == english.Content && s.owner[i] == nil && s.idle[i] == 0
}

func isQuote(token english.Token) bool { return token.Text == `"` || token.Text == "'" }

func isPlural(token english.Token) bool {
	return token.Part == english.Content && (english.Singular(token.Text) != token.Text || english.In(token.Text, "people children staff"))
}
