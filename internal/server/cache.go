package server

import (
	"math"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	inside "github.com/purport/purport/internal/parser"
)

// bytes estimates the memory that a cached profile holds on to.
func (p profile) bytes(user string) int {
	bytes := 512 + len(user) + 4*p.storedBytes
	if p.taught != nil {
		bytes += inside.Of(p.taught).LessonBytes()
	}
	return bytes
}

// A cache keeps the profiles that were used last, up to a size, and always the very last.
type cache struct {
	mutex        sync.Mutex
	profiles     *simplelru.LRU[string, profile]
	bytes, limit int
}

func newCache(limit int) *cache {
	c := &cache{limit: limit}
	c.profiles, _ = simplelru.NewLRU(math.MaxInt, func(user string, p profile) { c.bytes -= p.bytes(user) })
	return c
}

func (c *cache) get(user string) (profile, bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.profiles.Get(user)
}

// put keeps and returns the later of p and the user's cached profile, so that a slow
// read cannot undo a write or a replay that overtook it.
func (c *cache) put(user string, p profile) profile {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if old, ok := c.profiles.Peek(user); ok {
		p = later(old, p)
		c.bytes -= old.bytes(user)
	}
	c.profiles.Add(user, p)
	for c.bytes += p.bytes(user); c.bytes > c.limit && c.profiles.Len() > 1; {
		c.profiles.RemoveOldest()
	}
	return p
}

// later returns the later revision, or of one revision the later model and the later check.
func later(a, b profile) profile {
	if a.asOf.After(b.asOf) {
		a, b = b, a
	}
	if a.revision == b.revision && a.on != nil && !b.reaches(a.on) {
		a.asOf = b.asOf
		return a
	}
	return b
}

func (c *cache) removeIf(unwanted func(profile) bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, user := range c.profiles.Keys() {
		if p, _ := c.profiles.Peek(user); unwanted(p) {
			c.profiles.Remove(user)
		}
	}
}

func (c *cache) size() (users, bytes int) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.profiles.Len(), c.bytes
}
