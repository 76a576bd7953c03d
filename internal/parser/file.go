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
	"github.com/purport/purport/internal/confidence"
	"github.com/purport/purport/internal/network"
	"github.com/purport/purport/internal/pipeline"
	"github.com/purport/purport/internal/reverse"
	"github.com/purport/purport/internal/tensorfile"
	"github.com/purport/purport/internal/vocab"
)

const (
	fileKind    = "model"
	fileVersion = 1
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
	Recipe       json.RawMessage      `json:"recipe,omitempty"`
}

// MemberPrefix returns what the names of a member's tensors start with.
func MemberPrefix(member int) string { return fmt.Sprintf("member.%d.", member) }

func (c *Contents) file() *tensorfile.File {
	f := &tensorfile.File{Kind: fileKind, Version: fileVersion, Metadata: map[string]string{
		"settings": mustJSON(settings{c.Architecture, network.AttentionName(c.Architecture.Attention), c.Decoding, len(c.Members), c.Series, c.Confidence, c.Quoting, c.Recipe}),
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
	codec := Codec{Pipeline: &p, Series: s.Series, Quoting: s.Quoting, Copy: s.Architecture.Copy}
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
	for member := range s.Members {
		weights, err := c.Architecture.Take(f.Tensors, MemberPrefix(member))
		if err != nil {
			return nil, err
		}
		c.Members = append(c.Members, weights)
	}
	if links := network.Weights(f.Tensors).Find(reverse.TensorName); links != nil {
		c.Reverse, err = reverse.New(*links)
	}
	return c, err
}

func (s *settings) check(words, symbols []string) error {
	a, d := s.Architecture, s.Decoding
	switch {
	case a.Words != vocab.Reserved+len(words) || a.Symbols != vocab.Reserved+len(symbols):
		return errors.New("its vocabularies do not fit its weights")
	case len(symbols) < 2 || !slices.Equal(symbols[:2], []string{"(", ")"}):
		return errors.New("its symbols lack the brackets")
	case s.Members < 1 || s.Members > MaxMembers:
		return fmt.Errorf("it claims %d networks", s.Members)
	case d.Beam < 1 || d.Beam > MaxBeam || d.MaxSteps < 1 || d.MaxSteps > maxFormSteps || d.Smoothing < 0 || d.Smoothing >= 1 || d.Rerank < 0 || d.Rerank > maxRerank:
		return errors.New("its decoding settings are out of range")
	}
	if s.Confidence != nil {
		if err := s.Confidence.Check(); err != nil {
			return err
		}
	}
	return a.Check()
}
