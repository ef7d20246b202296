package machine

import (
	"math"
	"sync/atomic"

	"caravan/runtime/abi"
	"caravan/runtime/memory"
	"caravan/runtime/value"
)

// waitable is the contents of a mutex or a condition. Its block is old, so it never moves and the kernel can wait on it.
type waitable struct {
	kind     abi.CustomKind
	identity uint64
	// word is a mutex's state, or counts a condition's signals.
	word    atomic.Uint32
	waiters atomic.Int32
	owner   int // one more than the id of the domain that holds a mutex, or 0
}

const (
	waitableWords = 4
	mutexSpins    = 100
)

// The states of a mutex.
const (
	unlocked = iota
	locked
	contended
)

func waitableOf(block Value) *waitable { return memory.At[waitable](uintptr(block)) }

func (d *Domain) newWaitable(kind abi.CustomKind) Value {
	block := d.AllocOld(waitableWords, abi.CustomTag)
	clear(block.Fields())
	w := waitableOf(block)
	w.kind, w.identity = kind, uint64(block)
	return block
}

func newMutex(d *Domain, _ Value) Value { return d.newWaitable(value.CustomMutex) }

func newCondition(d *Domain, _ Value) Value { return d.newWaitable(value.CustomCondition) }

// plainWord is for a program of one domain, which needs no atomic instruction.
func (w *waitable) plainWord() *uint32 { return memory.At[uint32](memory.Address(&w.word)) }

func (w *waitable) tryLock(d *Domain) bool {
	if !parallel && *w.plainWord() == unlocked {
		*w.plainWord() = locked
	} else if !w.word.CompareAndSwap(unlocked, locked) {
		return false
	}
	w.owner = d.id + 1
	return true
}

func (w *waitable) lock(d *Domain) {
	for range mutexSpins {
		if w.word.Load() == unlocked && w.tryLock(d) {
			return
		}
		pause()
	}
	for w.word.Swap(contended) != unlocked {
		futexWait(&w.word, contended, 0)
	}
	w.owner = d.id + 1
}

func (w *waitable) unlock() {
	w.owner = 0
	if !parallel {
		*w.plainWord() = unlocked
	} else if w.word.Swap(unlocked) == contended {
		futexWake(&w.word, 1)
	}
}

func (w *waitable) isHeldBy(d *Domain) bool { return w.owner == d.id+1 }

func tryLockMutex(d *Domain, mutex Value) Value { return value.Bool(waitableOf(mutex).tryLock(d)) }

func lockMutex(d *Domain, mutex Value) Value {
	switch w := waitableOf(mutex); {
	case w.tryLock(d):
	case w.isHeldBy(d):
		return d.SysError("Mutex.lock: Resource deadlock avoided")
	default:
		d.Blocking(func() { w.lock(d) }, &mutex)
	}
	return value.Unit
}

func unlockMutex(d *Domain, mutex Value) Value {
	w := waitableOf(mutex)
	if !w.isHeldBy(d) {
		return d.SysError("Mutex.unlock: Operation not permitted")
	}
	w.unlock()
	return value.Unit
}

func waitCondition(d *Domain, condition, mutex Value) Value {
	c, m := waitableOf(condition), waitableOf(mutex)
	if !m.isHeldBy(d) {
		return d.SysError("Condition.wait: Operation not permitted")
	}
	c.waiters.Add(1)
	seen := c.word.Load()
	m.unlock()
	d.Blocking(func() {
		for c.word.Load() == seen {
			futexWait(&c.word, seen, 0)
		}
		c.waiters.Add(-1)
		m.lock(d)
	}, &condition, &mutex)
	return value.Unit
}

func (w *waitable) notify(count uintptr) Value {
	if w.waiters.Load() > 0 {
		w.word.Add(1)
		futexWake(&w.word, count)
	}
	return value.Unit
}

func signalCondition(_ *Domain, condition Value) Value { return waitableOf(condition).notify(1) }

func broadcastCondition(_ *Domain, condition Value) Value {
	return waitableOf(condition).notify(math.MaxInt32)
}
