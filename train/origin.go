package train

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/pipeline"
	"github.com/purport/purport/internal/language/schema"
	"github.com/purport/purport/internal/parser/network"
)

// An origin is what a run was given, by name, so that it resumes only with the
// same. Device, threads and precision are no part of it.
//
// Checkpoints store it: the names and the spelling of the values must never
// change. What was not given is left out, so that new names can be added.
type origin map[string]string

// originOf takes the words of the run's vocabulary, whose vectors alone matter.
func originOf(examples []data.Example, o Options, words []string) origin {
	given := origin{
		"examples": digestExamples(examples), "dev": digestExamples(o.Dev), "vectors": digestVectors(o.Vectors, words),
		"preset": cmp.Or(o.Preset, "default"), "decoder": cmp.Or(strings.TrimPrefix(o.Decoder, "auto"), "seq"), "attention": network.AttentionName(o.Attention),
		"stem": o.Stem, "seed": strconv.FormatUint(o.Seed, 10),
	}
	for name, n := range map[string]int{"hidden": o.Hidden, "layers": o.Layers, "batch": o.Batch, "epochs": o.Epochs, "members": o.Members} {
		if n != 0 {
			given[name] = strconv.Itoa(n)
		}
	}
	if o.pretrained() {
		given["encoder"] = o.Encoder
	}
	if len(o.Tools) > 0 {
		given["tools"] = fmt.Sprintf("%x", sha256.Sum256([]byte(schema.Print(o.Tools))))
	}
	if len(o.OffTopic) > 0 {
		given["off-topic"] = fmt.Sprintf("%x", sha256.Sum256([]byte(schema.Print(o.OffTopic))))
	}
	if o.Rate != 0 {
		given["rate"] = strconv.FormatFloat(o.Rate, 'g', -1, 64)
	}
	if o.Pairs != nil {
		given["pairs"] = strconv.Itoa(*o.Pairs)
	}
	if len(o.Recipe) > 0 {
		given["recipe"] = fmt.Sprint(o.Recipe) // in the order of its keys
	}
	if o.Unordered != nil {
		given["unordered"] = "(" + strings.Join(o.Unordered, " ") + ")"
	}
	if o.NoInducedNames {
		given["no-induced-names"] = "true"
	}
	maps.DeleteFunc(given, func(_, value string) bool { return value == "" })
	return given
}

// differences returns the names whose values differ, sorted.
func (a origin) differences(b origin) []string {
	both := origin{}
	maps.Copy(both, a)
	maps.Copy(both, b)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(both)), func(name string) bool { return a[name] == b[name] })
}

func digestExamples(examples []data.Example) string {
	if len(examples) == 0 {
		return ""
	}
	hash := sha256.New()
	for _, e := range examples {
		hash.Write(appendText(appendText(nil, e.Sentence), e.Form))
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// digestVectors returns "" if none of the words has a vector.
func digestVectors(vectors *data.Vectors, words []string) string {
	hash, found := sha256.New(), false
	for _, word := range words {
		if vector, ok := vectors.Lookup(word); ok {
			entry := appendText(nil, word)
			for _, x := range vector {
				entry = binary.LittleEndian.AppendUint32(entry, math.Float32bits(x))
			}
			hash.Write(entry)
			found = true
		}
	}
	if !found {
		return ""
	}
	return hex.EncodeToString(hash.Sum(nil))
}

func appendText(entry []byte, text string) []byte {
	return append(binary.LittleEndian.AppendUint64(entry, uint64(len(text))), text...)
}

// learnedWith reports whether a stored pipeline came of the given lexicon. The
// names are compared, not digested, because reading normalises them: so both sides
// have passed through the same rules.
func learnedWith(p *pipeline.Pipeline, given *data.Lexicon) bool {
	switch {
	case p.Echo != nil, p.Labels():
		return true // it uses none
	case p.Induced:
		return given.Len() == 0
	}
	return slices.Equal(p.Lexicon().Names(), given.Names())
}
