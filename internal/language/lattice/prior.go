package lattice

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/purport/purport/internal/language/corpus"
	"github.com/purport/purport/internal/language/text"
)

// The prior over readings is a semi-Markov conditional random field. A mention
// scores a fixed amount, which alone gives longest match and first meaning,
// plus learned weights for its type beside its neighbours.

const (
	// nameBias favours a name over a word. The model can ignore a needless
	// placeholder, but cannot make up for a missing one.
	nameBias = 2
	// extraBias favours names that the user added after training.
	extraBias = 6

	priorEpochs = 8
	priorRate   = 0.15
)

// baseScore is a mention's score before any learning.
func baseScore(m *Mention) float64 {
	score := 8*float64(m.End-m.Start) - 4
	if m.rank > 0 {
		score -= 1 + 0.1*float64(m.rank)
	}
	if m.numeral != nil {
		score -= 2
	}
	return score
}

// score sets the score of each mention.
func (f Finder) score(tokens []text.Token, mentions []Mention) {
	var room [32]feature
	for i := range mentions {
		m := &mentions[i]
		learned := 0.0
		for _, hash := range appendFeatures(room[:0], tokens, mentions, m) {
			learned += float64(f.Prior[hash]) / weightScale
		}
		if m.extra {
			// Training never saw this name, so its neighbours may not rule it out.
			learned = max(learned, -extraBias) + extraBias
		}
		m.score = baseScore(m) + nameBias + learned
	}
	for i := range mentions {
		if m := &mentions[i]; m.extra {
			if rival, ok := f.rival(tokens, mentions, m); ok {
				m.score = min(m.score, rival-2)
			}
		}
	}
}

// rival returns the score of what an added name would hide: a name of another type, or
// everyday words. Both readings must then reach the decoder, the familiar one ahead.
func (f Finder) rival(tokens []text.Token, all []Mention, added *Mention) (score float64, found bool) {
	for _, m := range all {
		if !m.extra && m.Start == added.Start && m.End == added.End {
			if m.Kind == added.Kind {
				return 0, false // it is meant to be replaced
			}
			score, found = max(score, m.score), true
		}
	}
	return score, found || f.Everyday != nil && !slices.ContainsFunc(tokens[added.Start:added.End], func(t text.Token) bool { return !f.Everyday(t.Word) })
}

// feature is the FNV-1a hash of a few strings. Stored weights depend on it.
type feature uint32

func (f feature) and(s string) feature {
	const prime = 16777619
	for i := range len(s) {
		f = (f ^ feature(s[i])) * prime
	}
	return (f ^ 0xff) * prime
}

func appendFeatures(features []feature, tokens []text.Token, all []Mention, m *Mention) []feature {
	word := func(i int) string {
		if i < 0 || i >= len(tokens) {
			return ""
		}
		return tokens[i].Word
	}
	// The types of the longest mentions on either side.
	var before, after string
	for i := range all {
		if other := &all[i]; other.End == m.Start && before == "" {
			before = other.Kind
		} else if other.Start == m.End {
			after = other.Kind
		} else if other.Start > m.End {
			break
		}
	}
	kind := feature(2166136261).and(m.Kind)
	phrase := kind.and("phrase").and(m.Constant)
	for _, token := range tokens[m.Start:m.End] {
		phrase = phrase.and(token.Word)
	}
	left, right := word(m.Start-1), word(m.End)
	features = append(features, kind, phrase, phrase.and("<").and(left), phrase.and(">").and(right),
		kind.and("<").and(left), kind.and("<<").and(word(m.Start-2)).and(left),
		kind.and(">").and(right), kind.and(">>").and(right).and(word(m.End+1)))
	if before != "" {
		features = append(features, kind.and("before").and(before))
	}
	if after != "" {
		features = append(features, kind.and("after").and(after))
	}
	if m.shape != "" {
		shape := kind.and("shape").and(m.shape)
		features = append(features, shape)
		for i := max(m.Start-3, 0); i < min(m.End+4, len(tokens)); i++ {
			features = append(features, shape.and(tokens[i].Word)) // "in the morning"
		}
	}
	return features
}

// LearnPrior fits the weights to the readings that the gold forms pick.
func (f Finder) LearnPrior(samples []corpus.Sample) Weights {
	type lattice struct {
		n        int
		mentions []Mention
		features [][]feature
		gold     []*Mention
	}
	var lattices []lattice
	for _, s := range samples {
		l := lattice{n: len(s.Tokens), mentions: f.find(s.Tokens, s.Dates)}
		for i := range l.mentions {
			m := &l.mentions[i]
			m.score = baseScore(m)
			l.features = append(l.features, appendFeatures(nil, s.Tokens, l.mentions, m))
		}
		if len(l.mentions) > 0 {
			l.gold = f.goldPath(s, l.mentions, true)
			lattices = append(lattices, l)
		}
	}
	learned := map[feature]float64{}
	random := rand.New(rand.NewPCG(1, 1))
	for range priorEpochs {
		for _, at := range random.Perm(len(lattices)) {
			l := lattices[at]
			for i := range l.mentions {
				m := &l.mentions[i]
				m.score = baseScore(m)
				if m.numeral != nil && slices.Contains(l.gold, m) {
					// "At 7 am" wins by its length, but must also teach what "at 8" is.
					m.score -= 7 * float64(m.End-m.Start-1)
				}
				for _, f := range l.features[i] {
					m.score += learned[f]
				}
			}
			for i, probability := range marginals(l.n, l.mentions) {
				gradient := -probability
				if slices.Contains(l.gold, &l.mentions[i]) {
					gradient++
				}
				if math.Abs(gradient) < 0.02 {
					continue // keeps the weights few
				}
				for _, f := range l.features[i] {
					learned[f] += priorRate * gradient
				}
			}
		}
	}
	w := Weights{}
	for f, weight := range learned {
		if math.Abs(weight) >= 0.03 {
			w[f] = int16(math.Round(min(max(weight, -100), 100) * weightScale))
		}
	}
	return w
}

// Weights holds the weight of each feature, times weightScale.
type Weights map[feature]int16

const (
	weightScale = 256
	weightBytes = 6 // a stored feature and its weight
)

// MarshalText packs the weights, which load far faster so than as an object.
func (w Weights) MarshalText() ([]byte, error) {
	var packed []byte
	for _, f := range slices.Sorted(maps.Keys(w)) {
		packed = binary.LittleEndian.AppendUint32(packed, uint32(f))
		packed = binary.LittleEndian.AppendUint16(packed, uint16(w[f]))
	}
	return base64.StdEncoding.AppendEncode(nil, packed), nil
}

// UnmarshalText undoes MarshalText.
func (w *Weights) UnmarshalText(encoded []byte) error {
	packed, err := base64.StdEncoding.AppendDecode(nil, encoded)
	if err != nil || len(packed)%weightBytes != 0 {
		return errors.New("the weights of the prior are cut or altered")
	}
	*w = make(Weights, len(packed)/weightBytes)
	for entry := range slices.Chunk(packed, weightBytes) {
		(*w)[feature(binary.LittleEndian.Uint32(entry))] = int16(binary.LittleEndian.Uint16(entry[4:]))
	}
	return nil
}
