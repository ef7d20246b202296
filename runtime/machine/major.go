package machine

import (
	"math"

	"caravan/runtime/heap"
	"caravan/runtime/memory"
	"caravan/runtime/stack"
)

type phase uint8

const (
	idle phase = iota
	marking
	sweeping
)

const (
	// minRunwayBytes keeps a small heap from being marked again and again.
	minRunwayBytes = 6 << 20
	// idleCycleRatio is how many young bytes count as one old one. Cycles then end, and finalisers run, even in a
	// program that promotes nothing.
	idleCycleRatio = 128
	// largeYoungRatio is the same for the blocks that OCaml would have made old at once.
	largeYoungRatio = 4
	// A pause does at most sliceWords of marking, beyond what the allocation since the last one calls for.
	sliceWords = 1 << 20
	// closingWords is the marking that a pause will do in the hope of ending the cycle.
	closingWords = 1 << 15
	unbounded    = math.MaxInt / 2
)

// majorCollector paces the cycles. A cycle takes a snapshot of the roots in a pause, marks while the program runs,
// and ends in another pause. The worker does the marking and sweeping if it has a core; whenever it falls behind the
// program's allocation, the pauses make up the difference.
type majorCollector struct {
	phase phase
	// external is what has brought cycles nearer besides the heap's own allocation, such as memory that old blocks own.
	external int
	// All of these are in bytes, and the first three are readings of allocated.
	cycleStart, phaseStart, lastPause int
	live, expectedWork                int
	liveWords, liveBlocks             int
	sweepsAtStart                     int
	minorsAtStart                     int
}

var major majorCollector

// cycle numbers the snapshots. A fiber with another number has not been scanned for the current one.
var cycle uint32

func (m *majorCollector) allocated() int { return int(heap.Allocated()) + m.external }

// runway is the allocation between the starts of two cycles. Marking may take two thirds of that again, so the heap
// peaks at five thirds of it over the live data.
func (m *majorCollector) runway() int {
	return max(m.live/100*settings.spaceOverhead*5/9, minRunwayBytes)
}

func (m *majorCollector) markingAllowance() int { return m.runway() * 2 / 3 }

// advance does the major collector's share of a pause, after a minor collection.
func (m *majorCollector) advance() {
	now := m.allocated()
	if m.phase == sweeping {
		m.keepSweeping(now)
	}
	if m.phase != marking && (now-m.cycleStart >= m.runway() || m.stressWantsCycle()) {
		m.start()
	}
	if m.phase == marking {
		m.keepMarking(now)
	}
	m.lastPause = now
}

func (m *majorCollector) stressWantsCycle() bool {
	return settings.stress > 0 && totals.minorCollections-m.minorsAtStart > m.liveBlocks/8
}

// keepSweeping keeps the sweep on course to end when the next cycle is due.
func (m *majorCollector) keepSweeping(now int) {
	allowed := max(m.cycleStart+m.runway()-m.phaseStart, m.runway()/4)
	target := int(float64(m.sweepsAtStart) * (1 - float64(now-m.phaseStart)/float64(allowed)))
	behind := heap.Unswept() - max(target, 0)
	if behind > 0 && worker.trySeize() {
		for ; behind > 0 && heap.Sweep(); behind-- {
		}
		worker.release(sweeping)
	}
}

func (m *majorCollector) keepMarking(now int) {
	rate := float64(m.expectedWork) / 8 / float64(m.markingAllowance())
	behind := int(rate*float64(now-m.phaseStart)) - int(worker.progress.Load())
	budget := min(behind, sliceWords+int(rate*float64(now-m.lastPause)))
	switch {
	case settings.stress > 0:
		budget = max(budget, 64)
	case worker.drained.Load() || !worker.available() || m.expectedWork < 8*closingWords:
		budget = max(budget, closingWords)
	case budget <= 0:
		return
	}
	// On a busy machine the thread may have lost its core while it holds the marker. Waiting is the last resort.
	if worker.trySeize() {
		m.markSeized(budget)
	} else if now-m.phaseStart > m.markingAllowance() {
		m.mark(budget)
	}
}

// mark does about budget words of marking, and ends the cycle if that is enough.
func (m *majorCollector) mark(budget int) {
	worker.seize()
	m.markSeized(budget)
}

func (m *majorCollector) markSeized(budget int) {
	for _, each := range allDomains() {
		for _, v := range each.overwritten.take() {
			worker.marker.Add(v)
		}
	}
	if worker.mark(budget) {
		m.finish()
	}
	worker.release(m.phase)
}

// start takes the snapshot. The nurseries are empty.
func (m *majorCollector) start() {
	worker.seize()
	for heap.Sweep() {
	}
	resetAllocators()
	heap.StartMarking()
	cycle++
	now := m.allocated()
	m.expectedWork = 8*m.liveWords + now - m.cycleStart
	m.phase, m.cycleStart, m.phaseStart, m.minorsAtStart = marking, now, now, totals.minorCollections
	for _, d := range allDomains() {
		d.setMarking(true)
	}

	marker := &worker.marker
	marker.Words, marker.Blocks = 0, 0
	marker.AddRange(staticRoots())
	visitMajorRoots(markSlot, func(fiber *stack.Fiber) {
		fiber.VisitAll(markSlot)
		fiber.Cycle = cycle
	})
	worker.progress.Store(0)
	worker.release(marking)
}

func staticRoots() []Value {
	return memory.Slice[Value](uintptr(program.Roots.Address), int(program.Roots.Count))
}

func visitMajorRoots(visit func(*Value), visitFiber func(*stack.Fiber)) {
	visitRoots(visit, visitFiber)
	for _, d := range allDomains() {
		d.finalisers.visitRoots(visit)
	}
}

func markSlot(slot *Value) { worker.marker.Add(*slot) }

func resetAllocators() {
	for _, d := range allDomains() {
		d.promoter.Reset()
	}
}

// finish ends a cycle in which all that is strongly reachable has been marked. The worker is seized.
func (m *majorCollector) finish() {
	markEphemerons()
	if resurrectFinalised() {
		worker.mark(unbounded)
		markEphemerons()
	}
	external := releaseDeadFibers()
	for _, each := range allDomains() {
		each.clearEphemerons()
		each.queueLastFinalisers()
		external += each.releaseDeadResources()
		each.setMarking(false)
	}
	if settings.stress > 0 {
		verifyHeap()
	}
	resetAllocators()
	heap.StartSweeping()
	m.liveWords, m.liveBlocks = worker.marker.Words, worker.marker.Blocks
	m.live = 8*m.liveWords + external
	m.phase, m.phaseStart, m.sweepsAtStart = sweeping, m.allocated(), heap.Unswept()
	// After a slow marking, the sweep still gets some time before the next cycle.
	m.cycleStart = max(m.cycleStart, m.phaseStart-m.runway()*3/4)
	totals.majorCollections++
}

// collectAll frees all that is unreachable now. The world is stopped.
func (m *majorCollector) collectAll(d *Domain) {
	pressure := d.collectMinor()
	if m.phase == marking {
		m.mark(unbounded)
	}
	worker.held = true
	m.start()
	m.mark(unbounded)
	for heap.Sweep() {
	}
	worker.held = false
	m.phase = idle
	goHeap.tend(pressure)
}
