package induce

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/purport/purport/internal/lesson/rewrite"
	"github.com/purport/purport/internal/parser"
)

// A Corpus is what teaching needs of a model's training sentences: which wordings
// they hold, and which words follow which. It never changes.
type Corpus struct {
	sentences []rewrite.Sentence // the different ones; none if the model omits them
	holders   map[string][]int32 // for each word, the sentences that have it

	// The rest is a bigram model, in which all names of a kind are one word.
	ids   map[string]int32
	words []word
	pairs map[[2]int32]float64
	total float64 // different pairs
}

type word struct {
	key, typed   string // empty for names and the edge
	count        float64
	followers    []int32
	predecessors float64 // how many different words it follows
}

// The ids of a sentence's two ends, and of all words that training lacks.
const edge, unseen = 0, 1

// CorpusOf returns a model's corpus. Only the first call has to build it.
func CorpusOf(p *parser.Parser) (*Corpus, error) { return parser.Shared(p, newCorpus) }

func newCorpus(p *parser.Parser) (*Corpus, error) {
	c := &Corpus{holders: map[string][]int32{}, ids: map[string]int32{}, words: make([]word, 2), pairs: map[[2]int32]float64{}}
	examples, err := p.Contents().TrainingSet()
	if errors.Is(err, parser.ErrNoExamples) {
		for _, token := range p.Contents().Words.Tokens() {
			c.holders[token] = nil
		}
		return c, nil
	} else if err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	for _, e := range examples {
		if seen[e.Sentence] {
			continue
		}
		seen[e.Sentence] = true
		s, err := rewrite.Read(p.Contents().Pipeline, e.Sentence)
		if err != nil {
			return nil, err
		}
		c.add(s)
	}
	return c, nil
}

func (c *Corpus) add(s rewrite.Sentence) {
	number, previous := int32(len(c.sentences)), int32(edge)
	c.sentences = append(c.sentences, s)
	for i, u := range s.Units {
		for key := range strings.SplitSeq(u.Key, " ") {
			if list := c.holders[key]; len(list) == 0 || list[len(list)-1] != number {
				c.holders[key] = append(list, number)
			}
		}
		id := c.id(u)
		if id == unseen {
			id = int32(len(c.words))
			c.ids[bigramKey(u)], c.words = id, append(c.words, word{})
			if !u.IsName() {
				c.words[id].key, c.words[id].typed = u.Key, s.Typed(span{From: i, To: i + 1})
			}
		}
		c.count(previous, id)
		previous = id
	}
	c.count(previous, edge)
}

func (c *Corpus) count(a, b int32) {
	pair := [2]int32{a, b}
	c.words[a].count++
	if c.pairs[pair]++; c.pairs[pair] == 1 {
		c.words[a].followers = append(c.words[a].followers, b)
		c.words[b].predecessors++
		c.total++
	}
}

// bigramKey is a unit's word in the bigram model. No key starts with a space.
func bigramKey(u rewrite.Unit) string {
	if u.IsName() {
		return " " + u.Names[0].Kind
	}
	return u.Key
}

func (c *Corpus) id(u rewrite.Unit) int32 { return cmp.Or(c.ids[bigramKey(u)], unseen) }

// idAt is id for a position, which may lie just outside the sentence.
func (c *Corpus) idAt(s rewrite.Sentence, i int) int32 {
	if i < 0 || i >= len(s.Units) {
		return edge
	}
	return c.id(s.Units[i])
}

// Knows reports whether a unit is a name, or a word of some training sentence.
func (c *Corpus) Knows(u rewrite.Unit) bool {
	_, ok := c.holders[u.Key]
	return ok || u.IsName()
}

func (c *Corpus) follows(a, b int32) bool { return c.pairs[[2]int32{a, b}] > 0 }

// maxBetween is the most words that between returns.
const maxBetween = 24

// between returns the words that training has most often after one word and before
// another. Names are not among them.
func (c *Corpus) between(left, right int32) []int32 {
	type scored struct {
		id    int32
		score float64
	}
	var found []scored
	for _, id := range c.words[left].followers {
		if c.words[id].typed != "" {
			found = append(found, scored{id, c.next(left, id) * c.next(id, right)})
		}
	}
	slices.SortStableFunc(found, func(a, b scored) int { return cmp.Compare(b.score, a.score) })
	ids := make([]int32, min(len(found), maxBetween))
	for i := range ids {
		ids[i] = found[i].id
	}
	return ids
}

// fluency returns the log probability of the words and then the right one, after
// the left one, with Kneser-Ney smoothing.
func (c *Corpus) fluency(left int32, words []int32, right int32) float64 {
	probability := 1.0
	for _, id := range words {
		probability, left = probability*c.next(left, id), id
	}
	return math.Log(probability * c.next(left, right))
}

func (c *Corpus) next(a, b int32) float64 {
	const discount = 0.75
	anywhere, first := (c.words[b].predecessors+0.5)/(c.total+100), &c.words[a]
	if first.count == 0 {
		return anywhere
	}
	return (max(c.pairs[[2]int32{a, b}]-discount, 0) + discount*float64(len(first.followers))*anywhere) / first.count
}

// matchesNone reports whether a rule is sure to match no training sentence.
func (c *Corpus) matchesNone(rule rewrite.Rule) bool {
	var rarest []int32
	for _, part := range rule.From {
		for key := range strings.FieldsSeq(part.Text) {
			list, known := c.holders[key]
			if !known {
				return true
			}
			if rarest == nil || len(list) < len(rarest) {
				rarest = list
			}
		}
	}
	return rarest != nil && !slices.ContainsFunc(rarest, func(i int32) bool { return rule.Find(c.sentences[i]) != nil })
}
