// Package machine runs generated code: domains, the gate between OCaml and Go, the collector's policy, effects,
// signals, and the primitives that are bound up with those.
//
// A primitive is a Go function that takes the *Domain and then its arguments. Nothing is collected while it runs, so
// it needs to register no roots, unless it calls one of the methods that take roots: Blocking, Lock and Poll.
// docs/runtime.md gives the reasons for the design.
package machine

import (
	"sync/atomic"
	"unsafe"

	"caravan/runtime/abi"
	"caravan/runtime/backtrace"
	"caravan/runtime/heap"
	"caravan/runtime/memory"
	"caravan/runtime/stack"
	"caravan/runtime/value"
)

// Value is an OCaml value.
type Value = value.Value

// Domain is one thread of OCaml execution. When it ends, the next domain to start takes over its nursery and buffers.
type Domain struct {
	abi.Domain

	// Assembly uses the fields of this group.
	alloc     uintptr // the allocation pointer, while Go runs
	goSP, goG uintptr
	fiber     *stack.Fiber
	exception Value // raised when the primitive returns, unless 0
	result    Value
	attention uint32 // set when StackLimit has been raised to ask for an interrupt
	tracing   bool   // Trace has run, so the next Raise records the frames that it leaves
	scratch   [3]uintptr
	thread    int // the thread to wake for a signal, or 0
	// limbo is a fiber that OCaml has made or taken out of a continuation, and is about to resume.
	limbo                   *stack.Fiber
	freeFibers, dirtyFibers *stack.Fiber
	remembered              buffer // addresses of old fields that hold young blocks
	overwritten             buffer // old blocks that the marker must not miss
	registers               stack.Registers
	floats                  [abi.FloatArguments]uint64

	nursery
	// promoter also makes the blocks that start old.
	promoter heap.Promoter
	// spilled and ranges are the rest of the remembered set.
	spilled backlog
	ranges  [][]Value
	// pressure counts the bytes, other than the nursery's, that bring the next collection nearer.
	pressure        int
	wantsCollection bool
	youngKeys       []ephemeronKey
	ephemerons      []Value
	resources       agedList[resource]
	finalisers      finaliserState

	roots      []Value
	suspended  []suspension
	trace      []traceEntry
	slots      []backtrace.Slot // room for resolving a backtrace
	traced     Value            // the exception that trace belongs to
	index, id  int
	active     atomic.Bool
	hasShare   atomic.Bool // of a pause's work, which no thread has taken yet
	statistics allocationCounts
}

const maxDomains = 128

// domains only grows. Its first domainCount entries are set.
var (
	domains     [maxDomains]*Domain
	domainCount int32
	// parallel is set for good by the first Domain.spawn.
	parallel bool
	program  *abi.Program
)

func allDomains() []*Domain { return domains[:atomic.LoadInt32(&domainCount)] }

// Parallel reports whether a second domain has ever been started. Until then primitives need no locks.
func Parallel() bool { return parallel }

// newDomain adds a domain that counts as blocked. Calls must not overlap.
func newDomain() *Domain {
	d := &Domain{index: int(domainCount), traced: value.Unit}
	if !d.initNursery() {
		return nil
	}
	d.LocalState = uintptr(value.Unit)
	d.Backtrace = settings.backtrace
	d.setMarking(major.phase == marking)
	d.remembered.init()
	d.overwritten.init()
	domains[d.index] = d
	atomic.AddInt32(&domainCount, 1)
	return d
}

func (d *Domain) localState() *Value { return (*Value)(unsafe.Pointer(&d.LocalState)) }

// interrupt makes d's next stack check or poll fail. Any thread may call it.
func (d *Domain) interrupt() {
	atomic.StoreUint32(&d.attention, 1)
	atomic.StoreUintptr(&d.StackLimit, ^uintptr(0))
}

// interruptAllocation makes d's next allocation fail too.
func (d *Domain) interruptAllocation() {
	d.interrupt()
	atomic.StoreUintptr(&d.AllocLimit, ^uintptr(0))
}

// rearm puts the true limits back, unless there is still a reason to interrupt. Whoever asks for attention records
// the reason first, so none is lost.
func (d *Domain) rearm() {
	d.attention, d.AllocLimit = 0, d.low
	limit := uintptr(0)
	if d.fiber != nil {
		limit = d.fiber.Limit
	}
	atomic.StoreUintptr(&d.StackLimit, limit)
	if d.wantsCollection || world.stopping.Load() != 0 {
		d.interruptAllocation()
	} else if d.hasActions() {
		d.interrupt()
	}
}

func (d *Domain) requestCollection() {
	if !d.wantsCollection {
		d.wantsCollection = true
		d.interruptAllocation()
	}
}

// safepoint does any collection that d or another domain has asked for.
func (d *Domain) safepoint() {
	d.yieldToWorld()
	for d.wantsCollection {
		d.tryStopped(d.collect)
	}
	d.rearm()
}

// onCollect is behind the Collect routine.
func (d *Domain) onCollect() {
	if settings.stress > 0 && d.alloc == d.top {
		d.widenForStress()
	} else if d.alloc-d.low < abi.MaxCombinedBytes {
		d.wantsCollection = true
	}
	d.safepoint()
}

// onInterrupt is behind the Interrupt routine.
func (d *Domain) onInterrupt() {
	if d.growStack(0) {
		d.Poll()
	}
}

// onLight calls the Go primitive in R11, which ignores the arguments that it does not take.
func (d *Domain) onLight() {
	r := &d.registers
	primitive := *memory.At[func(d *Domain, _, _, _, _, _ Value) Value](memory.Address(&r[abi.R11]))
	r[abi.RAX] = primitive(d, r[abi.RAX], r[abi.RBX], r[abi.RCX], r[abi.RDI], r[abi.RSI])
}

// onGrow is behind the Grow routine.
func (d *Domain) onGrow() { d.growStack(uintptr(d.registers[abi.R11])) }

// Poll collects and runs signal handlers and finalisers, if any are due, and updates roots as Blocking does. It
// returns false if one of them raised; the primitive must then return.
func (d *Domain) Poll(roots ...*Value) bool {
	mark := d.keep(roots)
	d.safepoint()
	if d.hasActions() && d.runSignalHandlers() {
		d.runFinalisers()
	}
	d.rearm()
	d.restore(mark, roots)
	return !d.Raising()
}

func (d *Domain) hasActions() bool {
	return atomic.LoadUint64(&pendingSignals)&^blockedSignals.Load() != 0 || d.finalisers.due()
}

func (d *Domain) keep(roots []*Value) int {
	mark := len(d.roots)
	for _, root := range roots {
		d.roots = append(d.roots, *root)
	}
	return mark
}

func (d *Domain) restore(mark int, roots []*Value) {
	for i, root := range roots {
		*root = d.roots[mark+i]
	}
	d.roots = d.roots[:mark]
}
