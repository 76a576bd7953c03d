package phrasal

import (
	"slices"

	"github.com/purport/purport/internal/floating/english"
)

// Clause is a part of an instruction that may ask for a call of its own.
type Clause struct {
	Tokens []english.Token
	// BorrowsVerb says that it starts with a copy of the verb before it, as the
	// second does in "set A to 1 and B to 2".
	BorrowsVerb bool
}

// Splits returns the instruction cut before each further verb, and then cut at
// every "and". It returns nothing for one that is no order to act.
func (p *Problem) Splits() [][]Clause {
	if p.moodDoubts() != nil {
		return nil
	}
	return [][]Clause{p.split(false), p.split(true)}
}

func (s *sentence) split(borrowing bool) (clauses []Clause) {
	joins := func(i int) bool { return s.kind(i) == "" && (s.is(i, "and then also ?") || s.endsClause(i)) }
	start, verb, borrows := 0, max(0, s.verb), false
	cut := func(end int) {
		for end > start+1 && joins(end-1) {
			end--
		}
		clause := Clause{s.tokens[start:end], borrows}
		if borrows {
			clause.Tokens = slices.Concat(s.tokens[verb:s.skip(verb+1, "up down")], clause.Tokens)
		}
		clauses = append(clauses, clause)
	}
	for i := verb + 2; i < len(s.tokens); i++ {
		next := s.skip(i, "please")
		hasVerb := s.opensRequest(next) && s.at(next).Text == s.at(next).Lemma
		if joins(i) || !joins(i-1) || s.idle[i] == aside || !hasVerb && (!borrowing || s.idle[i] != 0 || s.marksException(i)) {
			continue
		}
		cut(i)
		if start, borrows = i, !hasVerb; hasVerb {
			verb = next
		}
	}
	cut(len(s.tokens))
	return clauses
}
