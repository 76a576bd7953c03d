package tokenizer

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/purport/purport/internal/testkit"
	"github.com/purport/purport/internal/transformer/transformertest"
)

var fixtures = []string{"wordpiece", "unigram", "sequence", "whole"}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func source(name string) []byte   { return must(os.ReadFile(filepath.Join("testdata", name+".json"))) }
func load(name string) *Tokenizer { return must(Parse(source(name))) }

var fragments = []string{
	"a", "b", "BA", "play", "ing", " ", " ", "  ", "\r\n", ",", "``", "é", "e\u0301", "\u0323", "İ", "ﬁ", "中文", "한", "😀",
	"\u200d", "\x00", "\x01", "▁", "\ufdfa", "[MASK]", "<mask>", "<UNK>", "<s", "\xff", "\xe4\xb8",
}

func randomText(random *rand.Rand, most int) string {
	var text strings.Builder
	for range random.IntN(most) {
		text.WriteString(fragments[random.IntN(len(fragments))])
	}
	return text.String()
}

// checkTokens checks what holds for every tokenizer and text.
func checkTokens(t *testing.T, k *Tokenizer, text string, limit int) []Token {
	t.Helper()
	tokens := k.Encode(nil, text, limit)
	if len(tokens) > limit {
		t.Errorf("%q: %d tokens, above the limit of %d", text, len(tokens), limit)
	}
	var last Token
	for i, token := range tokens {
		ok := token.Start == token.End
		if i >= len(k.Before) && i < len(tokens)-len(k.After) {
			ok = last.Start <= token.Start && last.End <= token.End && token.Start < token.End && token.End <= len(text)
			last = token
		}
		if !ok || token.ID < 0 || int(token.ID) >= k.Size() {
			t.Errorf("%q: token %d of %v is out of place", text, i, tokens)
		}
	}
	return tokens
}

// expected.jsonl holds the ids and offsets of Python's tokenizers 0.23, the latter in bytes.
func TestAgreesWithTheLibrary(t *testing.T) {
	tokenizers := map[string][]*Tokenizer{}
	for _, name := range fixtures {
		stored := testkit.Golden(t, name+"-v1.bin", func(path string) error {
			return os.WriteFile(path, must(load(name).MarshalBinary()), 0o666)
		})
		tokenizers[name] = []*Tokenizer{load(name), must(Unmarshal(must(os.ReadFile(stored))))}
	}
	for line := range bytes.Lines(must(os.ReadFile("testdata/expected.jsonl"))) {
		var want struct{ Tokenizer, Text, Tokens string }
		if err := json.Unmarshal(line, &want); err != nil || tokenizers[want.Tokenizer] == nil {
			t.Fatalf("%s: %v", line, err)
		}
		for _, k := range tokenizers[want.Tokenizer] {
			var got []string
			for _, token := range k.Encode(nil, want.Text, 100) {
				got = append(got, fmt.Sprintf("%d:%d-%d", token.ID, token.Start, token.End))
			}
			if got := strings.Join(got, " "); got != want.Tokens {
				t.Errorf("%s, %+q:\n got %s\nwant %s", want.Tokenizer, want.Text, got, want.Tokens)
			}
		}
	}
}

func TestSize(t *testing.T) {
	for name, want := range map[string]int{"wordpiece": 25, "unigram": 21, "whole": 20} {
		if got := load(name).Size(); got != want {
			t.Errorf("%s: got %d, want %d", name, got, want)
		}
	}
}

func TestRandomTextsConcurrently(t *testing.T) {
	var group sync.WaitGroup
	for _, name := range fixtures {
		k, stored := load(name), must(load(name).MarshalBinary())
		twin := must(Unmarshal(stored))
		if !bytes.Equal(must(k.MarshalBinary()), stored) || !bytes.Equal(must(twin.MarshalBinary()), stored) {
			t.Errorf("%s: the binary form varies", name)
		}
		clear(stored)
		for seed := range uint64(2) {
			group.Go(func() {
				random := rand.New(rand.NewPCG(seed, 1))
				for range 1000 {
					text, limit := randomText(random, 20), random.IntN(30)
					want := append([]Token{{ID: -1}}, checkTokens(t, k, text, limit)...)
					if got := twin.Encode([]Token{{ID: -1}}, text, limit); !slices.Equal(got, want) {
						t.Errorf("%s, %q: got %v after storing, want %v", name, text, got, want)
					}
				}
			})
		}
	}
	group.Wait()
}

