package calling

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/purport/purport/internal/engine/kernel"
	"github.com/purport/purport/internal/files/tensorfile"
	"github.com/purport/purport/internal/language/calls"
	"github.com/purport/purport/internal/language/schema"
	"github.com/purport/purport/internal/language/text"
)

// A Glossary has a unit vector for each text that describes a tool, a slot or a value. It
// is nil without an encoder.
type Glossary map[string][]float32

func gloss(slot *schema.Slot) string {
	const mostBytes = 400
	return strings.TrimSpace(text.InWords(slot.Name) + ": " + strings.ToValidUTF8(slot.Description[:min(len(slot.Description), mostBytes)], ""))
}

func valueGloss(slot *schema.Slot, value any) string {
	if slot.Type == schema.Boolean {
		return text.InWords(slot.Name)
	}
	return calls.InWords(value)
}

// For returns the glossary of some tools. It has embed add what g lacks.
func (g Glossary) For(box *calls.Box, embed func(texts []string) ([][]float32, error)) (Glossary, error) {
	complete := Glossary{}
	for _, t := range box.Tools {
		texts := calls.Descriptions(t)
		for _, slot := range t.Slots {
			texts = append(texts, gloss(slot))
			for _, value := range slot.Values {
				texts = append(texts, valueGloss(slot, value))
			}
		}
		for _, text := range texts {
			complete[text] = g[text]
		}
	}
	lacking := slices.DeleteFunc(slices.Sorted(maps.Keys(complete)), func(text string) bool { return complete[text] != nil })
	vectors, err := embed(lacking)
	for i, vector := range vectors {
		complete[lacking[i]] = vector
	}
	return complete, err
}

var kernels = kernel.Usual()

func cosine(a, b []float32) float32 {
	if a == nil || b == nil {
		return 0
	}
	return kernels.Dot(a, b)
}

const glossaryName = "glossary"

// Store adds the glossary to a file.
func (g Glossary) Store(f *tensorfile.File) {
	texts := slices.Sorted(maps.Keys(g))
	if texts == nil {
		return
	}
	vectors := tensorfile.Tensor{Name: glossaryName, Rows: len(texts), Cols: len(g[texts[0]])}
	for _, text := range texts {
		vectors.Data = append(vectors.Data, g[text]...)
	}
	f.Metadata[glossaryName], f.Tensors = schema.Print(texts), append(f.Tensors, vectors)
}

// StoredGlossary returns the one that Store added to a file. It must be whole for the tools.
func StoredGlossary(f *tensorfile.File, box *calls.Box, width int) (Glossary, error) {
	var texts []string
	g, vectors := Glossary{}, f.Tensors.Find(glossaryName)
	if json.Unmarshal([]byte(f.Metadata[glossaryName]), &texts) == nil && vectors != nil && vectors.Rows == len(texts) && vectors.Cols == width {
		for i, text := range texts {
			g[text] = vectors.Data[i*width:][:width]
		}
	}
	return g.For(box, func(lacking []string) ([][]float32, error) {
		if len(lacking) > 0 {
			return nil, errors.New("the vectors of its tools are damaged")
		}
		return nil, nil
	})
}
