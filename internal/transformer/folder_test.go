package transformer

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	tiny "github.com/purport/purport/internal/transformer/transformertest"
)

func TestEveryPublishedStyleGivesTheSameWeights(t *testing.T) {
	eachArchitecture(t, func(t *testing.T, architecture string) {
		want := mustRead(t, tiny.Folder(t, architecture))
		older := strings.NewReplacer("LayerNorm.weight", "LayerNorm.gamma", "LayerNorm.bias", "LayerNorm.beta")
		for _, kind := range []string{"F32", "F16", "BF16"} {
			p, renamed := tiny.New(architecture), map[string]tiny.Tensor{"cls.predictions.bias": {Shape: []int{1}, Values: []float32{1}}}
			for name, tensor := range p.Tensors {
				renamed[architecture+"."+older.Replace(name)] = tensor
			}
			if p.Type, p.Tensors = kind, renamed; !reflect.DeepEqual(mustRead(t, p.Write(t)).tables, want.tables) {
				t.Errorf("%s gives other weights", kind)
			}
		}
	})
}

func TestHalfPrecisionsEdges(t *testing.T) {
	for half, want := range map[uint16]float32{0x0001: 0x1p-24, 0x83ff: -1023 * 0x1p-24, 0x7bff: 65504, 0x3c00: 1} {
		if got := fromHalf(half); got != want {
			t.Errorf("%#x is %v, want %v", half, got, want)
		}
	}
	if got := fromHalf(0x7c00); !math.IsNaN(float64(got)) {
		t.Errorf("infinity became %v", got)
	}
}

func TestWhatIsLackingIsRefusedByName(t *testing.T) {
	type change = func(*tiny.Published)
	config := func(settings tiny.Object) change {
		return func(p *tiny.Published) {
			for key, value := range settings {
				p.JSON["config.json"].(tiny.Object)[key] = value
			}
		}
	}
	module := func(i int, key, value string) change {
		return func(p *tiny.Published) { p.JSON["modules.json"].([]tiny.Object)[i][key] = value }
	}
	file := func(name string, content any) change { return func(p *tiny.Published) { p.JSON[name] = content } }
	const bias = "encoder.layer.3.output.dense.bias"
	for inWeights, changes := range map[bool]map[string]change{
		false: {
			"roberta":              config(tiny.Object{"model_type": "roberta", "hidden_size": "wide"}),
			"gelu_new":             config(tiny.Object{"hidden_act": "gelu_new"}),
			"relative_key":         config(tiny.Object{"position_embedding_type": "relative_key"}),
			"decoder":              config(tiny.Object{"is_decoder": true}),
			"layers is 1000000000": config(tiny.Object{"num_hidden_layers": 1e9}),
			"limit is 500000000":   config(tiny.Object{"vocab_size": 1e6, "hidden_size": 1024}),
			"5 heads":              config(tiny.Object{"num_attention_heads": 5}),
			"embeddings only 9":    config(tiny.Object{"vocab_size": 9}),
			"models.Dense":         module(2, "type", "sentence_transformers.models.Dense"),
			"unusual place":        module(1, "path", "../other"),
			"lasttoken":            file("1_Pooling/config.json", tiny.Object{"pooling_mode_lasttoken": true}),
			"cls mean":             file("1_Pooling/config.json", tiny.Object{"pooling_mode": []string{"cls", "mean"}}),
			"prompt \"query\"":     file("config_sentence_transformers.json", tiny.Object{"default_prompt_name": "query", "prompts": tiny.Object{"query": "q: "}}),
			"modules.json":         file("modules.json", 7),
			"tokenizer.json":       func(p *tiny.Published) { delete(p.JSON, "tokenizer.json") },
		},
		true: {
			"lacks the tensor " + bias: func(p *tiny.Published) { delete(p.Tensors, bias) },
			"needs 57 × 32":            config(tiny.Object{"intermediate_size": 57}),
			"I32":                      func(p *tiny.Published) { p.Type = "I32" },
			bias + ": NaN":             func(p *tiny.Published) { p.Tensors[bias].Values[3] = float32(math.Inf(1)) },
		},
	} {
		for want, change := range changes {
			p := tiny.New(BERT)
			change(p)
			dir := p.Write(t)
			if _, err := Read(dir); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), dir) {
				t.Errorf("got %v, want an error with %q", err, want)
			}
			if err := Check(dir); (err == nil) != inWeights {
				t.Errorf("%s: Check returns %v", want, err)
			}
		}
	}
}

func TestDamagedWeightsNeverPanic(t *testing.T) {
	dir, random := tiny.Folder(t, MPNet), rand.New(rand.NewPCG(1, 2))
	path := filepath.Join(dir, weightsFile)
	whole, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for trial := range 200 {
		damaged, cut := []byte(string(whole)), trial%4 == 0
		if cut {
			damaged = damaged[:random.IntN(len(whole))>>random.IntN(16)]
		} else {
			damaged[random.IntN(7000)] = "0123456789-,[]"[random.IntN(14)]
		}
		if err := os.WriteFile(path, damaged, 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Read(dir); cut && err == nil {
			t.Fatalf("%d of %d bytes were enough", len(damaged), len(whole))
		}
	}
}