// Encode reads only a start of a long text, which must not show.
func TestLimitKeepsTheFirstTokens(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range fixtures {
		k := load(name)
		for range 4 {
			text := "a " + strings.Repeat("\x01", random.IntN(2000)) + randomText(random, 1200)
			all := k.Encode(nil, text, math.MaxInt)
			for limit := 2; limit < len(all); limit += 1 + limit/20 {
				want := slices.Concat(all[:limit-len(k.After)], all[len(all)-len(k.After):])
				if !slices.Equal(k.Encode(nil, text, limit), want) {
					t.Fatalf("%s: the first %d of %d tokens differ", name, limit, len(all))
				}
			}
		}
		for gap := 2040; gap < 2050; gap++ { // the first cut falls inside the word
			text := "a" + strings.Repeat("\x01", gap) + " playing"
			all := k.Encode(nil, text, 100)
			if got := k.Encode(nil, text, len(all)-1); !slices.Equal(got[:len(got)-1], all[:len(got)-1]) {
				t.Errorf("%s: got %v of %v", name, got, all)
			}
		}
	}
}

func TestLimitEndsTheWork(t *testing.T) {
	k, read := load("wordpiece"), 0
	k.normalizers = append(k.normalizers, func(_ *aligned, text aligned) bool {
		read += len(text.bytes)
		return false
	})
	if k.Encode(nil, strings.Repeat("playing ", 1e5), 128); read == 0 || read > 4096 {
		t.Errorf("read %d bytes for 128 tokens", read)
	}
	if k.Encode(nil, strings.Repeat("a", 4*maxText), 128); read > 3*maxText {
		t.Errorf("read %d bytes of one word", read)
	}
}

func TestReusesItsMemory(t *testing.T) {
	for _, name := range fixtures[:2] {
		k, tokens := load(name), make([]Token, 0, 64)
		least := math.Inf(1) // the race detector empties pools at random
		for range 20 {
			least = min(least, testing.AllocsPerRun(1, func() { k.Encode(tokens, "Playing a cafe, [MASK] <mask>", 64) }))
		}
		if least > 0 {
			t.Errorf("%s: %v allocations", name, least)
		}
	}
}

func TestReplacementsCannotExplode(t *testing.T) {
	grow := `{"type":"Replace","pattern":{"String":"a"},"content":"aaaaaaaaaaaaaaaa"},`
	k := must(Parse(bytes.Replace(source("whole"), []byte(`{"type": "NFKC"},`), []byte(strings.Repeat(grow, 15)), 1)))
	if n := len(checkTokens(t, k, "a", math.MaxInt)); n < 100 || n > maxGrowth+maxPiece {
		t.Errorf("got %d tokens", n)
	}
}

