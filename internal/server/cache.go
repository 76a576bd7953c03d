package server

import (
	"math"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/purport/purport/finetune"
	"github.com/purport/purport/internal/store"
	"github.com/purport/purport/model"
)

// A profile is one user's lessons, ready for one model. It never changes.
type profile struct {
	lessons  *finetune.Lessons
	model    *model.Model // the shared model, seen through the lessons
	revision store.Revision
	// asOf is a time at which the store had no later revision.
	asOf time.Time
	// storedBytes is the size of the lessons in the store.
	storedBytes int
}

// bytes estimates the memory that a cached profile holds on to.
func (p profile) bytes(user string) int { return 512 + len(user) + 4*p.storedBytes }

// A cache keeps the profiles that were used last, up to a size.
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
// read cannot undo a write that overtook it.
func (c *cache) put(user string, p profile) profile {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if old, ok := c.profiles.Peek(user); ok {
		if old.asOf.After(p.asOf) {
			return old
		}
		c.bytes -= old.bytes(user)
	}
	c.profiles.Add(user, p)
	for c.bytes += p.bytes(user); c.bytes > c.limit; {
		c.profiles.RemoveOldest()
	}
	return p
}

func (c *cache) remove(user string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.profiles.Remove(user)
}

func (c *cache) size() (users, bytes int) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.profiles.Len(), c.bytes
}
