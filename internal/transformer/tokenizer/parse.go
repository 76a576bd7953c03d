package tokenizer

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
)

// Parse reads a Hugging Face tokenizer.json, and refuses by name any part that
// this package lacks. The file's truncation and padding are left to the caller.
func Parse(content []byte) (*Tokenizer, error) {
	t := new(Tokenizer)
	if err := t.parse(content); err != nil {
		if syntax := (*json.SyntaxError)(nil); errors.As(err, &syntax) {
			line := 1 + bytes.Count(content[:min(int(syntax.Offset), len(content))], []byte("\n"))
			err = fmt.Errorf("line %d: %w; fetch the file again", line, err)
		}
		return nil, fmt.Errorf("cannot use the tokenizer: %w", err)
	}
	return t, nil
}

func (t *Tokenizer) parse(content []byte) error {
	var file struct {
		Added         []addedToken      `json:"added_tokens"`
		Normalizer    *normalizerJSON   `json:"normalizer"`
		PreTokenizer  *preTokenizerJSON `json:"pre_tokenizer"`
		PostProcessor *processorJSON    `json:"post_processor"`
		Model         modelJSON         `json:"model"`
	}
	if err := json.Unmarshal(content, &file); err != nil {
		return err
	}
	t.Added, t.Normalize, t.Split = file.Added, file.Normalizer.steps(), file.PreTokenizer.steps()
	if err := t.readModel(file.Model); err != nil {
		return err
	}
	if err := t.readMarks(file.PostProcessor); err != nil {
		return err
	}
	return t.build()
}

type modelJSON struct {
	Type         string          `json:"type"`
	Vocab        json.RawMessage `json:"vocab"`
	Merges       json.RawMessage `json:"merges"`
	UnknownToken string          `json:"unk_token"`
	UnknownID    *int32          `json:"unk_id"`
	Prefix       string          `json:"continuing_subword_prefix"`
	MaxWordRunes int             `json:"max_input_chars_per_word"`
	ByteFallback bool            `json:"byte_fallback"`
}

// kind tells the model of early files, which do not name it, by its fields.
func (m modelJSON) kind() string {
	switch {
	case m.Type != "":
		return m.Type
	case m.Merges != nil:
		return "BPE"
	case m.UnknownID != nil:
		return unigram
	case m.MaxWordRunes != 0:
		return wordPiece
	}
	return "WordLevel"
}

func (t *Tokenizer) readModel(m modelJSON) (err error) {
	if m.Vocab == nil {
		return errors.New("it has no model with a vocab; is it a tokenizer.json?")
	}
	var pieces []piece
	switch t.Model = m.kind(); t.Model {
	case wordPiece:
		pieces, err = t.readWordPiece(m)
	case unigram:
		pieces, err = t.readUnigram(m)
	default:
		err = unsupported("model", t.Model)
	}
	if err == nil {
		t.pieces, err = newTrie(pieces)
	}
	return err
}

func (t *Tokenizer) readWordPiece(m modelJSON) ([]piece, error) {
	var vocab map[string]int32
	if err := json.Unmarshal(m.Vocab, &vocab); err != nil {
		return nil, fmt.Errorf("its vocab must map pieces to ids: %w", err)
	}
	unknown, ok := vocab[m.UnknownToken]
	if !ok {
		return nil, fmt.Errorf("its vocab lacks the unk_token %q", m.UnknownToken)
	}
	t.Unknown, t.Prefix, t.MaxWordRunes = unknown, m.Prefix, cmp.Or(m.MaxWordRunes, 100)
	pieces := make([]piece, 0, len(vocab))
	for text, id := range vocab {
		pieces = append(pieces, piece{text, id})
	}
	return pieces, nil
}

func (t *Tokenizer) readUnigram(m modelJSON) ([]piece, error) {
	if m.ByteFallback {
		return nil, unsupported("option", "byte_fallback")
	}
	if m.UnknownID == nil {
		return nil, errors.New("its model has no unk_id")
	}
	var vocab [][2]any
	if err := json.Unmarshal(m.Vocab, &vocab); err != nil {
		return nil, fmt.Errorf("its vocab must list pieces with their scores: %w", err)
	}
	pieces := make([]piece, len(vocab))
	t.Unknown, t.scores = *m.UnknownID, make([]float64, len(vocab))
	for id, entry := range vocab {
		text, isText := entry[0].(string)
		score, isScore := entry[1].(float64)
		if !isText || !isScore {
			return nil, fmt.Errorf("entry %d of its vocab is not a piece and a score", id)
		}
		pieces[id], t.scores[id] = piece{text, int32(id)}, score
	}
	return pieces, nil
}

