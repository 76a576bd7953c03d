package parser

import (
	"context"
	"crypto/sha256"
	"strings"
	"sync"

	"github.com/purport/purport/internal/language/pipeline"
	"github.com/purport/purport/internal/parser/memory"
)

// A shelf keeps the vectors of the sentences that were taught last, so that a user's lessons
// are not read again whenever one is forgotten or another replica adds one. It has no text.
type shelf struct {
	mutex        sync.Mutex
	newer, older map[[sha256.Size]byte][][]int8 // the sentence's vector, and then its words'
	bytesOfNewer int
}

const shelfBytes = 32 << 20

func shelfKey(s *pipeline.Sentence) [sha256.Size]byte {
	return sha256.Sum256([]byte(s.Text + "\x00" + strings.Join(s.Words, " ")))
}

func (h *shelf) get(s *pipeline.Sentence) [][]int8 {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if vectors := h.newer[shelfKey(s)]; vectors != nil {
		return vectors
	}
	return h.older[shelfKey(s)]
}

func (h *shelf) put(s *pipeline.Sentence) (vectors [][]int8) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if h.newer == nil || h.bytesOfNewer > shelfBytes {
		h.older, h.newer, h.bytesOfNewer = h.newer, map[[sha256.Size]byte][][]int8{}, 0
	}
	for _, vector := range append([][]float32{s.Vector}, s.Vectors...) {
		vectors, h.bytesOfNewer = append(vectors, memory.Narrow(vector)), h.bytesOfNewer+len(vector)
	}
	h.newer[shelfKey(s)] = vectors
	return vectors
}

// describe gives taught instances their vectors, in eight bits as a memory's own are.
func (p *Parser) describe(ctx context.Context, c *Contents, instances []*pipeline.Instance, owners []*Taught) error {
	if c.Pretrained == nil {
		return nil
	}
	kept, _ := Shared(p, func(*Parser) (*shelf, error) { return new(shelf), nil })
	alone := func(i int) bool { return !c.tagged(instances[i]) && instances[i].Text == owners[i].Sentence }
	vectors, unread := make([][][]int8, len(instances)), []*pipeline.Sentence{}
	for i, instance := range instances {
		if alone(i) && len(owners[i].Vector) == c.Pretrained.Model.Config.Hidden {
			vectors[i] = [][]int8{owners[i].Vector}
		} else if vectors[i] = kept.get(&instance.Sentence); vectors[i] == nil {
			unread = append(unread, &instance.Sentence)
		}
	}
	if err := p.engine.reader.DescribeAll(ctx, unread, 1); err != nil {
		return err
	}
	for i, instance := range instances {
		if vectors[i] == nil {
			vectors[i] = kept.put(&instance.Sentence)
		}
		instance.Vector, instance.Vectors = memory.Widen(vectors[i][0]), nil
		if alone(i) {
			owners[i].Vector = vectors[i][0]
			continue
		}
		for _, vector := range vectors[i][1:] {
			instance.Vectors = append(instance.Vectors, memory.Widen(vector))
		}
	}
	return nil
}
