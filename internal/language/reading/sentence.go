// Package reading holds a sentence as the model sees it: normalised words, with
// typed placeholders for its names and numbers.
package reading

// Sentence is one reading of a sentence.
type Sentence struct {
	// Text is the sentence as typed.
	Text string
	// Words is the encoder's input: normalised words, with a placeholder such
	// as <city0> for each argument.
	Words []string
	// Copies[i] is the symbol that pointing at word i yields.
	Copies []string
	// Surface[i] is word i as typed, the whole phrase for an argument.
	Surface []string
	// Arguments are the names and numbers found, from left to right.
	Arguments []Argument
	// LogPrior is the log probability of this reading among the sentence's.
	LogPrior float64
	// Spans[i] is the bytes of Text that word i covers.
	Spans []Span
	// Mended has the slips, in order.
	Mended []Mending
	// Vector and Vectors are a pretrained encoder's, for the whole and for each word,
	// once it has read the sentence.
	Vector  []float32
	Vectors [][]float32
}

// Span is some bytes of a sentence.
type Span struct{ Start, End int }

// A Mending is some bytes, and the word that they are read as.
type Mending struct {
	Span
	Word string
}

// Argument is a name or number that a placeholder stands for. Mentions of one
// constant share a placeholder.
type Argument struct {
	Placeholder string `json:"placeholder"`
	Type        string `json:"type"`
	Constant    string `json:"constant"`
	Phrase      string `json:"phrase"`
	// Word is its index in Words.
	Word int `json:"word"`
}

// Add appends a word, with the symbol that pointing at it yields.
func (s *Sentence) Add(word, symbol string, start, end int) {
	s.Words, s.Copies = append(s.Words, word), append(s.Copies, symbol)
	s.Surface, s.Spans = append(s.Surface, s.Text[start:end]), append(s.Spans, Span{start, end})
}

// AddName appends the placeholder for some bytes that mean a constant.
func (s *Sentence) AddName(kind, constant string, start, end int) {
	placeholder := placeholderFor(kind, constant, s.Arguments)
	s.Arguments = append(s.Arguments, Argument{placeholder, kind, constant, s.Text[start:end], len(s.Words)})
	s.Add(placeholder, placeholder, start, end)
}

// Argument returns the argument that a placeholder stands for.
func (s *Sentence) Argument(placeholder string) (Argument, bool) {
	for _, a := range s.Arguments {
		if a.Placeholder == placeholder {
			return a, true
		}
	}
	return Argument{}, false
}

// Source returns the word that a symbol was copied from, or -1. It believes a
// claim that fits, and else takes the first equal word from a position on,
// wrapping round.
func (s *Sentence) Source(symbol string, claimed, from int) int {
	if len(s.Spans) != len(s.Copies) || len(s.Surface) != len(s.Copies) {
		return -1 // not read from a text
	}
	if claimed >= 0 && claimed < len(s.Copies) && s.Copies[claimed] == symbol {
		return claimed
	}
	for offset := range s.Copies {
		if i := (from + offset) % len(s.Copies); s.Copies[i] == symbol {
			return i
		}
	}
	return -1
}