func TestParseRefuses(t *testing.T) {
	for _, c := range []struct{ fixture, old, replacement, want string }{
		{"wordpiece", `"WordPiece"`, `"BPE"`, `model "BPE" is not supported`},
		{"wordpiece", `"type": "WordPiece"`, `"merges": []`, `model "BPE"`},
		{"wordpiece", `"BertNormalizer"`, `"ByteLevel"`, `normalizer "ByteLevel"`},
		{"wordpiece", `"BertPreTokenizer"`, `"Digits"`, `pre-tokenizer "Digits"`},
		{"wordpiece", `"RobertaProcessing"`, `"ByteLevel"`, `post-processor "ByteLevel"`},
		{"wordpiece", `"unk_token": "[UNK]"`, `"unk_token": "?"`, `lacks the unk_token "?"`},
		{"wordpiece", `"a": 5`, `"a": -5`, "negative id"},
		{"wordpiece", `"a": 5`, `"a": 2147483647`, "ids must lie between"},
		{"wordpiece", `["[CLS]", 1]`, `[]`, "lacks the id of cls"},
		{"wordpiece", `"pre_tokenizer":`, `"pre_tokenizer"`, "line 4"},
		{"wordpiece", `"model"`, `"other"`, "is it a tokenizer.json?"},
		{"unigram", `"unk_id": 2`, `"unk_id": 20`, "outside its vocabulary"},
		{"unigram", `"unk_id": 2`, `"unk_id": null`, "no unk_id"},
		{"unigram", `"unk_id": 2`, `"byte_fallback": true`, `"byte_fallback" is not supported`},
		{"unigram", `["a", -3.0]`, `["a"]`, "entry 4"},
		{"unigram", `charsmap": "`, `charsmap": "////`, "charsmap is damaged"},
		{"unigram", `"id": "A"`, `"id": "B"`, "no place for the sentence"},
		{"unigram", `"replacement": "▁"`, `"replacement": ""`, "not one character"},
		{"sequence", `" {2,}"`, `" *"`, `pattern to replace " *"`},
		{"sequence", `" {2,}"`, `"\\s+"`, "pattern to replace"},
		{"sequence", `{"type": "Nmt"},`, strings.Repeat(`{"type": "Nmt"},`, 20), "more than 16"},
	} {
		_, err := Parse(bytes.Replace(source(c.fixture), []byte(c.old), []byte(c.replacement), 1))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s: got %v, want %q", c.replacement, err, c.want)
		}
	}
}

func TestUnmarshalRefusesDamage(t *testing.T) {
	for _, name := range fixtures[:2] {
		stored := must(load(name).MarshalBinary())
		for i := range stored {
			changed := bytes.Clone(stored)
			changed[i] ^= 1 << (i % 8)
			for _, b := range [][]byte{stored[:i], changed} {
				if _, err := Unmarshal(b); err == nil {
					t.Fatalf("%s: damage at byte %d passed", name, i)
				}
			}
			// With a right checksum, it must be refused or work.
			if k, err := Unmarshal(seal(changed[:len(changed)-crc32.Size])); err == nil {
				checkTokens(t, k, strings.Join(fragments, ""), 100)
			}
		}
		stored[len(magic)]++
		if _, err := Unmarshal(stored); err == nil || !strings.Contains(err.Error(), "upgrade purport") {
			t.Errorf("a later version: got %v", err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, name := range fixtures {
		f.Add(source(name), strings.Join(fragments, ""))
	}
	f.Fuzz(func(t *testing.T, content []byte, text string) {
		if k, err := Parse(content); err == nil {
			twin := must(Unmarshal(must(k.MarshalBinary())))
			if !slices.Equal(checkTokens(t, k, text, 100), twin.Encode(nil, text, 100)) {
				t.Error("storing changed the tokens")
			}
		}
	})
}

func FuzzUnmarshal(f *testing.F) {
	for _, name := range fixtures {
		stored := must(load(name).MarshalBinary())
		f.Add(stored[:len(stored)-crc32.Size], strings.Join(fragments, ""))
	}
	f.Fuzz(func(t *testing.T, unsealed []byte, text string) {
		if k, err := Unmarshal(seal(bytes.Clone(unsealed))); err == nil {
			checkTokens(t, k, text, 100)
		}
	})
}

func BenchmarkPretrained(b *testing.B) {
	for _, name := range []string{"minilm", "multilingual"} {
		k := must(Parse(must(os.ReadFile(filepath.Join(transformertest.Pretrained(b, name), "tokenizer.json")))))
		b.Run(name+"/Encode", func(b *testing.B) {
			var tokens []Token
			for b.Loop() {
				tokens = k.Encode(tokens[:0], "What flights go from Boston to San Francisco on Monday?", 128)
			}
		})
		b.Run(name+"/Unmarshal", func(b *testing.B) {
			stored := must(k.MarshalBinary())
			for b.Loop() {
				must(Unmarshal(stored))
			}
		})
	}
}
