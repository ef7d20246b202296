package heap

import (
	"slices"

	"caravan/runtime/abi"
	"caravan/runtime/memory"
	"caravan/runtime/value"
)

const (
	// queueLength is how many blocks wait between their prefetch and their visit.
	queueLength = 16
	// chunkWords is the most fields that are scanned at once.
	chunkWords = 128
)

// Marker marks all that is reachable from what it is given. One thread at a time may use it, while others mutate.
type Marker struct {
	// Words and Blocks count what has been marked, headers included.
	Words, Blocks int
	// Deferred counts the words among those that are still to be scanned.
	Deferred int
	// OnContinuation is called for each continuation, whose fibers the heap knows nothing about.
	OnContinuation func(value.Value)

	stack      []value.Value // major blocks that may be unmarked
	queue      [queueLength]value.Value
	head, tail uint
	ranges     [][]value.Value
}

// markLoop marks until Words reaches stop, the stack lacks room for a chunk, or nothing is left. It also stops at a
// large block or a continuation, which it marks and returns unscanned.
//
//go:noescape
func markLoop(m *Marker, black uint8, stop int) value.Value

// Add gives the marker any value.
func (m *Marker) Add(v value.Value) {
	if v.IsMajor() {
		m.stack = append(m.stack, v)
	}
}

// AddRange gives the marker fields that stay where they are for the whole cycle.
func (m *Marker) AddRange(fields []value.Value) {
	m.ranges = append(m.ranges, fields)
	m.Deferred += len(fields)
}

// Progress measures the work done, in words.
func (m *Marker) Progress() int { return m.Words - m.Deferred }

// Mark does about budget words of work, and reports whether it ran out of work first.
func (m *Marker) Mark(budget int) bool {
	for stop := m.Progress() + budget; m.Progress() < stop; {
		if len(m.stack) == 0 && len(m.ranges) > 0 {
			m.scanChunk()
		} else if len(m.stack) == 0 && m.head == m.tail {
			return true
		}
		m.stack = slices.Grow(m.stack, 2*chunkWords)
		switch block := markLoop(m, state.black, stop+m.Deferred); {
		case block == 0:
		case block.Tag() == abi.ContTag:
			m.OnContinuation(block)
		default:
			m.AddRange(memory.Slice[value.Value](uintptr(block), block.Size()))
		}
	}
	return false
}

func (m *Marker) scanChunk() {
	last := len(m.ranges) - 1
	fields := m.ranges[last]
	count := min(len(fields), 4*chunkWords)
	if m.ranges[last] = fields[count:]; count == len(fields) {
		m.ranges = m.ranges[:last]
	}
	m.Deferred -= count
	for i := count - 1; i >= 0; i-- {
		// Large arrays are mostly of integers.
		for i >= 4 && (fields[i] & fields[i-1] & fields[i-2] & fields[i-3]).IsInt() {
			i -= 4
		}
		m.Add(fields[i])
	}
}
