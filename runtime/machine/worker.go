package machine

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"

	"caravan/runtime/heap"
)

const (
	// workerStepWords is how much the worker marks between looks at whether a pause wants the marker.
	workerStepWords = 4096
	// workerMinBytes is the least heap that is worth waking a thread for.
	workerMinBytes = 1 << 20
)

// majorWorker owns the marker and the sweep. Whoever holds its lock, a pause or the background thread, works them.
type majorWorker struct {
	sync.Mutex
	marker heap.Marker
	task   phase
	// held keeps the background thread asleep, while a pause means to do everything itself.
	held   bool
	wanted atomic.Bool
	wake   chan struct{}

	// progress is the marker's, for readers without the lock. drained says that it has run out of work.
	progress atomic.Int64
	drained  atomic.Bool

	inboxLock sync.Mutex
	inbox     backlog
}

var worker majorWorker

// available reports whether the background thread is used in this cycle. Under stress every other cycle does without.
func (w *majorWorker) available() bool {
	if settings.stress > 0 {
		return cycle%2 == 0 && settings.cores > 1
	}
	return settings.cores > 1 && major.expectedWork >= workerMinBytes
}

// post hands the marker values from the write barrier.
func (w *majorWorker) post(values []Value) {
	w.inboxLock.Lock()
	defer w.inboxLock.Unlock()
	w.inbox.push(values)
}

// trySeize waits for about one step of the thread, which stops after that step in any case.
func (w *majorWorker) trySeize() bool {
	w.wanted.Store(true)
	for range spinRounds {
		if w.TryLock() {
			return true
		}
		pause()
	}
	return false
}

func (w *majorWorker) seize() {
	if !w.trySeize() {
		w.Lock()
	}
}

// release leaves the rest of task to the background thread.
func (w *majorWorker) release(task phase) {
	w.task = idle
	w.wanted.Store(false)
	w.drained.Store(false)
	if !w.held && w.available() {
		w.task = task
		if w.wake == nil {
			w.wake = make(chan struct{}, 1)
			go w.run()
		}
		select {
		case w.wake <- struct{}{}:
		default:
		}
	}
	w.Unlock()
}

func (w *majorWorker) run() {
	for range w.wake {
		w.Lock()
		for w.task != idle && !w.wanted.Load() {
			if w.task == marking && w.mark(workerStepWords) {
				w.task = idle
				w.drained.Store(true)
			} else if w.task == sweeping && !heap.Sweep() {
				w.task = idle
			}
		}
		w.Unlock()
	}
}

// mark does about budget words of marking, and reports whether it ran out of work first.
func (w *majorWorker) mark(budget int) bool {
	defer func() { w.progress.Store(int64(w.marker.Progress())) }()
	for stop := w.marker.Progress() + budget; w.marker.Progress() < stop; {
		posted := w.takePosted()
		if w.marker.Mark(min(stop-w.marker.Progress(), workerStepWords)) && !posted {
			return true
		}
	}
	return false
}

// takePosted hands the marker one chunk from the write barrier, and reports whether there was any.
func (w *majorWorker) takePosted() bool {
	w.inboxLock.Lock()
	defer w.inboxLock.Unlock()
	chunk := w.inbox.pop()
	for _, v := range chunk {
		w.marker.Add(v)
	}
	return chunk != nil
}

const (
	goHeapCheckBytes = 4 << 20
	goHeapSlackBytes = 6 << 20
)

// goCollector runs Go's own collector. That must stop every thread, and cannot stop one that is in generated code, so
// it is turned off and only called in a pause.
type goCollector struct {
	pressure  int
	allocated uint64 // at its last run
}

var goHeap goCollector

func (*goCollector) takeOver() {
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(unbounded)
}

func (g *goCollector) tend(pressure int) {
	if g.pressure += pressure; g.pressure < goHeapCheckBytes {
		return
	}
	g.pressure = 0
	samples := [...]metrics.Sample{{Name: "/gc/heap/allocs:bytes"}, {Name: "/gc/heap/live:bytes"}}
	metrics.Read(samples[:])
	allocated, live := samples[0].Value.Uint64(), samples[1].Value.Uint64()
	if allocated-g.allocated > live+goHeapSlackBytes {
		g.allocated = allocated
		runtime.GC()
	}
}

// NoteGarbage says that the primitive has left about this much garbage in Go's heap, out of proportion to its result.
func (d *Domain) NoteGarbage(bytes int) { d.addPressure(bytes) }
