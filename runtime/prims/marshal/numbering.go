package marshal

import (
	"math/bits"

	"caravan/runtime/value"
)

// Blocks that are reached together mostly lie together, so numbers are kept by stretch of memory, not by block. Blocks
// that are not empty are at least a granule apart.
const (
	granuleBytes = 16
	stretchBytes = 512
	leastSlots   = 64
	// fewBlocks are quicker to search than to put in a table.
	fewBlocks = 24
)

type stretch [stretchBytes / granuleBytes]uint32

type slot struct {
	start   value.Value
	stretch int
}

// numbering gives each block a number in the order of first sight. Nothing may move while it is in use.
type numbering struct {
	count     uint32
	few       [fewBlocks]value.Value
	last      slot
	slots     []slot // a hash table, never more than half full
	spare     []slot
	stretches []stretch
}

func (n *numbering) reset() {
	n.count, n.last, n.slots, n.stretches = 0, slot{}, n.slots[:0], n.stretches[:0]
}

func (n *numbering) resize(size int) {
	n.slots, n.spare = append(n.spare[:0], make([]slot, size)...), n.slots
	for _, old := range n.spare {
		if old.start != 0 {
			*n.find(old.start) = old
		}
	}
}

func (n *numbering) find(start value.Value) *slot {
	const golden = 0x9e3779b97f4a7c15
	i, _ := bits.Mul64(uint64(start/stretchBytes)*golden, uint64(len(n.slots)))
	for n.slots[i].start != start && n.slots[i].start != 0 {
		i = (i + 1) & uint64(len(n.slots)-1)
	}
	return &n.slots[i]
}

func (n *numbering) enter(start value.Value) {
	found := n.find(start)
	if found.start == 0 {
		*found = slot{start, len(n.stretches)}
		n.stretches = append(reserve(n.stretches, 1), stretch{})
	}
	if n.last = *found; 2*len(n.stretches) > len(n.slots) {
		n.resize(4 * len(n.slots))
	}
}

// visit returns 0 for a new block, and otherwise how many blocks ago it was new.
func (n *numbering) visit(block value.Value) (distance uint32) {
	if len(n.slots) > 0 {
		return n.visitInTable(block)
	}
	for i, known := range n.few[:n.count] {
		if known == block {
			return n.count - uint32(i)
		}
	}
	n.few[n.count] = block
	if n.count++; n.count == fewBlocks {
		n.count = 0
		n.resize(leastSlots)
		for _, known := range &n.few {
			n.visitInTable(known)
		}
	}
	return 0
}

func (n *numbering) visitInTable(block value.Value) (distance uint32) {
	if start := block &^ (stretchBytes - 1); start != n.last.start {
		n.enter(start)
	}
	number := &n.stretches[n.last.stretch][block%stretchBytes/granuleBytes]
	if *number != 0 {
		return n.count + 1 - *number
	}
	n.count++
	*number = n.count
	return 0
}

// reserve makes room for more elements. It doubles, where append would copy a large slice many more times.
func reserve[T any](elements []T, more int) []T {
	if cap(elements)-len(elements) >= more {
		return elements
	}
	return append(make([]T, 0, 2*len(elements)+more), elements...)
}

// fieldRange is fields that a traversal has yet to reach.
type fieldRange struct{ next, end value.Value }

// worklist is the state of a depth-first traversal of fields.
type worklist struct {
	fieldRange
	outer []fieldRange
}

func (w *worklist) reset() { w.fieldRange, w.outer = fieldRange{}, w.outer[:0] }

func (w *worklist) push(block value.Value, words int) {
	if w.next != w.end {
		w.outer = append(w.outer, w.fieldRange)
	}
	w.fieldRange = fieldRange{block, block + value.Value(8*words)}
}

// pop returns the next field, or nil.
func (w *worklist) pop() *value.Value {
	if w.next == w.end {
		last := len(w.outer) - 1
		if last < 0 {
			return nil
		}
		w.fieldRange, w.outer = w.outer[last], w.outer[:last]
	}
	w.next += 8
	return w.next.Slot(-1)
}
