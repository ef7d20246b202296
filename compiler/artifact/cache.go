package artifact

import (
	"os"
	"sync"
)

// The budgets bound the bytes of the files that one generation of a Cache holds. An interface grows about sevenfold
// when it is decoded, and a summary far less.
const (
	interfaceBudget = 2 << 20
	summaryBudget   = 8 << 20
)

// Cache shares decoded files between the actions of a worker. It goes by contents, never by path, so a hit cannot be
// stale. The zero value is ready, and it is safe for concurrent use.
type Cache struct {
	mu         sync.Mutex
	archive    *Archive
	interfaces generations[Interface]
	summaries  generations[Summary]
}

// Interface returns the decoded form of a .cvi file.
func (c *Cache) Interface(data []byte) (*Interface, error) {
	return c.interfaces.get(data, interfaceBudget, DecodeInterface)
}

// Summary returns the decoded form of a .cvx file.
func (c *Cache) Summary(data []byte) (*Summary, error) {
	return c.summaries.get(data, summaryBudget, DecodeSummary)
}

// Archive opens a .cva file, unless it is the very file that was opened last.
func (c *Cache) Archive(path string) (*Archive, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if last := c.archive; last == nil || !os.SameFile(last.info, info) ||
		last.info.Size() != info.Size() || !last.info.ModTime().Equal(info.ModTime()) {
		c.archive, err = OpenArchive(path)
	}
	return c.archive, err
}

// generations keeps what was used recently: when the young map is full it becomes the old one, and the old one goes.
type generations[T any] struct {
	mu         sync.Mutex
	young, old map[Digest]func() (*T, error)
	youngBytes int
}

func (g *generations[T]) get(data []byte, budget int, decode func([]byte) (*T, error)) (*T, error) {
	key := Sum(data)
	g.mu.Lock()
	entry := g.young[key]
	if entry == nil {
		if entry = g.old[key]; entry == nil {
			entry = sync.OnceValues(func() (*T, error) { return decode(data) })
		}
		if g.young == nil || g.youngBytes+len(data) > budget {
			g.young, g.old, g.youngBytes = map[Digest]func() (*T, error){}, g.young, 0
		}
		g.young[key] = entry
		g.youngBytes += len(data)
	}
	g.mu.Unlock()
	return entry()
}
