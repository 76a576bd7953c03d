package parser

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/purport/purport/attention"
	"github.com/purport/purport/internal/files/tensorfile"
	"github.com/purport/purport/internal/language/pipeline"
	"github.com/purport/purport/internal/language/vocab"
	"github.com/purport/purport/internal/parser/account"
	"github.com/purport/purport/internal/parser/calling"
	"github.com/purport/purport/internal/parser/confidence"
	"github.com/purport/purport/internal/parser/memory"
	"github.com/purport/purport/internal/parser/network"
	"github.com/purport/purport/internal/parser/pretrained"
	"github.com/purport/purport/internal/parser/reverse"
	"github.com/purport/purport/internal/transformer"
)

const (
	fileKind                 = "model"
	memoryName, wordingsName = "memory", "wordings"
	// Version 2 adds the pretrained encoder, the memory, the ledger and Codec.Spelt. A model with
	// none of these is still written as version 1, so that its hash stays.
	fileVersion = 2
)

// Limits on what a model file may ask for.
const (
	MaxMembers   = 64
	maxFormSteps = 1 << 16
	maxRerank    = 100
)

// settings is the metadata entry of that name.
type settings struct {
	Architecture network.Architecture `json:"architecture"`
	Attention    string               `json:"attention"`
	Decoding     Decoding             `json:"decoding"`
	Members      int                  `json:"members"`
	Series       Series               `json:"series,omitempty"`
	Confidence   *confidence.Model    `json:"confidence,omitempty"`
	Quoting      []string             `json:"quoting,omitempty"`
	Spelt        bool                 `json:"spelt,omitempty"`
	Recipe       json.RawMessage      `json:"recipe,omitempty"`
}

// MemberPrefix returns what the names of a member's tensors start with.
func MemberPrefix(member int) string { return fmt.Sprintf("member.%d.", member) }

func (c *Contents) file() *tensorfile.File {
	f := &tensorfile.File{Kind: fileKind, Version: 1, Metadata: map[string]string{
		"settings": mustJSON(settings{c.Architecture, network.AttentionName(c.Architecture.Attention), c.Decoding, len(c.Members), c.Series, c.Confidence, c.Quoting, c.Spelt, c.Recipe}),
		"pipeline": mustJSON(c.Pipeline),
		"words":    mustJSON(c.Words.Tokens()),
		"symbols":  mustJSON(c.Symbols.Tokens()),
		"examples": c.Examples,
	}}
	for member, weights := range c.Members {
		f.Tensors = append(f.Tensors, weights.Prefixed(MemberPrefix(member))...)
	}
	if c.Reverse != nil {
		f.Tensors = append(f.Tensors, c.Reverse.Tensor)
	}
	c.Glossary.Store(f)
	var err error
	if c.Pretrained != nil {
		err = c.Pretrained.Store(f)
	}
	if c.Memory != nil {
		err = errors.Join(err, c.Memory.Store(f, memoryName))
	}
	if c.Wordings != nil {
		err = errors.Join(err, c.Wordings.Store(f, wordingsName))
	}
	if c.Ledger != nil {
		err = errors.Join(err, c.Ledger.Store(f))
	}
	if err != nil {
		panic(err) // their types can always be encoded
	}
	if c.Pretrained != nil || c.Memory != nil || c.Ledger != nil || c.Spelt {
		f.Version = 2
	}
	return f
}

// mustJSON encodes a value of a type that always can be.
func mustJSON(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return strings.TrimSuffix(text.String(), "\n")
}

// Save replaces the file at path, atomically. It refuses weights that are NaN.
func (c *Contents) Save(path string) error { return tensorfile.Save(path, c.file()) }

// CheckOutput fails if saving a model at path would destroy a file of another kind.
func CheckOutput(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return nil // nothing to lose, or saving will say what is wrong
	}
	defer func() { _ = f.Close() }()
	// The kind is in the header, whose size the file's first bytes give.
	var size uint64
	if err := binary.Read(f, binary.LittleEndian, &size); errors.Is(err, io.EOF) {
		return nil
	}
	if size <= tensorfile.MaxHeaderSize {
		if header, _ := io.ReadAll(io.LimitReader(f, int64(size))); bytes.Contains(header, []byte(`"purport.kind":"`+fileKind+`"`)) {
			return nil
		}
	}
	return fmt.Errorf("%s exists and is not a model; name another file, or delete it", path)
}

// Load reads a model file, which must have been trained with the given attention,
// or the default for nil.
func Load(path string, mechanism attention.Mechanism) (*Contents, error) {
	f, err := tensorfile.Load(path, fileKind, fileVersion)
	if err != nil {
		return nil, err
	}
	return usable(path, f, mechanism)
}

// Map is Load, but leaves a pretrained encoder's large matrices in the file.
func Map(path string, mechanism attention.Mechanism) (*Contents, error) {
	f, err := tensorfile.Map(path, fileKind, fileVersion, transformer.StaysMapped)
	if err != nil {
		return nil, err
	}
	return usable(path, f, mechanism)
}