type normalizerJSON struct {
	Type         string            `json:"type"`
	Parts        []*normalizerJSON `json:"normalizers"`
	Clean        bool              `json:"clean_text"`
	Chinese      bool              `json:"handle_chinese_chars"`
	StripAccents *bool             `json:"strip_accents"`
	Lowercase    bool              `json:"lowercase"`
	StripLeft    bool              `json:"strip_left"`
	StripRight   bool              `json:"strip_right"`
	Charsmap     []byte            `json:"precompiled_charsmap"`
	Prepend      string            `json:"prepend"`
	Content      string            `json:"content"`
	Pattern      struct{ String, Regex string }
}

func (n *normalizerJSON) steps() (steps []step) {
	if n == nil {
		return nil
	}
	add := func(kind string, wanted bool) {
		if wanted {
			steps = append(steps, step{Kind: kind})
		}
	}
	switch n.Type {
	case "Sequence":
		for _, part := range n.Parts {
			steps = append(steps, part.steps()...)
		}
	case "BertNormalizer":
		stripAccents := *cmp.Or(n.StripAccents, &n.Lowercase)
		add("clean", n.Clean)
		add("space_chinese", n.Chinese)
		add("NFD", stripAccents)
		add("drop_nonspacing", stripAccents)
		add("Lowercase", n.Lowercase)
	case "Strip":
		add("strip_left", n.StripLeft)
		add("strip_right", n.StripRight)
	default:
		pattern := cmp.Or(n.Pattern.Regex, regexp.QuoteMeta(n.Pattern.String))
		return []step{{Kind: n.Type, Pattern: pattern, Text: cmp.Or(n.Content, n.Prepend), charsmap: n.Charsmap}}
	}
	return steps
}

type preTokenizerJSON struct {
	Type           string              `json:"type"`
	Parts          []*preTokenizerJSON `json:"pretokenizers"`
	Replacement    string              `json:"replacement"`
	PrependScheme  string              `json:"prepend_scheme"`
	AddPrefixSpace *bool               `json:"add_prefix_space"`
	Split          *bool               `json:"split"`
}

func (p *preTokenizerJSON) steps() (steps []step) {
	if p == nil {
		return nil
	}
	switch p.Type {
	case "Sequence":
		for _, part := range p.Parts {
			steps = append(steps, part.steps()...)
		}
		return steps
	case "Metaspace":
		scheme := cmp.Or(p.PrependScheme, "always")
		if p.AddPrefixSpace != nil && !*p.AddPrefixSpace {
			scheme = "never"
		}
		return []step{{Kind: p.Type, Text: p.Replacement, Prepend: scheme, Whole: p.Split != nil && !*p.Split}}
	}
	return []step{{Kind: p.Type}}
}

type processorJSON struct {
	Type        string                           `json:"type"`
	Single      []templateItem                   `json:"single"`
	Special     map[string]struct{ IDs []int32 } `json:"special_tokens"`
	First       [2]json.RawMessage               `json:"cls"` // a text and its id
	Last        [2]json.RawMessage               `json:"sep"`
	TrimOffsets bool                             `json:"trim_offsets"`
}

type templateItem struct{ SpecialToken, Sequence struct{ ID string } }

// readMarks finds the tokens that go around a single sentence.
func (t *Tokenizer) readMarks(p *processorJSON) error {
	if p == nil {
		return nil
	}
	switch p.Type {
	case "BertProcessing", "RobertaProcessing":
		t.Before, t.After, t.TrimOffsets = []int32{0}, []int32{0}, p.TrimOffsets
		if json.Unmarshal(p.First[1], &t.Before[0]) != nil || json.Unmarshal(p.Last[1], &t.After[0]) != nil {
			return fmt.Errorf("its %s lacks the id of cls or sep", p.Type)
		}
		return nil
	case "TemplateProcessing":
		sentence := slices.IndexFunc(p.Single, func(item templateItem) bool { return item.Sequence.ID == "A" })
		if sentence < 0 {
			return errors.New("its template has no place for the sentence")
		}
		for i, item := range p.Single {
			ids := p.Special[item.SpecialToken.ID].IDs
			switch {
			case i == sentence:
			case len(ids) == 0 || len(t.Before)+len(t.After)+len(ids) > maxMarks:
				return fmt.Errorf("its template must hold the sentence once, and at most %d of its special_tokens", maxMarks)
			case i < sentence:
				t.Before = append(t.Before, ids...)
			default:
				t.After = append(t.After, ids...)
			}
		}
		return nil
	}
	return unsupported("post-processor", p.Type)
}
