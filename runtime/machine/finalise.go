package machine

import (
	"slices"
	"sync"

	"caravan/runtime/abi"
	"caravan/runtime/heap"
	"caravan/runtime/memory"
	"caravan/runtime/value"
)

// finaliser is a function to call when a block becomes unreachable.
type finaliser struct{ function, block Value }

// finaliserWeight is what an entry counts, in bytes, towards the next cycle: only a cycle frees it and its block.
const finaliserWeight = 128

// finaliserState is a domain's part in Gc.finalise and Gc.finalise_last.
type finaliserState struct {
	first, last agedList[finaliser]
	// queue holds the calls that are due, after the first done. All its values are old.
	queue   []finaliser
	done    int
	running bool
}

func (f *finaliserState) due() bool { return f.done < len(f.queue) && !f.running }

func (f *finaliserState) visitRoots(visit func(*Value)) {
	queue := f.queue[f.done:]
	for _, list := range [...][]finaliser{f.first.entries, f.last.entries, queue} {
		for i := range list {
			visit(&list[i].function)
		}
	}
	for i := range queue {
		visit(&queue[i].block)
	}
}

func (d *Domain) promoteYoungFinalisers() {
	first, last := d.finalisers.first.young(), d.finalisers.last.young()
	for i := range first {
		promote(&first[i].function)
		promote(&first[i].block)
	}
	for i := range last {
		promote(&last[i].function)
	}
}

func (d *Domain) updateYoungFinalisers() {
	f := &d.finalisers
	major.external += finaliserWeight * len(f.first.young())
	f.first.old = len(f.first.entries)
	d.queueDead(&f.last, f.last.old, func(entry *finaliser) bool {
		if entry.block = afterMinor(entry.block); entry.block != 0 {
			return true
		}
		entry.block = value.Unit
		return false
	})
}

// queueDead moves the entries from start on that are not alive to a queue, newest first, and returns them. The first
// domain runs the finalisers of one that has ended.
func (d *Domain) queueDead(list *agedList[finaliser], start int, alive func(*finaliser) bool) []finaliser {
	runner := d
	if !d.active.Load() {
		runner = domains[0]
		runner.finalisers.queue = append(runner.finalisers.queue, d.finalisers.queue[d.finalisers.done:]...)
		d.finalisers.queue, d.finalisers.done = nil, 0
	}
	queue := &runner.finalisers.queue
	if done := &runner.finalisers.done; *done > len(*queue)/2 {
		*queue, *done = slices.Delete(*queue, 0, *done), 0
	}
	before := len(*queue)
	list.filter(start, func(entry *finaliser) bool {
		if alive(entry) {
			return true
		}
		*queue = append(*queue, *entry)
		return false
	})
	slices.Reverse((*queue)[before:])
	return (*queue)[before:]
}

// resurrectFinalised hands the marker the dead blocks that finalisers are to receive, and reports whether there are any.
func resurrectFinalised() (found bool) {
	for _, d := range allDomains() {
		for _, entry := range d.queueDead(&d.finalisers.first, 0, func(entry *finaliser) bool { return heap.IsMarked(entry.block) }) {
			worker.marker.Add(entry.block)
			found = true
		}
	}
	return found
}

func (d *Domain) queueLastFinalisers() {
	d.queueDead(&d.finalisers.last, 0, func(entry *finaliser) bool {
		if heap.IsMarked(entry.block) {
			return true
		}
		entry.block = value.Unit
		return false
	})
}

func (d *Domain) runFinalisers() {
	f := &d.finalisers
	if !f.due() {
		return
	}
	d.suspend()
	for ; f.due() && !d.Raising(); f.running = false {
		next := f.queue[f.done]
		f.done, f.running = f.done+1, true
		d.runCode(uintptr(next.function.Field(0)), 1, &[4]Value{next.block, next.function})
	}
	d.resume()
}

func (d *Domain) addFinaliser(list *agedList[finaliser], function, block Value) Value {
	if block.IsInt() || slices.Contains([]uint8{abi.LazyTag, abi.ForcingTag, abi.ForwardTag, abi.DoubleTag}, block.Tag()) {
		return d.InvalidArgument("Gc.finalise")
	}
	list.entries = append(list.entries, finaliser{function, block})
	return value.Unit
}

func finalise(d *Domain, function, block Value) Value {
	return d.addFinaliser(&d.finalisers.first, function, block)
}

func finaliseLast(d *Domain, function, block Value) Value {
	return d.addFinaliser(&d.finalisers.last, function, block)
}

func releaseFinaliser(d *Domain, _ Value) Value {
	d.finalisers.running = false
	d.rearm()
	return value.Unit
}

// resource is memory or some other thing outside the heap that a block owns.
type resource struct {
	block   Value
	bytes   int
	release func(Value)
}

// OnDeath calls release when a block that the running primitive allocated has died, and counts the bytes that it
// holds outside the heap towards the pace of collection. release runs in a pause: it may read the block's raw words,
// and must not allocate in the heap or wait for a lock that is held across Blocking.
func (d *Domain) OnDeath(block Value, bytes int, release func(block Value)) {
	d.resources.entries = append(d.resources.entries, resource{block, bytes, release})
	d.addPressure(bytes + 32)
}

func (d *Domain) updateYoungResources() {
	d.resources.filter(d.resources.old, func(r *resource) bool {
		moved := afterMinor(r.block)
		if moved == 0 {
			r.release(r.block)
			return false
		}
		r.block = moved
		major.external += r.bytes
		return true
	})
}

// releaseDeadResources returns the bytes of those that remain.
func (d *Domain) releaseDeadResources() (liveBytes int) {
	d.resources.filter(0, func(r *resource) bool {
		if !heap.IsMarked(r.block) {
			r.release(r.block)
			return false
		}
		liveBytes += r.bytes
		return true
	})
	return liveBytes
}

// Pins keeps Go objects alive while blocks hold their addresses, which Go's collector cannot see. Go never moves them.
type Pins[T any] struct {
	lock   sync.Mutex
	pinned map[*T]struct{}
}

// Pin returns a raw word that stands for object until Unpin.
func (p *Pins[T]) Pin(object *T) uint64 {
	p.lock.Lock()
	defer p.lock.Unlock()
	if p.pinned == nil {
		p.pinned = map[*T]struct{}{}
	}
	p.pinned[object] = struct{}{}
	return uint64(memory.Address(object))
}

// Get returns the object that a word from Pin stands for.
func (p *Pins[T]) Get(word uint64) *T { return memory.At[T](uintptr(word)) }

// Unpin lets Go collect the object.
func (p *Pins[T]) Unpin(word uint64) {
	p.lock.Lock()
	defer p.lock.Unlock()
	delete(p.pinned, p.Get(word))
}