// Read is Load from a reader, which messages call name.
func Read(name string, r io.Reader, mechanism attention.Mechanism) (*Contents, error) {
	f, err := tensorfile.Read(name, r, fileKind, fileVersion)
	if err != nil {
		return nil, err
	}
	return usable(name, f, mechanism)
}

func usable(path string, f *tensorfile.File, mechanism attention.Mechanism) (*Contents, error) {
	c, err := readContents(f, mechanism)
	if errors.Is(err, errOtherAttention) {
		return nil, fmt.Errorf("%s %w", path, err)
	} else if err != nil {
		return nil, fmt.Errorf("%s is not a usable model: %w; train it again", path, err)
	}
	return c, nil
}

var errOtherAttention = errors.New("only a program that gives model.LoadWith that mechanism can open it")

func readContents(f *tensorfile.File, mechanism attention.Mechanism) (*Contents, error) {
	var (
		s              settings
		p              pipeline.Pipeline
		words, symbols []string
	)
	if err := errors.Join(
		json.Unmarshal([]byte(f.Metadata["settings"]), &s), p.UnmarshalJSON([]byte(f.Metadata["pipeline"])),
		json.Unmarshal([]byte(f.Metadata["words"]), &words), json.Unmarshal([]byte(f.Metadata["symbols"]), &symbols),
	); err != nil {
		first, _, _ := strings.Cut(err.Error(), "\n")
		return nil, fmt.Errorf("its metadata is damaged (%s)", first)
	}
	if err := s.check(words, symbols); err != nil {
		return nil, err
	}
	if s.Architecture.Attention = mechanism; s.Attention != network.AttentionName(mechanism) {
		return nil, fmt.Errorf("was trained with the attention %q; %w", s.Attention, errOtherAttention)
	}
	codec := Codec{Pipeline: &p, Series: s.Series, Quoting: s.Quoting, Spelt: s.Spelt, Copy: s.Architecture.Copy}
	var err error
	if codec.Words, err = vocab.New(words); err != nil {
		return nil, err
	}
	if codec.Symbols, err = vocab.New(symbols); err != nil {
		return nil, err
	}
	c := &Contents{
		Codec: NewCodec(codec), Architecture: s.Architecture, Decoding: s.Decoding,
		Confidence: s.Confidence, Recipe: s.Recipe, Examples: f.Metadata["examples"], hash: f.Checksum,
	}
	if err := c.readRecall(f, s.Members); err != nil {
		return nil, err
	}
	if c.Ledger, err = account.Stored(f); err != nil {
		return nil, err
	}
	for member := range s.Members {
		weights, err := c.Architecture.Take(f.Tensors, MemberPrefix(member))
		if err != nil {
			return nil, err
		}
		c.Members = append(c.Members, weights)
	}
	if links := f.Tensors.Find(reverse.TensorName); links != nil {
		c.Reverse, err = reverse.New(*links)
	}
	return c, err
}

// readRecall reads the pretrained encoder and the memory, if the file has them.
func (c *Contents) readRecall(f *tensorfile.File, members int) (err error) {
	if c.Pretrained, err = pretrained.Stored(f); err != nil {
		return err
	}
	shape := memory.Shape{Symbols: c.Symbols.Len(), Copies: c.Copy}
	if c.Pretrained != nil {
		shape.Sentence, shape.Word = c.Pretrained.Model.Config.Hidden, c.Pretrained.WordWidth()
	}
	if c.Pretrained != nil && c.Pipeline.Tools != nil {
		if c.Glossary, err = calling.StoredGlossary(f, c.Pipeline.Tools, shape.Sentence); err != nil {
			return err
		}
	}
	if c.Wordings, err = memory.Stored(f, wordingsName, memory.Shape{Symbols: shape.Symbols, Sentence: shape.Sentence}); err != nil {
		return err
	}
	switch c.Memory, err = memory.Stored(f, memoryName, shape); {
	case err != nil:
		return err
	case members == 0 && c.Memory == nil:
		return errors.New("it has neither a network nor a memory")
	case members > 0 && c.Architecture.Pretrained != shape.Word:
		return errors.New("its networks do not fit its encoder")
	case c.Memory != nil:
		c.Memory.Ready()
	}
	return nil
}

func (s *settings) check(words, symbols []string) error {
	a, d := s.Architecture, s.Decoding
	switch {
	case a.Words != vocab.Reserved+len(words) || a.Symbols != vocab.Reserved+len(symbols):
		return errors.New("its vocabularies do not fit its weights")
	case len(symbols) < 2 || !slices.Equal(symbols[:2], []string{"(", ")"}):
		return errors.New("its symbols lack the brackets")
	case s.Members < 0 || s.Members > MaxMembers:
		return fmt.Errorf("it claims %d networks", s.Members)
	case d.Beam < 1 || d.Beam > MaxBeam || d.MaxSteps < 1 || d.MaxSteps > maxFormSteps || d.Smoothing < 0 || d.Smoothing >= 1 || d.Rerank < 0 || d.Rerank > maxRerank || d.Recall < 0 || d.Recall > 1:
		return errors.New("its decoding settings are out of range")
	}
	if s.Confidence != nil {
		if err := s.Confidence.Check(); err != nil {
			return err
		}
	}
	return a.Check()
}
