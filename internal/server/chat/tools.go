package chat

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/schema"
	"github.com/purport/purport/internal/parser"
	"github.com/purport/purport/model"
)

const (
	maxToolsBytes = 1 << 20
	// maxNewTexts bounds the names, descriptions and values that one request has embedded.
	maxNewTexts = 5000

	maxCachedSets  = 1024
	maxCachedBytes = 256 << 20
	// vectorBytes is about what a remembered sentence or an embedded text takes, and
	// schemaGrowth how much larger a schema is when compiled.
	vectorBytes, schemaGrowth = 6 << 10, 32
)

// A toolSet is a request's tools, made ready for one model. The model's other tools stay as
// rivals: were they gone, a sentence that is meant for one would be forced on the rest.
type toolSet struct {
	definitions []data.Tool
	byName      map[string]*schema.Tool
	// parser is nil where the model has all of them already.
	parser *parser.Parser
	// fault says why they cannot be called here.
	fault error
	bytes int
}

// over returns a user's model with the tools.
func (t *toolSet) over(m *model.Model) *model.Model {
	if t.parser == nil {
		return m
	}
	return parser.Wrap[model.Model](t.parser.Lend(parser.Of(m)))
}

// A setKey is the same for all users whose lessons leave the model's contents alone.
type setKey struct {
	contents *parser.Contents
	tools    [sha256.Size]byte
}

// A ToolCache keeps the sets of tools that were used last. It is safe for concurrent use.
type ToolCache struct {
	building chan struct{} // admits one, so that new tools take one thread at most

	mutex sync.Mutex // guards the rest
	sets  *simplelru.LRU[setKey, *toolSet]
	bytes int
}

// NewToolCache returns an empty cache.
func NewToolCache() *ToolCache {
	c := &ToolCache{building: make(chan struct{}, 1)}
	c.sets, _ = simplelru.NewLRU(maxCachedSets, func(_ setKey, t *toolSet) { c.bytes -= t.bytes }) // the size is positive
	return c
}

// Clear lets go of every model.
func (c *ToolCache) Clear() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.sets.Purge()
}

func (c *ToolCache) find(key setKey) (*toolSet, bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.sets.Get(key)
}

func (c *ToolCache) add(key setKey, t *toolSet) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.sets.Add(key, t)
	for c.bytes += t.bytes; c.bytes > maxCachedBytes && c.sets.Len() > 1; {
		c.sets.RemoveOldest()
	}
}

func (c *ToolCache) get(ctx context.Context, m *model.Model, list json.RawMessage) (*toolSet, error) {
	if len(list) > maxToolsBytes {
		return nil, invalidf("tools", "the tools have %d bytes, and the limit is %d; leave some out", len(list), maxToolsBytes)
	}
	key := setKey{parser.Of(m).Contents(), sha256.Sum256(list)}
	if t, ok := c.find(key); ok {
		return t, t.fault
	}
	select {
	case c.building <- struct{}{}:
		defer func() { <-c.building }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	t, ok := c.find(key)
	if !ok {
		t = &toolSet{byName: map[string]*schema.Tool{}, bytes: schemaGrowth * len(list)}
		if err := t.build(parser.Of(m), list); err != nil {
			t.fault = invalidf("tools", "%v", err)
		}
		c.add(key, t)
	}
	return t, t.fault
}

func (t *toolSet) build(p *parser.Parser, list json.RawMessage) error {
	var listed []struct{ Function *data.Tool }
	if list != nil && json.Unmarshal(list, &listed) != nil {
		return errors.New(`each tool must be {"type": "function", "function": {"name", "description", "parameters"}}`)
	}
	for i, tool := range listed {
		if tool.Function == nil {
			return fmt.Errorf(`tool number %d has no "function"; other kinds need a server with --fallback`, i+1)
		}
		t.definitions = append(t.definitions, *tool.Function)
	}
	compiled, err := schema.CompileAll(t.definitions)
	if err != nil {
		return err
	}
	var changed []data.Tool
	contents, texts := p.Contents(), 0
	for _, tool := range compiled {
		t.byName[tool.Name] = tool
		if box := contents.Pipeline.Tools; box != nil && same(box.Tool(tool.Name), tool) {
			continue
		}
		changed, texts = append(changed, tool.Definition), texts+2
		for _, slot := range tool.Slots {
			texts += 1 + len(slot.Values)
		}
	}
	if changed == nil {
		return nil
	} else if texts > maxNewTexts {
		return fmt.Errorf("the tools that are new to the model have %d names, descriptions and values, and the limit is %d; train it with them", texts, maxNewTexts)
	}
	if t.parser, err = p.WithTools(changed); err == nil {
		t.bytes += vectorBytes * (texts + 2*len(contents.Pipeline.Tools.Tools))
	}
	return err
}

// same ignores how a client orders and spaces its JSON.
func same(known, given *schema.Tool) bool {
	if known == nil || known.Description != given.Description {
		return false
	}
	a, _ := schema.Decode(known.Parameters) // both were compiled, or are empty
	b, _ := schema.Decode(given.Parameters)
	return reflect.DeepEqual(a, b)
}
