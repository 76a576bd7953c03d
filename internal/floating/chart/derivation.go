package chart

import (
	"fmt"
	"math/bits"

	"github.com/purport/purport/internal/floating/kb"
)

// derivation is a rule applied to up to two smaller derivations.
type derivation struct {
	score       float64
	hash        uint64 // of the form; it breaks ties without favouring any rule
	tokens      uint64 // that its anchors use
	mentioned   uint64 // the union of its rules' bits
	rule        *rule
	left, right *derivation
	set         kb.Set // the denotation, unless it is a call
	nodes       uint8  // in the formula's tree
	superlative bool   // it has one
}

// absorb adds a child's totals to d.
func (d *derivation) absorb(child *derivation) {
	if child == nil {
		return
	}
	d.score += child.score
	d.hash = (bits.RotateLeft64(d.hash, 29) ^ child.hash) * 0x9e3779b97f4a7c15
	d.tokens |= child.tokens
	d.mentioned |= child.mentioned
	d.nodes += child.nodes
	d.superlative = d.superlative || child.superlative
}

func (d *derivation) beats(other *derivation) bool {
	return d.score > other.score || d.score == other.score && d.hash > other.hash
}

func (d *derivation) call() kb.Call {
	call := kb.Call{Method: d.rule.method}
	if d.left != nil {
		call.Args[0] = d.left.set
	}
	if d.right != nil {
		call.Args[1] = d.right.set
	}
	return call
}

// count adds factor to the total of each predicate, once for each occurrence.
func (d *derivation) count(totals []float64, factor float64) {
	for ; d != nil; d = d.left {
		for _, p := range d.rule.predicates {
			totals[p.number] += factor
		}
		d.right.count(totals, factor)
	}
}

// String writes the form in lambda-DCS.
func (d *derivation) String() string {
	if d == nil {
		return ""
	}
	switch r := d.rule; r.kind {
	case constantRule, typeRule:
		return r.text
	case unionRule, intersectRule:
		return fmt.Sprintf("(%s %s %s)", d.left, r.text, d.right)
	case joinRule:
		return fmt.Sprintf("R[%s].%s", r.text, d.left)
	case projectRule:
		return fmt.Sprintf("%s.%s", r.text, d.left)
	case compareRule:
		return fmt.Sprintf("R[%s].(%s %s)", r.text, r.comparator, d.left)
	case argmaxRule:
		return fmt.Sprintf("argmax(%s, %s)", d.left, r.text)
	case argminRule:
		return fmt.Sprintf("argmin(%s, %s)", d.left, r.text)
	}
	if d.right != nil {
		return fmt.Sprintf("%s(%s, %s)", d.rule.text, d.left, d.right)
	}
	return fmt.Sprintf("%s(%s)", d.rule.text, d.left)
}
