package machine

import (
	"math"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"

	"caravan/runtime/memory"
)

const (
	futexWaitPrivate = 128
	futexWakePrivate = 129

	// spinRounds is about as long as a short collection, which is not worth sleeping for.
	spinRounds = 2000
	// blockingPressure stands for the garbage that a system call leaves in Go's heap.
	blockingPressure = 256
)

// world lets one domain stop the others. A domain counts as running unless it is in a blocking section.
var world struct {
	stopping atomic.Uint32 // not 0 in a pause, and raised whenever work is shared out
	running  atomic.Uint32
	sleepers atomic.Int32 // threads waiting in the kernel for a count to change

	share      func(*Domain)
	sharesLeft atomic.Uint32
}

func pause()

// futexWait sleeps while word is expected, for at most timeout unless that is 0. It may return early.
func futexWait(word *atomic.Uint32, expected uint32, timeout time.Duration) {
	var limit *syscall.Timespec
	if timeout != 0 {
		limit = &syscall.Timespec{Nsec: int64(timeout)}
	}
	_, _, _ = syscall.Syscall6(syscall.SYS_FUTEX, memory.Address(word), futexWaitPrivate, uintptr(expected), uintptr(unsafe.Pointer(limit)), 0, 0)
}

func futexWake(word *atomic.Uint32, count uintptr) {
	_, _, _ = syscall.RawSyscall(syscall.SYS_FUTEX, memory.Address(word), futexWakePrivate, count)
}

// awaitChange waits until word is no longer seen, or for about timeout. It may return early.
func awaitChange(word *atomic.Uint32, seen uint32, timeout time.Duration) {
	rounds := spinRounds
	if int(activeDomains.Load()) > settings.cores {
		rounds = spinRounds / 50
	}
	for range rounds {
		if word.Load() != seen {
			return
		}
		pause()
	}
	world.sleepers.Add(1)
	futexWait(word, seen, timeout)
	world.sleepers.Add(-1)
}

func announceChange(word *atomic.Uint32) {
	if world.sleepers.Load() != 0 {
		futexWake(word, math.MaxInt32)
	}
}

func leaveWorld() {
	if world.running.Add(^uint32(0)) == 0 && world.stopping.Load() != 0 {
		announceChange(&world.running)
	}
}

func (d *Domain) enterWorld() {
	for world.running.Add(1); world.stopping.Load() != 0; world.running.Add(1) {
		leaveWorld()
		for seen := world.stopping.Load(); seen != 0; seen = world.stopping.Load() {
			d.takeShare()
			awaitChange(&world.stopping, seen, 0)
		}
	}
}

func (d *Domain) yieldToWorld() {
	if world.stopping.Load() != 0 {
		leaveWorld()
		d.enterWorld()
	}
}

// shareOut runs work for every domain, in a pause that d leads. Those that are waiting do their own, and d the rest.
func (d *Domain) shareOut(work func(*Domain)) {
	if !parallel {
		work(d)
		return
	}
	world.share = work
	world.sharesLeft.Store(uint32(len(allDomains())))
	for _, each := range allDomains() {
		each.hasShare.Store(true)
	}
	world.stopping.Add(1)
	announceChange(&world.stopping)
	d.takeShare()
	for _, each := range allDomains() {
		each.takeShare()
	}
	for left := world.sharesLeft.Load(); left != 0; left = world.sharesLeft.Load() {
		awaitChange(&world.sharesLeft, left, 0)
	}
}

func (d *Domain) takeShare() {
	if d.hasShare.CompareAndSwap(true, false) {
		world.share(d)
		if world.sharesLeft.Add(^uint32(0)) == 0 {
			announceChange(&world.sharesLeft)
		}
	}
}

// tryStopped runs work with every other domain stopped. If another is ahead, it waits for that one and returns false.
func (d *Domain) tryStopped(work func()) bool {
	if !world.stopping.CompareAndSwap(0, 1) {
		d.yieldToWorld()
		return false
	}
	world.running.Add(^uint32(0))
	// A domain that is switching fibers can overwrite the request, so it is repeated.
	for running := world.running.Load(); running != 0; running = world.running.Load() {
		for _, other := range allDomains() {
			other.interruptAllocation()
		}
		awaitChange(&world.running, running, time.Millisecond)
	}
	work()
	world.running.Add(1)
	world.stopping.Store(0)
	announceChange(&world.stopping)
	return true
}

func (d *Domain) stopped(work func()) {
	for !d.tryStopped(work) {
	}
	d.rearm()
}

// Blocking runs wait, which must not touch the OCaml heap or d, and lets other domains collect meanwhile. The roots
// are updated; every other Value, and every slice of one, is invalid afterwards.
func (d *Domain) Blocking(wait func(), roots ...*Value) {
	d.addPressure(blockingPressure)
	if !parallel {
		wait()
		return
	}
	mark := d.keep(roots)
	leaveWorld()
	wait()
	d.enterWorld()
	d.restore(mark, roots)
	d.rearm()
}

// Lock takes a lock that may be held across Blocking. Values are updated or invalid as after Blocking.
func (d *Domain) Lock(lock *sync.Mutex, roots ...*Value) {
	if !lock.TryLock() {
		d.Blocking(lock.Lock, roots...)
	}
}
