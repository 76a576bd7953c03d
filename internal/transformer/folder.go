package transformer

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/purport/purport/internal/transformer/tokenizer"
)

// maxJSONSize limits each of a folder's JSON files.
const maxJSONSize = 64 << 20

// Read returns the model in a folder, as it is published on the Hugging Face hub.
func Read(dir string) (*Model, error) {
	c, err := folder(dir).config()
	if err != nil {
		return nil, refusal(dir, err)
	}
	m := &Model{Config: c}
	var errTokenizer error
	var reading sync.WaitGroup
	reading.Go(func() { m.Tokenizer, errTokenizer = folder(dir).tokenizer(c) })
	m.tables, err = readWeights(filepath.Join(dir, weightsFile), c)
	if reading.Wait(); errTokenizer != nil || err != nil {
		return nil, refusal(dir, cmp.Or(errTokenizer, err))
	}
	return m, nil
}

// Check returns the error that Read would, as far as it is known without the weights.
func Check(dir string) error {
	c, err := folder(dir).config()
	if err == nil {
		_, err = folder(dir).tokenizer(c)
	}
	if err != nil {
		return refusal(dir, err)
	}
	return nil
}

func refusal(dir string, err error) error {
	return fmt.Errorf("cannot use the encoder in %s: %w; name a whole BERT or MPNet model, such as minilm", dir, err)
}

type folder string

func (f folder) config() (Config, error) {
	c, err := f.architecture()
	if err == nil {
		err = cmp.Or(f.input(&c), f.modules(&c))
	}
	if err != nil {
		return c, err
	}
	return c, c.validate()
}

func (f folder) tokenizer(c Config) (*tokenizer.Tokenizer, error) {
	content, err := f.read("tokenizer.json")
	if err != nil {
		return nil, err
	}
	t, err := tokenizer.Parse(content)
	if err != nil {
		return nil, fmt.Errorf("tokenizer.json: %w", err)
	}
	return t, checkTokenizer(c, t)
}

func (f folder) architecture() (Config, error) {
	// Other architectures give other types to the same keys.
	var kind struct {
		Type string `json:"model_type"`
	}
	if err := f.decode("config.json", &kind); err != nil {
		return Config{}, err
	}
	if err := checkArchitecture(kind.Type); err != nil {
		return Config{}, err
	}
	published := struct {
		Hidden       int     `json:"hidden_size"`
		Intermediate int     `json:"intermediate_size"`
		Heads        int     `json:"num_attention_heads"`
		Layers       int     `json:"num_hidden_layers"`
		Pieces       int     `json:"vocab_size"`
		Positions    int     `json:"max_position_embeddings"`
		Epsilon      float32 `json:"layer_norm_eps"`
		Activation   string  `json:"hidden_act"`
		PositionKind string  `json:"position_embedding_type"`
		Decoder      bool    `json:"is_decoder"`
	}{Positions: 512, Epsilon: 1e-12, Activation: "gelu", PositionKind: "absolute"}
	switch err := f.decode("config.json", &published); {
	case err != nil:
		return Config{}, err
	case published.Activation != "gelu":
		return Config{}, fmt.Errorf("its activation is %.40q, and purport has gelu", published.Activation)
	case published.PositionKind != "absolute":
		return Config{}, fmt.Errorf("its position embeddings are %.40q, and purport has absolute ones", published.PositionKind)
	case published.Decoder:
		return Config{}, errors.New("config.json says that it is a decoder")
	}
	c := Config{
		Architecture: kind.Type, Hidden: published.Hidden, Intermediate: published.Intermediate, Heads: published.Heads,
		Depth: published.Layers, Pieces: published.Pieces, Epsilon: published.Epsilon, Pooling: Mean,
	}
	c.Length = published.Positions - c.firstPosition()
	return c, nil
}

// input reads what sentence-transformers does to a text before the model sees it.
func (f folder) input(c *Config) error {
	var sentence struct {
		Length    float64 `json:"max_seq_length"`
		LowerCase bool    `json:"do_lower_case"`
	}
	var tokens struct {
		Length float64 `json:"model_max_length"` // 1e30 where there is none
	}
	var prompting struct {
		Prompts map[string]string `json:"prompts"`
		Default string            `json:"default_prompt_name"`
	}
	if err := cmp.Or(
		optional(f.decode("sentence_bert_config.json", &sentence)),
		optional(f.decode("tokenizer_config.json", &tokens)),
		optional(f.decode("config_sentence_transformers.json", &prompting)),
	); err != nil {
		return err
	}
	if prompting.Prompts[prompting.Default] != "" {
		return fmt.Errorf("it needs the prompt %.40q, and purport adds none", prompting.Default)
	}
	if length := cmp.Or(sentence.Length, tokens.Length); length != 0 && length < float64(c.Length) {
		c.Length = int(max(length, 0))
	}
	c.LowerCase = sentence.LowerCase
	return nil
}

// modules reads what sentence-transformers does with the last layer's states.
func (f folder) modules(c *Config) error {
	var modules []struct{ Path, Type string }
	if err := optional(f.decode("modules.json", &modules)); err != nil {
		return err
	}
	order := []string{"Transformer", "Pooling", "Normalize"}
	for i, module := range modules {
		// The classes have moved between that library's packages.
		class := module.Type[strings.LastIndex(module.Type, ".")+1:]
		switch {
		case i >= len(order) || class != order[i] || !strings.HasPrefix(module.Type, "sentence_transformers."):
			return fmt.Errorf("its module %d is %.80q, and purport has %s, in that order", i, module.Type, strings.Join(order, ", "))
		case class == "Transformer" && filepath.Clean(module.Path) != ".", class == "Pooling" && !filepath.IsLocal(module.Path):
			return fmt.Errorf("its %s module is in the unusual place %.80q", class, module.Path)
		case class == "Pooling":
			var settings map[string]any
			if err := f.decode(filepath.Join(module.Path, "config.json"), &settings); err != nil {
				return err
			}
			c.Pooling = poolingOf(settings)
		case class == "Normalize":
			c.Normalise = true
		}
	}
	return nil
}

// poolingOf reads one name, a list of names or, from older releases, a flag for each.
func poolingOf(settings map[string]any) Pooling {
	if mode, ok := settings["pooling_mode"]; ok && mode != nil {
		return Pooling(strings.Trim(fmt.Sprint(mode), "[]"))
	}
	var modes []string
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		if mode, ok := strings.CutPrefix(key, "pooling_mode_"); ok && settings[key] == true {
			modes = append(modes, strings.TrimSuffix(strings.TrimSuffix(mode, "_tokens"), "_token"))
		}
	}
	return Pooling(strings.Join(modes, " "))
}

func optional(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func (f folder) decode(name string, value any) error {
	content, err := f.read(name)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(content, value); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func (f folder) read(name string) ([]byte, error) {
	file, err := os.Open(filepath.Join(string(f), name))
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	content, err := io.ReadAll(io.LimitReader(file, maxJSONSize+1))
	if len(content) > maxJSONSize {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", name, maxJSONSize>>20)
	}
	return content, err
}
