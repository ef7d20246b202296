package machine

import (
	"caravan/runtime/heap"
	"caravan/runtime/memory"
	"caravan/runtime/stack"
)

var sizer nurserySizer

// totals are the program's counts. They change only while the world is stopped.
var totals struct {
	minorCollections, majorCollections, forcedCollections, compactions int
}

// collect is the work of an ordinary pause.
func (d *Domain) collect() {
	pressure := d.collectMinor()
	major.advance()
	goHeap.tend(pressure)
}

// collectMinor empties every nursery. It returns the bytes of allocation and other pressure that led to it.
func (d *Domain) collectMinor() int {
	visitRoots(promote, promoteFiber)
	for _, each := range allDomains() {
		each.promoteDirtyFibers()
		each.promoteYoungFinalisers()
	}
	d.shareOut((*Domain).promoteOwn)
	for _, each := range allDomains() {
		d.promoter.FinishForeign(&each.promoter)
	}

	allocated, promoted, pressure := 0, 0, 0
	for _, each := range allDomains() {
		each.updateYoungKeys()
		each.updateYoungFinalisers()
		each.updateYoungResources()
		allocated += int(each.top-each.alloc) / 8
		promoted, each.promoter.Words = promoted+each.promoter.Words, 0
		pressure += each.pressure
	}
	d.statistics.promoted += promoted
	totals.minorCollections++
	major.external += int(fibers.grown.Swap(0)) + 8*allocated/idleCycleRatio

	if totals.minorCollections == warmUpCollections && settings.cores > 1 {
		provideThreads()
		heap.Prefaulting = true
	}
	size := sizer.next(allocated, promoted)
	for _, each := range allDomains() {
		each.resetNursery(size)
		major.external += each.largeYoungBytes / largeYoungRatio
		each.pressure, each.largeYoungBytes, each.wantsCollection = 0, 0, false
		if each != d {
			each.interruptAllocation() // its limit is stale
		}
	}
	return 8*allocated + pressure
}

// promote hands a root to the domain whose nursery it points into.
func promote(slot *Value) {
	if v := *slot; v.IsYoung() {
		promoter := &domains[(uintptr(v)-memory.YoungBase)/nurseryStride].promoter
		if promoter.Visit(slot); !parallel {
			promoter.KeepUp()
		}
	}
}

func promoteFiber(fiber *stack.Fiber) { fiber.VisitRecent(promote) }

// promoteOwn copies what the roots and the remembered set of d reach without leaving its nursery.
func (d *Domain) promoteOwn() {
	for chunk := d.spilled.pop(); chunk != nil; chunk = d.spilled.pop() {
		d.promoter.VisitAddresses(chunk)
	}
	d.promoter.VisitAddresses(d.remembered.take())
	for _, fields := range d.ranges {
		d.promoter.VisitAll(fields)
	}
	d.ranges = d.ranges[:0]
	d.promoter.Finish()
}

func (d *Domain) promoteDirtyFibers() {
	for fiber := d.dirtyFibers; fiber != nil; fiber = fiber.NextDirty {
		if fiber.Dirty = false; !fiber.Free {
			promoteFiber(fiber)
		}
	}
	d.dirtyFibers = nil
}

// afterMinor returns where a value is once the survivors have been copied, or 0 if it has died.
func afterMinor(v Value) Value {
	if v.IsYoung() {
		return heap.Forwarded(v)
	}
	return v
}

// agedList is a list whose entries from old on were added since the last minor collection.
type agedList[T any] struct {
	entries []T
	old     int
}

func (l *agedList[T]) young() []T { return l.entries[l.old:] }

// filter keeps the entries from start on that keep accepts, and may change. All that remain count as old.
func (l *agedList[T]) filter(start int, keep func(*T) bool) {
	kept := l.entries[:start]
	for i := start; i < len(l.entries); i++ {
		if keep(&l.entries[i]) {
			kept = append(kept, l.entries[i])
		}
	}
	l.entries, l.old = kept, len(kept)
}
