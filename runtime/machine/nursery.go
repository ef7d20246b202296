package machine

import (
	"caravan/runtime/abi"
	"caravan/runtime/heap"
	"caravan/runtime/memory"
)

const (
	nurseryStride = 1 << 32
	// A domain starts in a nursery of small pages, so that a short program never clears a huge one.
	firstNurseryBytes = 256 << 10
	warmUpCollections = 8
	minNurseryBytes   = 512 << 10
	// sharedNurseryBytes is the least when there are several domains, since every collection stops them all.
	sharedNurseryBytes = 4 << 20
	maxSurvivorBytes   = 8 << 20
	// The most is half the live heap, within these two.
	largeNurseryBytes = 8 << 20
	maxNurseryBytes   = 32 << 20
)

// nursery is a domain's allocation area. Blocks fill it from top down to low.
type nursery struct {
	low, top uintptr
	// The huge pages run from mapped up to origin, and the first nursery lies above that. Those below ready are
	// still being prefaulted.
	mapped, ready, origin uintptr
	// largeYoungBytes is the part of what has been allocated that is in blocks over abi.MaxYoungWords.
	largeYoungBytes int
	prefaulter      memory.Prefaulter
}

// allocationCounts are in words.
type allocationCounts struct{ minor, promoted, direct int }

func (d *Domain) initNursery() bool {
	d.YoungStart, d.YoungHalved = memory.YoungBase, memory.YoungBase/2
	d.origin = memory.YoungBase + uintptr(d.index+1)*nurseryStride - memory.HugePageBytes
	d.promoter.OnExhaustion = outOfMemory
	d.promoter.Confine(d.origin&^(nurseryStride-1), nurseryStride)
	d.mapped, d.ready, d.low, d.top = d.origin, d.origin, d.origin, d.origin+firstNurseryBytes
	d.alloc = d.top
	if settings.stress > 0 {
		d.low = d.top
	}
	return memory.MapAt(d.origin, firstNurseryBytes)
}

// minorWords counts what the domain has allocated in blocks of up to abi.MaxYoungWords.
func (d *Domain) minorWords() int { return d.statistics.minor + int(d.top-d.alloc)/8 }

// resetNursery empties the nursery and gives it size bytes, or as many as there is memory for.
func (d *Domain) resetNursery(size uintptr) {
	d.statistics.minor = d.minorWords()
	if settings.stress > 0 {
		d.resetForStress()
		return
	}
	if size > firstNurseryBytes && d.alloc != d.top {
		d.extendNursery(size)
	}
	d.top, d.low = d.origin, max(d.origin-size, d.ready)
	if d.ready == d.origin {
		d.top += min(size, firstNurseryBytes)
	}
	d.alloc = d.top
}

// extendNursery works towards having size bytes of huge pages ready. The program does not wait for them.
func (d *Domain) extendNursery(size uintptr) {
	if d.prefaulter.Busy() {
		return
	}
	d.ready = d.mapped
	start := d.origin - memory.RoundUp(size, memory.HugePageBytes)
	if start >= d.mapped || !memory.MapAt(start, d.mapped-start) {
		return
	}
	memory.PreferHugePages(start, d.mapped-start)
	if d.mapped = start; heap.Prefaulting && !settings.fixedNursery && !parallel {
		d.prefaulter.Start(memory.Slice[byte](start, int(d.ready-start)))
	} else {
		d.ready = start
	}
}

// resetForStress poisons what was allocated and goes on below it, so that a stale pointer finds the poison.
func (d *Domain) resetForStress() {
	memory.Fill(memory.Slice[Value](d.alloc, int(d.top-d.alloc)/8), heap.Poison)
	// The room varies so that primitives allocate sometimes in the nursery and sometimes outside it.
	room := min(uintptr(settings.stress)&^7+16*uintptr(totals.minorCollections%4), firstNurseryBytes/2)
	if d.alloc-d.origin < room+2*abi.MaxCombinedBytes {
		d.alloc = d.origin + firstNurseryBytes
	}
	d.top, d.low = d.alloc, d.alloc-room
}

// widenForStress adds a little room to an empty nursery that has too little for one allocation.
func (d *Domain) widenForStress() { d.low = max(d.low-16-(d.top-d.low)/32*8, d.origin) }

// nurserySizer picks the nursery's size. A small one stays in the cache, and a large one gives blocks time to die.
type nurserySizer struct {
	size                uintptr
	allocated, promoted int // words since the last decision
}

func (s *nurserySizer) next(allocated, promoted int) uintptr {
	if settings.fixedNursery {
		return min(max(uintptr(8*settings.nurseryWords), 2*abi.MaxCombinedBytes), nurseryStride/2)
	}
	if totals.minorCollections < warmUpCollections {
		return firstNurseryBytes
	}
	least, most := uintptr(minNurseryBytes), uintptr(min(max(major.live/2, largeNurseryBytes), maxNurseryBytes))
	if parallel {
		least = sharedNurseryBytes
		most = max(2*most/uintptr(domainCount)&^7, 2*minNurseryBytes)
	}
	s.allocated += allocated
	s.promoted += promoted
	if uintptr(8*s.allocated) >= s.size {
		// The major heap is paced a collection at a time, so one must not promote too much.
		survivors := int(s.size) / 1024 * (1024 * s.promoted / max(s.allocated, 1))
		switch tolerated := min(major.runway()/2, maxSurvivorBytes); {
		case survivors > tolerated || s.promoted < s.allocated/1024:
			s.size /= 2
		case 2*survivors <= tolerated && s.promoted > s.allocated/64:
			s.size *= 2
		}
		s.allocated, s.promoted = 0, 0
	}
	s.size = min(max(s.size, least), most) &^ 7
	return s.size
}
