package bigarray

import (
	"math/bits"
	"sync"
	"sync/atomic"

	"caravan/runtime/abi"
	"caravan/runtime/machine"
	"caravan/runtime/memory"
	"caravan/runtime/value"
)

// storage is the memory that an array and its views share: mapped if it is large, and otherwise Go's.
type storage struct {
	users             atomic.Int64
	pin               uint64
	words             []uint64
	data, mappedBytes uintptr
}

const (
	leastMappedBytes = 1 << 20
	// Storage of up to 2^lastClass words is rounded up to a power of two, its class, and is reused.
	lastClass = 10
	// maxSpareBytes bounds what is kept for reuse, counting overheadBytes for each storage.
	maxSpareBytes = 16 << 20
	overheadBytes = 64
)

var pins machine.Pins[storage]

// spare holds storage that is still pinned but has no users.
var spare struct {
	sync.Mutex
	classes [lastClass + 1][]*storage
	bytes   int
}

func classOf(words int) int { return bits.Len(uint(words - 1)) }

func (s *storage) footprint() int { return 8*len(s.words) + overheadBytes }

// acquire returns nil if there is no memory.
func acquire(d *machine.Domain, size int) *storage {
	words := max(1, (size+7)/8)
	if class := classOf(words); class <= lastClass {
		if s := reuse(class); s != nil {
			return s
		}
		words = 1 << class
	}
	s := new(storage)
	if size < leastMappedBytes {
		s.words = make([]uint64, words)
		s.data = memory.Address(&s.words[0])
		d.NoteGarbage(s.footprint())
	} else {
		if s.data, s.mappedBytes = memory.Map(uintptr(size)), uintptr(size); s.data == 0 {
			return nil
		}
		memory.PreferHugePages(s.data, s.mappedBytes)
	}
	s.pin = pins.Pin(s)
	return s
}

func reuse(class int) (s *storage) {
	if machine.Parallel() {
		spare.Lock()
		defer spare.Unlock()
	}
	if list := spare.classes[class]; len(list) > 0 {
		s, spare.classes[class] = list[len(list)-1], list[:len(list)-1]
		spare.bytes -= s.footprint()
	}
	return s
}

// release runs in a pause, when no domain is in reuse.
func release(block value.Value) {
	s := pins.Get(block.Word(abi.BigarrayOwner))
	switch class := classOf(len(s.words)); {
	case s.users.Add(-1) > 0:
	case s.mappedBytes != 0:
		memory.Unmap(s.data, s.mappedBytes)
		pins.Unpin(s.pin)
	case class <= lastClass && spare.bytes < maxSpareBytes:
		spare.classes[class] = append(spare.classes[class], s)
		spare.bytes += s.footprint()
	default:
		pins.Unpin(s.pin)
	}
}
