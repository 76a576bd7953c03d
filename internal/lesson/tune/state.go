// Package tune teaches by training weights, in the ways that Ray, Shen and Jin
// compare in "Fast Domain Adaptation of Semantic Parsers via Paraphrase Attention".
package tune

import (
	"errors"
	"slices"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/engine/layout"
	"github.com/purport/purport/internal/files/tensorfile"
	"github.com/purport/purport/internal/language/vocab"
	"github.com/purport/purport/internal/parser"
)

// State is how a taught model differs from its base. The zero value is not at all.
type State struct {
	// Words extends the vocabulary.
	Words []string
	// Weights has, under each member's prefix, the matrices that were trained, and
	// newRows.
	Weights tensorfile.Tensors
}

// newRows names the embeddings of State.Words.
const newRows = "encoder.taught"

// View returns the base with these weights, behind a rewriter.
func (s State) View(base *parser.Parser, r parser.Rewriter) (*parser.Parser, error) {
	if len(s.Words) == 0 && len(s.Weights) == 0 {
		return base.View(r), nil
	}
	contents, err := s.contents(base.Contents())
	if err != nil {
		return nil, err
	}
	return base.ViewWith(contents, r)
}

var errMisfit = errors.New("the lessons' weights do not fit the model; `purport lessons replay` makes them again")

func (s State) contents(base *parser.Contents) (*parser.Contents, error) {
	members := make([]tensorfile.Tensors, len(base.Members))
	for m := range members {
		members[m] = slices.Clone(base.Members[m])
		for i, old := range members[m] {
			if tuned := s.Weights.Find(parser.MemberPrefix(m) + old.Name); tuned != nil {
				if tuned.Rows != old.Rows || tuned.Cols != old.Cols {
					return nil, errMisfit
				}
				members[m][i].Data = tuned.Data
			}
		}
		if len(s.Words) > 0 {
			table, rows := members[m].Find(layout.WordTable), s.Weights.Find(parser.MemberPrefix(m)+newRows)
			if rows == nil || rows.Rows != len(s.Words) || rows.Cols != table.Cols {
				return nil, errMisfit
			}
			table.Rows, table.Data = table.Rows+rows.Rows, slices.Concat(table.Data, rows.Data)
		}
	}
	c, codec := base.WithMembers(members), *base.Codec
	var err error
	if codec.Words, err = vocab.New(slices.Concat(base.Words.Tokens(), s.Words)); err != nil {
		return nil, errMisfit
	}
	c.Codec, c.Architecture.Words = &codec, codec.Words.Len()
	return c, nil
}

// NewWords returns the words of a sentence that have no embedding, names aside.
func NewWords(c *parser.Contents, sentence string) (words []string) {
	readings, err := c.Pipeline.Read(sentence)
	if err != nil {
		return nil
	}
	for _, word := range readings[0].Words {
		if _, name := c.Pipeline.IsPlaceholder(word); !name && c.Words.ID(word) == vocab.Unknown && !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return words
}

// withWordsOf returns the state with a first embedding for each new word of some pairs.
func (s State) withWordsOf(base *parser.Contents, pairs []data.Pair, vectors map[string][]float32) (State, error) {
	current, err := s.contents(base)
	if err != nil {
		return State{}, err
	}
	var words []string
	for _, pair := range pairs {
		// A rare word that the known side has too is not what is being taught.
		shared := NewWords(current, pair.Known)
		for _, word := range NewWords(current, pair.New) {
			if !slices.Contains(words, word) && !slices.Contains(shared, word) {
				words = append(words, word)
			}
		}
	}
	if len(words) == 0 {
		return s, nil
	}
	next := State{slices.Concat(s.Words, words), slices.Clone(s.Weights)}
	for m, weights := range current.Members {
		table := weights.Find(layout.WordTable)
		rows := slices.Clone(table.Data[base.Words.Len()*table.Cols:])
		for _, word := range words {
			rows = append(rows, table.Data[vocab.Unknown*table.Cols:][:table.Cols]...)
			parser.StartFromVector(rows[len(rows)-table.Cols:], vectors[word])
		}
		next.set(parser.MemberPrefix(m)+newRows, table.Cols, rows)
	}
	return next, nil
}

// updated returns the state with one member's trained matrices, of which the shift
// is the last.
func (s State) updated(prefix string, trained tensorfile.Tensors) State {
	s.Weights = slices.Clone(s.Weights)
	for _, w := range trained {
		switch old := len(w.Data) - len(s.Words)*w.Cols; {
		case w.Name == shift:
			for i, x := range s.Weights.Find(prefix + newRows).Data {
				w.Data[i] += x
			}
			s.set(prefix+newRows, w.Cols, w.Data)
		case w.Name == layout.WordTable && len(s.Words) > 0:
			s.set(prefix+w.Name, w.Cols, w.Data[:old])
			s.set(prefix+newRows, w.Cols, w.Data[old:])
		default:
			s.set(prefix+w.Name, w.Cols, w.Data)
		}
	}
	return s
}

func (s *State) set(name string, cols int, values []float32) {
	t := tensorfile.Tensor{Name: name, Rows: len(values) / cols, Cols: cols, Data: values}
	if old := s.Weights.Find(name); old != nil {
		*old = t
	} else {
		s.Weights = append(s.Weights, t)
	}
}
