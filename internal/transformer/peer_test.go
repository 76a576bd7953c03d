package transformer

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/purport/purport/internal/transformer/transformertest"
)

var awkwardTexts = []string{
	"Turn on the kitchen lights", "what's the weather in San Francisco at 7:45pm?", "I've been charged twice for $12.99!",
	"", "   ", "  leading and trailing \t",
	"Crème brûlée à São Paulo, naïve Ångström", "cafe\u0301 and Straße, İstanbul, ΟΔΟΣ", "Wie viele Flüsse gibt es in Texas?",
	"東京の天気はどうですか", "请把厨房的灯打开。", "내일 아침 7시에 깨워줘", "ｆｕｌｌ ｗｉｄｔｈ ① ﬁ ㍿", "مرحبا بالعالم", "नमस्ते दुनिया",
	"lights 💡 on 👍🏽 👨‍👩‍👧 🇩🇪 ❤️",
	"null\x00bell\a tab\tline\nreturn\r delete\x7f", "zero\u200bwidth\u00adsoft\ufeffmark\ufffd no\u00a0break\u2028next\u0085",
	"[CLS] [MASK] <s> <pad> and </s> [PAD] <mask> as typed",
	strings.Repeat("x", 150),
	strings.Repeat("Remind me to water the plants on Tuesday, and to call Zoë about the 3 tickets. ", 60),
}

func TestAgreesWithSentenceTransformers(t *testing.T) {
	python := os.Getenv("PURPORT_PYTHON")
	if python == "" || testing.Short() {
		t.Skip("needs a minute, and PURPORT_PYTHON, an interpreter that has sentence-transformers")
	}
	names, args := []string{"minilm", "mpnet", "multilingual"}, []string{"testdata/peer.py"}
	for _, name := range names {
		args = append(args, transformertest.Pretrained(t, name))
	}
	input, err := json.Marshal(awkwardTexts)
	if err != nil {
		t.Fatal(err)
	}
	peer, messages := exec.CommandContext(t.Context(), python, args...), new(bytes.Buffer)
	peer.Stdin, peer.Stderr, peer.Env = bytes.NewReader(input), messages, append(os.Environ(), "HF_HUB_OFFLINE=1", "OMP_NUM_THREADS=1")
	output, err := peer.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, messages)
	}
	answers := json.NewDecoder(bytes.NewReader(output))
	for i, name := range names {
		var want peerAnswer
		if err := answers.Decode(&want); err != nil {
			t.Fatal(err)
		}
		t.Run(name, func(t *testing.T) {
			m := mustRead(t, args[1+i])
			exact, rounded := want.cosines(t, encode(t, m, false, awkwardTexts...)), want.cosines(t, encode(t, m.Rounded(), true, awkwardTexts...))
			t.Logf("float32: least cosine %.7f; int8: mean %.5f, least %.5f", slices.Min(exact), stat.Mean(rounded, nil), slices.Min(rounded))
			if !(slices.Min(exact) >= 0.9999 && stat.Mean(rounded, nil) >= 0.99) {
				t.Errorf("cosines in float32: %.5f\nin int8: %.5f", exact, rounded)
			}
		})
	}
}

type peerAnswer struct {
	IDs     [][]int32
	Vectors [][]float64
}

// cosines also checks the ids and the vectors' lengths.
func (want peerAnswer) cosines(t *testing.T, encoded []Encoded) (cosines []float64) {
	for i, e := range encoded {
		var ids []int32
		for _, token := range e.Tokens {
			ids = append(ids, token.ID)
		}
		if !slices.Equal(ids, want.IDs[i]) {
			t.Errorf("%.60q has the ids %v, want %v", awkwardTexts[i], ids, want.IDs[i])
		}
		var vector []float64
		for _, v := range e.Vector {
			vector = append(vector, float64(v))
		}
		length, wanted := floats.Norm(vector, 2), floats.Norm(want.Vectors[i], 2)
		if !(length > 0.98*wanted && length < 1.02*wanted) {
			t.Errorf("%.60q has a vector of length %v, want %v", awkwardTexts[i], length, wanted)
		}
		cosines = append(cosines, floats.Dot(vector, want.Vectors[i])/length/wanted)
	}
	return cosines
}
