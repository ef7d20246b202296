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
	sweepsPerSpan = 256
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

// supply is the free slots of one span. Taking them from a list costs the same however scattered they are.
type supply struct {
	// next and end bound a list of uint16 offsets from start. It can be read lookAhead entries past its end.
	next, end uintptr
	start     uintptr
	own       []uint16 // room for the list of a span that is partly used
}

const lookAhead = 8

// Allocator allocates for one thread at a time.
type Allocator struct{ supplies [classCount]supply }

// Alloc returns a marked block with unset fields, or 0 if memory is exhausted. The size is at least 1.
func (a *Allocator) Alloc(words int, tag uint8) value.Value {
	var slot uintptr
	if words <= maxSmallWords {
		class := classOf[words]
		s := &a.supplies[class]
		if s.next == s.end && !s.refill(int(class)) {
			return 0
		}
		slot = s.start + uintptr(*memory.At[uint16](s.next))
		s.next += 2
	} else if slot = allocLarge(words); slot == 0 {
		return 0
	}
	block := value.Value(slot + 8)
	block.SetHeader(abi.Header(words, tag))
	return block
}

// Reset gives up the allocator's spans, whose marks belong to a phase that is ending.
func (a *Allocator) Reset() {
	for class := range a.supplies {
		s := &a.supplies[class]
		if s.next != s.end {
			state.allocated.Add(-uint64((s.end - s.next) / 2 * slotBytes[class]))
			s.setMarks(0)
			s.next = s.end
		}
	}
}

func (s *supply) setMarks(mark uint8) {
	first := s.start + 8
	for _, offset := range memory.Slice[uint16](s.next, int(s.end-s.next)/2) {
		*markOf(first + uintptr(offset)) = mark
	}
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

// refill takes another span and marks its free slots.
func (s *supply) refill(class int) bool {
	for s.next == s.end {
		var offsets []uint16
		if s.start, offsets = takeSpan(class); s.start == 0 {
			return false
		}
		if offsets != nil {
			s.use(offsets)
			memory.Fill(marksOf(s.start), state.black)
		} else {
			s.use(s.findFree(slotBytes[class]))
			s.setMarks(state.black)
		}
	}
	state.allocated.Add(uint64((s.end - s.next) / 2 * slotBytes[class]))
	return true
}

func (s *supply) use(offsets []uint16) {
	s.next = memory.Address(&offsets[:1][0])
	s.end = s.next + uintptr(2*len(offsets))
}

// findFree has no branch that depends on a mark.
func (s *supply) findFree(size uintptr) []uint16 {
	if s.own == nil {
		s.own = make([]uint16, spanBytes/size+lookAhead+1)
	}
	var isFree [256]uint8
	memory.Fill(isFree[:], 1)
	isFree[state.live], isFree[state.black] = 0, 0
	own, count, first := s.own, 0, s.start+8
	for offset := uintptr(0); offset+size <= spanBytes; offset += size {
		own[count] = uint16(offset)
		count += int(isFree[*markOf(first + offset)])
	}
	return own[:count]
}

func marksOf(start uintptr) []uint8 {
	return memory.Slice[uint8](memory.Address(markOf(start)), spanBytes>>granuleShift)
}

// takeSpan returns a span with free slots. If they all are, it lists them.
func takeSpan(class int) (start uintptr, offsets []uint16) {
	state.Lock()
	defer state.Unlock()
	partial := &state.partial[class]
	for tries := sweepsPerSpan; len(*partial) == 0 && state.pages.find(spanPages) < 0 && tries > 0 && sweepLocked(); tries-- {
	}
	if last := len(*partial) - 1; last >= 0 {
		start, *partial = (*partial)[last], (*partial)[:last]
		return start, nil
	}
	all := &state.allSlots[class]
	if size := slotBytes[class]; *all == nil {
		*all = make([]uint16, spanBytes/size, spanBytes/size+lookAhead+1)
		for i := range *all {
			(*all)[i] = uint16(uintptr(i) * size)
		}
	}
	return newSpan(spanPages, class), *all
}
