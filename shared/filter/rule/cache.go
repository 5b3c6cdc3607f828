package rule

import "sync"

// cache keeps values up to a total size in bytes. It is safe for concurrent use.
type cache[V any] struct {
	limit int

	mu      sync.RWMutex
	entries map[string]cacheEntry[V]
	size    int
}

type cacheEntry[V any] struct {
	value V
	size  int
}

func newCache[V any](limit int) *cache[V] {
	return &cache[V]{limit: limit, entries: map[string]cacheEntry[V]{}}
}

func (c *cache[V]) get(key string) (V, bool) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	entry, ok := c.entries[key]
	return entry.value, ok
}

func (c *cache[V]) put(key string, value V, size int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, ok := c.entries[key]; ok {
		return
	}
	for other, entry := range c.entries { // a map's order is random, which is a fair way to make room
		if c.size+size <= c.limit {
			break
		}
		delete(c.entries, other)
		c.size -= entry.size
	}
	c.entries[key] = cacheEntry[V]{value, size}
	c.size += size
}
