package heap

import (
	"bytes"

	"caravan/runtime/memory"
	"caravan/runtime/value"
)

const (
	sweepBatch = 64
	// minFreeBytes is the least room that makes a span worth an allocator's search.
	minFreeBytes = spanBytes / 8
)

// sweptSpan is a span with what the sweeper found. Sweeping reads only marks, and frees only whole spans: allocators
// find the free slots of the others for themselves.
type sweptSpan struct {
	span
	freeBytes uintptr
}

// Sweep sweeps a few spans and reports whether there were any. One thread at a time may call it.
func Sweep() bool {
	var batch [sweepBatch]sweptSpan
	state.Lock()
	rest := max(len(state.unswept)-sweepBatch, 0)
	taken := batch[:len(state.unswept)-rest]
	for i, s := range state.unswept[rest:] {
		taken[i].span = s
	}
	state.unswept = state.unswept[:rest]
	state.Unlock()

	for i := range taken {
		taken[i] = examine(taken[i].span)
	}

	state.Lock()
	defer state.Unlock()
	for _, s := range taken {
		file(s)
	}
	return len(taken) > 0
}

// Unswept returns how many calls of Sweep are left to do.
func Unswept() int {
	state.Lock()
	defer state.Unlock()
	return (len(state.unswept) + sweepBatch - 1) / sweepBatch
}

func sweepLocked() bool {
	last := len(state.unswept) - 1
	if last < 0 {
		return false
	}
	s := state.unswept[last]
	state.unswept = state.unswept[:last]
	file(examine(s))
	return true
}

// examine counts a span's marks. One that was taken fresh during the cycle has more marks than slots, and counts as
// full, which is nearly true.
func examine(s span) sweptSpan {
	swept := sweptSpan{s, s.bytes()}
	if s.class != largeClass {
		marks := uintptr(bytes.Count(marksOf(s.start), []byte{state.live}))
		swept.freeBytes -= min(marks*slotBytes[s.class], spanBytes)
	} else if *markOf(s.start) == state.live {
		swept.freeBytes = 0
	}
	if Poisoning {
		poisonDead(swept)
	}
	return swept
}

func poisonDead(s sweptSpan) {
	if s.freeBytes == s.bytes() {
		poison(s.start, s.bytes())
	} else if size := slotBytes[s.class]; s.class != largeClass {
		for slot := s.start; slot+size <= s.start+spanBytes; slot += size {
			if *markOf(slot + 8) != state.live {
				poison(slot, size)
			}
		}
	}
}

func poison(start, size uintptr) { memory.Fill(memory.Slice[value.Value](start, int(size/8)), Poison) }

func file(s sweptSpan) {
	if s.freeBytes == s.bytes() {
		state.pages.give(s.span)
		return
	}
	state.used = append(state.used, s.span)
	if s.freeBytes >= minFreeBytes {
		state.partial[s.class] = append(state.partial[s.class], s.start)
	}
}
