// Package induce finds the rules that turn a lesson's new sentences into wordings
// that a parser knows. It changes no weight.
//
// It proposes phrases and templates, keeps only those that match no training
// sentence, and lets the frozen network judge which of them mean what the known
// sides do.
package induce

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/purport/purport/internal/lesson/rewrite"
	"github.com/purport/purport/internal/parser"
)

// A finding is a rule, and its two sides as a person would write them.
type finding struct {
	rewrite.Rule
	from, to string
}

// A learner works on one lesson.
type learner struct {
	*Student
	templates, phrases []finding
	parses             map[string]string // forms, by sentence
	err                error             // the first; all later results are void
}

// Learned is what some pairs teach.
type Learned struct {
	Rules []rewrite.Rule
	// Lines has one for each thing learned.
	Lines []string
	// Alone lists the pairs that no rule explains but their own sentence's.
	Alone []int
}

// Learn returns what the pairs that were understood teach.
func (s *Student) Learn(ctx context.Context) (learned Learned, err error) {
	l, pairs := &learner{Student: s, parses: map[string]string{}}, s.pairs
	if s.OnlyThis {
		return l.learnSentences()
	}
	f, evident := l.substitution(pairs)
	if evident {
		l.phrases = []finding{f}
	} else if len(pairs) > 1 || s.Parser.Contents().Memory == nil { // a memory carries one pair over better than a guess at its words
		l.learnPhrases(ctx, l.learnReorderings())
		if len(pairs) == 1 { // it may show new words or a new order, so both are kept
			l.learnTemplate(&pairs[0], reorders)
		}
	}
	var wholeSentences, needed []finding
	for i := range pairs {
		if err := ctx.Err(); err != nil {
			return learned, err
		}
		p := &pairs[i]
		// A lesson may also be a list of pairs that have nothing in common.
		if len(pairs) > 1 && l.reword(p.New).Text == p.New.Text && !l.explains(p, p.New) {
			if f, ok := l.substitution(pairs[i : i+1]); ok {
				l.phrases = append(l.phrases, f)
			}
		}
		if err := p.checkPlaces(l.try(p.New, l.names(p)...)); err != nil {
			return learned, err
		}
		if !l.explains(p, l.reword(p.New)) {
			l.learnTemplate(p, hasFreeSlot)
		}
		m := wholeSentence(p)
		if err := m.Check(); err != nil {
			return learned, p.refuse("%q cannot be stored: %v", p.New.Text, err)
		}
		if !slices.ContainsFunc(wholeSentences, m.sameAs) {
			wholeSentences = append(wholeSentences, m)
			if reworded := l.reword(p.New); !l.explains(p, reworded) || reworded.Text == p.New.Text {
				needed, learned.Alone = append(needed, m), append(learned.Alone, i)
			}
		}
	}
	for _, f := range slices.Concat(l.phrases, l.templates, needed) {
		if !l.respells(f) {
			learned.Lines = append(learned.Lines, f.String())
		}
	}
	slices.Reverse(wholeSentences) // of two pairs for one wording, the later counts
	learned.Rules = rulesOf(wholeSentences, l.templates, l.phrases)
	// Only a name, or a phrase that is plainly taught anew, reaches into earlier lessons.
	for i := len(wholeSentences); i < len(learned.Rules); i++ {
		r := &learned.Rules[i]
		r.Yields = len(s.Book.Lessons) > 0 && r.Name == nil && (!evident || !s.Book.HasPhrase(*r))
	}
	return learned, l.err
}

// learnSentences makes each pair a rule with no slot.
func (l *learner) learnSentences() (learned Learned, err error) {
	for i := range l.pairs {
		p := &l.pairs[i]
		f := template(p, nil)
		if f.Final = true; f.Check() != nil {
			return learned, p.refuse("%q cannot be stored: %v", p.New.Text, f.Check())
		}
		if learned.Rules = slices.Insert(learned.Rules, 0, f.Rule); !l.respells(f) {
			learned.Lines = append(learned.Lines, f.String())
		}
	}
	return learned, nil
}

func (f finding) String() string { return fmt.Sprintf("%q ≈ %q", f.from, f.to) }

// respells reports whether a finding's sides differ at most in case, punctuation
// and what stemming removes, so that it teaches the parser nothing.
func (l *learner) respells(f finding) bool {
	from, errFrom := rewrite.Read(l.Book.Pipeline, f.from)
	to, errTo := rewrite.Read(l.Book.Pipeline, f.to)
	return errFrom == nil && errTo == nil && from.Key(from.All()) == to.Key(to.All())
}

// names returns the phrases that are new names, not names of the model's given
// another meaning: that is more often a slip than a wish.
func (l *learner) names(p *analysis) []finding {
	return slices.DeleteFunc(slices.Clone(l.phrases), func(f finding) bool {
		return f.Name == nil || slices.ContainsFunc(f.Find(p.New), func(at span) bool { return at.Len() == 1 && p.New.Units[at.From].IsName() })
	})
}

func (f finding) sameAs(g finding) bool {
	return slices.Equal(f.From, g.From) && slices.Equal(f.To, g.To)
}

func rulesOf(groups ...[]finding) (rules []rewrite.Rule) {
	for _, f := range slices.Concat(groups...) {
		rules = append(rules, f.Rule)
	}
	return rules
}

func (l *learner) fail(err error) { l.err = cmp.Or(l.err, err) }

// reword applies all that was found so far.
func (l *learner) reword(s rewrite.Sentence) rewrite.Sentence {
	return l.try(s, slices.Concat(l.templates, l.phrases)...)
}

// try applies some findings. Those that make a sentence too long change nothing.
func (l *learner) try(s rewrite.Sentence, findings ...finding) rewrite.Sentence {
	if reworded, err := l.Book.Try(rulesOf(findings), s, l.Lexicons); err == nil {
		return reworded
	}
	return s
}

// explains reports whether a wording has the pair's meaning.
func (l *learner) explains(p *analysis, s rewrite.Sentence) bool {
	return sameWording(s, p.Known) || l.Book.Pipeline.Same(l.parse(s.Text), p.Form)
}

func (l *learner) parse(sentence string) string {
	form, done := l.parses[sentence]
	if !done {
		hypotheses, err := l.Parser.Parse(sentence, parser.Options{Lexicons: l.Lexicons})
		if l.fail(err); len(hypotheses) > 0 {
			form = hypotheses[0].Form
		}
		l.parses[sentence] = form
	}
	return form
}
