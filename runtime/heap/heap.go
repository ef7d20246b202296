// Package heap is the major heap: blocks that never move, in spans of one size class each, with a mark byte on the
// side for every 16 bytes.
//
// A mark byte holds the number of the last cycle that found its block alive, so marks are never cleared. The
// allocator writes the current number over the slots that it takes, so new blocks are born marked.
//
// There is one heap, at a fixed address.
package heap

import (
	"sync"
	"sync/atomic"

	"caravan/runtime/memory"
	"caravan/runtime/value"
)

const (
	granuleShift = 4
	markOffset   = memory.MarkBase - memory.MajorBase>>granuleShift
)

// span is a run of pages that holds blocks of one class, or one large block.
type span struct {
	start uintptr
	pages uint32
	class uint32
}

func (s span) bytes() uintptr { return uintptr(s.pages) * memory.PageBytes }

// state's colours change only while the world is stopped. The lock guards its pages and lists.
var state = struct {
	// live is the number of the last finished cycle, and black that of the current one, or live between cycles.
	live, black uint8
	allocated   atomic.Uint64

	sync.Mutex
	pages    pageMap
	used     []span // swept or made since the last cycle ended
	unswept  []span
	partial  [classCount][]uintptr // the used spans that have free slots and no allocator
	allSlots [classCount][]uint16  // the offsets in an empty span
}{live: 1, black: 1}

// Poison is what fills dead memory under stress: an even word in no region, so that using it faults.
const Poison value.Value = 0x0dea_dbad_0dea_d000

// Poisoning makes the sweeper overwrite dead blocks.
var Poisoning bool

// Prefaulting lets the heap use another thread to make fresh pages ready.
var Prefaulting bool

func markOf(address uintptr) *uint8 { return memory.At[uint8](address>>granuleShift + markOffset) }

// IsMarked reports whether the current cycle has reached v, which may be any value, or has no need to.
func IsMarked(v value.Value) bool {
	return !v.IsMajor() || *markOf(uintptr(v.Enclosing())) == state.black
}

// Contains reports whether v points into pages that are in use.
func Contains(v value.Value) bool { return v.IsMajor() && state.pages.inUse(uintptr(v)) }

// Allocated returns how many bytes have ever been handed to allocators.
func Allocated() uint64 { return state.allocated.Load() }

// Size returns the bytes of the spans in use, and the most there have been.
func Size() (current, peak uint64) {
	return uint64(state.pages.taken.Load()) * memory.PageBytes, uint64(state.pages.peak.Load()) * memory.PageBytes
}

// Reserve reports whether a block of the given size can be allocated.
func Reserve(words int) bool {
	if words >= memory.MajorBytes/8 {
		return false
	}
	state.Lock()
	defer state.Unlock()
	count := pagesFor(words)
	return state.pages.find(count) >= 0 || state.pages.grow(count)
}

// ReleaseFreePages gives the pages that hold no block back to the system.
func ReleaseFreePages() {
	state.Lock()
	defer state.Unlock()
	state.pages.release()
}

// StartMarking begins a cycle. The world is stopped, the sweep is complete and every allocator has been reset.
func StartMarking() { state.black = state.live%255 + 1 }

// StartSweeping ends the marking of a cycle. The world is stopped and every allocator has been reset.
func StartSweeping() {
	state.Lock()
	defer state.Unlock()
	state.live = state.black
	state.used, state.unswept = state.unswept[:0], state.used
	for class := range state.partial {
		state.partial[class] = state.partial[class][:0]
	}
}
