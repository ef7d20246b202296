package heap

import (
	"caravan/runtime/abi"
	"caravan/runtime/memory"
	"caravan/runtime/value"
)

const (
	spanPages = 8
	spanBytes = spanPages * memory.PageBytes

	// Each size below exactClasses is its own class. Larger ones share eight classes to each doubling.
	exactClasses  = 32
	maxSmallWords = 1023
	classCount    = exactClasses + 5*8
	largeClass    = 0

	// sweepsPerSpan bounds the sweeping that an allocator does to find room before it grows the heap.
	sweepsPerSpan = 8
)

// classOf gives the class for a size in words, and slotBytes the room that a class gives a block and its header.
var classOf, slotBytes = sizeClasses()

func sizeClasses() (classOf [maxSmallWords + 1]uint8, slotBytes [classCount]uintptr) {
	for class, words, step := 1, 1, 1; class < classCount; class++ {
		if class >= exactClasses && class%8 == 0 {
			step = words / 8
		}
		for range step {
			classOf[words] = uint8(class)
			words++
		}
		slotBytes[class] = uintptr(8 * words)
	}
	return classOf, slotBytes
}

// run is a stretch of free slots of one class.
type run struct{ cursor, limit uintptr }

// Allocator allocates for one thread at a time.
type Allocator struct {
	runs    [classCount]run
	spanEnd [classCount]uintptr // where the slots of the run's span end
}

// Alloc returns a marked block with unset fields, or 0 if memory is exhausted. The size is at least 1.
func (a *Allocator) Alloc(words int, tag uint8) value.Value {
	var slot uintptr
	if words <= maxSmallWords {
		class := classOf[words]
		run := &a.runs[class]
		if run.cursor == run.limit && !a.refill(int(class)) {
			return 0
		}
		slot = run.cursor
		run.cursor += slotBytes[class]
	} else if slot = allocLarge(words); slot == 0 {
		return 0
	}
	block := value.Value(slot + 8)
	block.SetHeader(abi.Header(words, tag))
	return block
}

// Reset gives up the allocator's spans, whose marks belong to a phase that is ending.
func (a *Allocator) Reset() {
	for class, run := range a.runs {
		for slot := run.cursor; slot < run.limit; slot += slotBytes[class] {
			*markOf(slot + 8) = 0
		}
		state.allocated.Add(-uint64(run.limit - run.cursor))
	}
	*a = Allocator{}
}

func allocLarge(words int) uintptr {
	if words >= memory.MajorBytes/8 {
		return 0
	}
	state.Lock()
	defer state.Unlock()
	count := pagesFor(words)
	for tries := sweepsPerSpan + count; state.pages.find(count) < 0 && tries > 0 && sweepLocked(); tries-- {
	}
	start := newSpan(count, largeClass)
	if start != 0 {
		*markOf(start) = state.black
		state.allocated.Add(uint64(count) * memory.PageBytes)
	}
	return start
}

func newSpan(count, class int) uintptr {
	start := state.pages.take(count)
	if start == 0 {
		if !state.pages.grow(count) {
			for sweepLocked() {
			}
		}
		if start = state.pages.take(count); start == 0 {
			return 0
		}
	}
	state.used = append(state.used, span{start, uint32(count), uint32(class)})
	return start
}

// refill finds the class a new run, in its present span if it can.
func (a *Allocator) refill(class int) bool {
	for !a.nextRun(class) {
		start, fresh := takeSpan(class)
		if start == 0 {
			return false
		}
		end := start + spanBytes - spanBytes%slotBytes[class]
		a.spanEnd[class] = end
		if fresh {
			memory.Fill(marksOf(start), state.black)
			a.runs[class] = run{start, end}
			state.allocated.Add(spanBytes)
			return true
		}
		a.runs[class] = run{start, start}
	}
	return true
}

func marksOf(start uintptr) []uint8 {
	return memory.Slice[uint8](memory.Address(markOf(start)), spanBytes>>granuleShift)
}

func (a *Allocator) nextRun(class int) bool {
	live, black := state.live, state.black
	size, end := slotBytes[class], a.spanEnd[class]
	start := a.runs[class].limit
	for ; start < end; start += size {
		if mark := *markOf(start + 8); mark != live && mark != black {
			break
		}
	}
	limit := start
	for ; limit < end; limit += size {
		mark := markOf(limit + 8)
		if *mark == live || *mark == black {
			break
		}
		*mark = black
	}
	a.runs[class] = run{start, limit}
	return start < limit
}

// takeSpan returns a span with free slots, and whether they all are.
func takeSpan(class int) (start uintptr, fresh bool) {
	state.Lock()
	defer state.Unlock()
	partial := &state.partial[class]
	for tries := sweepsPerSpan; len(*partial) == 0 && state.pages.find(spanPages) < 0 && tries > 0 && sweepLocked(); tries-- {
	}
	if last := len(*partial) - 1; last >= 0 {
		entry := (*partial)[last]
		*partial = (*partial)[:last]
		state.allocated.Add(uint64(entry.freeBytes))
		return entry.start, false
	}
	return newSpan(spanPages, class), true
}
