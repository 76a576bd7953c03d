// Package transformertest makes tiny random encoders, as they would be published.
package transformertest

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// The shape of the models.
const (
	Hidden       = 32
	Intermediate = 56
	Heads        = 4
	Layers       = 4
	Length       = 160
	Epsilon      = 1e-5
)

// Folder writes a model of the architecture "bert" or "mpnet", and returns its folder.
// The weights are the same every time. Its pieces are ASCII characters and a few words.
func Folder(t testing.TB, architecture string) string {
	t.Helper()
	return New(architecture).Write(t)
}

// Object is a JSON object.
type Object = map[string]any

// A Tensor is a vector or a row-major matrix.
type Tensor struct {
	Shape  []int
	Values []float32
}

// Published is a model's files, for a test to read or change before it writes them.
type Published struct {
	JSON    map[string]any // by file name
	Tensors map[string]Tensor
	Type    string // of the tensors in the file: F32, F16 or BF16
}

// New returns the model that Folder writes. Its weights are exact in all three types.
func New(architecture string) *Published {
	tokenizer, pieces := wordPiece(architecture)
	const positions = Length + 10
	p := &Published{Type: "F32", Tensors: map[string]Tensor{}, JSON: map[string]any{
		"config.json": Object{
			"model_type": architecture, "hidden_size": Hidden, "intermediate_size": Intermediate, "hidden_act": "gelu",
			"num_attention_heads": Heads, "num_hidden_layers": Layers, "vocab_size": pieces,
			"max_position_embeddings": positions, "layer_norm_eps": Epsilon,
		},
		"tokenizer.json":            tokenizer,
		"sentence_bert_config.json": Object{"max_seq_length": Length, "do_lower_case": false},
		"modules.json": []Object{
			{"idx": 0, "name": "0", "path": "", "type": "sentence_transformers.models.Transformer"},
			{"idx": 1, "name": "1", "path": "1_Pooling", "type": "sentence_transformers.models.Pooling"},
			{"idx": 2, "name": "2", "path": "2_Normalize", "type": "sentence_transformers.models.Normalize"},
		},
		"1_Pooling/config.json": Object{"word_embedding_dimension": Hidden, "pooling_mode_cls_token": false, "pooling_mode_mean_tokens": true},
	}}
	random := rand.New(rand.NewPCG(1, 2))
	add := func(name string, centre, spread float64, shape ...int) {
		values := make([]float32, shape[0]*slices.Concat(shape, []int{1})[1])
		for i := range values {
			values[i] = float32(math.Round(128*min(max(centre+spread*random.NormFloat64(), -2), 2)) / 128)
		}
		p.Tensors[name] = Tensor{shape, values}
	}
	dense := func(name string, in, out int, gain float64) {
		add(name+".weight", 0, gain/math.Sqrt(float64(in)), out, in)
		add(name+".bias", 0, 0.05, out)
	}
	norm := func(name string) {
		add(name+".weight", 1, 0.1, Hidden)
		add(name+".bias", 0, 0.05, Hidden)
	}
	add("embeddings.word_embeddings.weight", 0, 0.6, pieces, Hidden)
	add("embeddings.position_embeddings.weight", 0, 0.2, positions, Hidden)
	norm("embeddings.LayerNorm")
	attention := []string{"self.query", "self.key", "self.value", "output.dense", "output.LayerNorm"}
	if architecture == "mpnet" {
		attention = []string{"attn.q", "attn.k", "attn.v", "attn.o", "LayerNorm"}
		add("encoder.relative_attention_bias.weight", 0, 0.8, 32, Heads)
	} else {
		add("embeddings.token_type_embeddings.weight", 0, 0.1, 2, Hidden)
	}
	for layer := range Layers {
		prefix := fmt.Sprintf("encoder.layer.%d.", layer)
		for i, gain := range []float64{1, 1, 1, 0.5} {
			dense(prefix+"attention."+attention[i], Hidden, Hidden, gain)
		}
		norm(prefix + "attention." + attention[4])
		dense(prefix+"intermediate.dense", Hidden, Intermediate, 1)
		dense(prefix+"output.dense", Intermediate, Hidden, 0.5)
		norm(prefix + "output.LayerNorm")
	}
	return p
}

// Write puts the files in a new temporary folder, and returns it.
func (p *Published) Write(t testing.TB) string {
	t.Helper()
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	header, data := Object{"__metadata__": Object{"format": "pt"}}, []byte(nil)
	for _, name := range slices.Sorted(maps.Keys(p.Tensors)) {
		begin := len(data)
		for _, v := range p.Tensors[name].Values {
			data = appendFloat(data, v, p.Type)
		}
		header[name] = Object{"dtype": p.Type, "shape": p.Tensors[name].Shape, "data_offsets": []int{begin, len(data)}}
	}
	text, err := json.Marshal(header)
	must(err)
	files := map[string][]byte{"model.safetensors": slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(text))), text, data)}
	for name, value := range p.JSON {
		files[name], err = json.Marshal(value)
		must(err)
	}
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		must(os.MkdirAll(filepath.Dir(path), 0o700))
		must(os.WriteFile(path, content, 0o600))
	}
	return dir
}

func appendFloat(data []byte, v float32, kind string) []byte {
	bits := math.Float32bits(v)
	switch {
	case kind == "BF16", kind == "F16" && v == 0:
		return binary.LittleEndian.AppendUint16(data, uint16(bits>>16))
	case kind == "F16":
		return binary.LittleEndian.AppendUint16(data, uint16(bits>>31<<15|(bits>>23&0xff-127+15)<<10|bits>>13&0x3ff))
	}
	return binary.LittleEndian.AppendUint32(data, bits)
}
