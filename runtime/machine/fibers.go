package machine

import (
	"slices"
	"sync"
	"sync/atomic"

	"caravan/runtime/abi"
	"caravan/runtime/stack"
	"caravan/runtime/value"
)

const (
	// A continuation holds its innermost fiber, until it is resumed, and its outermost.
	continuationFirst = 0
	continuationLast  = 1
	continuationBytes = 24

	fiberBatch = 16
	// quadruplingBytes is the size from which a stack's untouched pages cost nothing, so it grows faster.
	quadruplingBytes = 64 << 10
)

// fibers lists every fiber. A domain takes spare ones in batches, and keeps those that end on it till the cycle ends.
var fibers struct {
	sync.Mutex
	taken, spare []*stack.Fiber
	// grown is the bytes of stack allocated since the last pause.
	grown atomic.Int64
	// scanning is held while a suspended fiber is scanned for the major cycle, which keeps it from being resumed.
	scanning sync.Mutex
}

// newFiber returns a fiber with an empty stack.
func (d *Domain) newFiber(onValue, onException, onEffect Value) *stack.Fiber {
	if d.freeFibers == nil {
		d.refillFibers()
	}
	fiber := d.freeFibers
	d.freeFibers = fiber.NextFree
	fiber.OnValue, fiber.OnException, fiber.OnEffect = onValue, onException, onEffect
	fiber.SP, fiber.Parent, fiber.Cycle, fiber.Free = fiber.High, nil, cycle, false
	return fiber
}

func (d *Domain) freeFiber(fiber *stack.Fiber) {
	fiber.Free, fiber.NextFree, d.freeFibers = true, d.freeFibers, fiber
}

func (d *Domain) refillFibers() {
	fibers.Lock()
	defer fibers.Unlock()
	for range min(1+len(fibers.taken), fiberBatch) {
		var fiber *stack.Fiber
		if last := len(fibers.spare) - 1; last >= 0 {
			fiber, fibers.spare = fibers.spare[last], fibers.spare[:last]
		} else {
			fiber = new(stack.Fiber)
		}
		fibers.taken = append(fibers.taken, fiber)
		if fiber.Size() == 0 && !fiber.Resize(stack.InitialBytes) {
			outOfMemory()
		}
		d.chargeStack(stack.InitialBytes)
		d.freeFiber(fiber)
	}
}

func (d *Domain) chargeStack(bytes uintptr) {
	fibers.grown.Add(int64(bytes))
	d.addPressure(int(bytes))
}

// growStack makes room for need bytes below the stack pointer, or raises Stack_overflow and returns false.
func (d *Domain) growStack(need uintptr) bool {
	fiber := d.fiber
	for limit := uintptr(8 * settings.stackWords); fiber.SP-need < fiber.Limit; {
		size := 2 * fiber.Size()
		if size > quadruplingBytes && size < limit {
			size *= 2
		}
		if fiber.Size() >= limit || !fiber.Resize(size) {
			d.RaiseConstant(StackOverflow)
			break
		}
		if fiber.Parent != nil { // only such a fiber can be dropped
			d.chargeStack(size)
		}
	}
	d.rearm()
	return !d.Raising()
}

// scanSuspended visits those fibers of a continuation that the cycle has not scanned. They come first in the chain.
func scanSuspended(first *stack.Fiber, visit func(*Value)) {
	fibers.scanning.Lock()
	defer fibers.scanning.Unlock()
	if first == nil || atomic.LoadUint32(&first.Cycle) == cycle {
		return
	}
	first.VisitAll(visit)
	for fiber := first.Parent; fiber != nil && fiber.Cycle != cycle; fiber = fiber.Parent {
		fiber.VisitAll(visit)
		fiber.Cycle = cycle
	}
	atomic.StoreUint32(&first.Cycle, cycle)
}

func markContinuation(continuation Value) {
	scanSuspended(stack.FromValue(continuation.Field(continuationFirst)), markSlot)
}

// releaseDeadFibers frees the fibers of dropped continuations, and returns the bytes of the other stacks.
func releaseDeadFibers() (liveBytes int) {
	for _, d := range allDomains() {
		d.freeFibers = nil
	}
	fibers.taken = slices.DeleteFunc(fibers.taken, func(fiber *stack.Fiber) bool {
		if !fiber.Free && fiber.Cycle == cycle {
			liveBytes += int(fiber.High-fiber.SP) + stack.InitialBytes
			return false
		}
		fiber.Discard()
		fiber.Free, fibers.spare = true, append(fibers.spare, fiber)
		return true
	})
	return liveBytes
}

// The functions below are the slow paths of the effect primitives in effects_amd64.s.

func allocStack(d *Domain, onValue, onException, onEffect Value) Value {
	d.limbo = d.newFiber(onValue, onException, onEffect)
	return d.limbo.Value()
}

// takeFibers empties a continuation and returns its first fiber, scanned for the cycle, or nil.
func (d *Domain) takeFibers(continuation Value) *stack.Fiber {
	first := stack.FromValue(Value(atomic.SwapUintptr((*uintptr)(continuation.Slot(continuationFirst)), 1)))
	if first != nil && atomic.LoadUint32(&first.Cycle) != cycle {
		scanSuspended(first, func(slot *Value) { d.Shade(*slot) })
	}
	d.limbo = first
	return first
}

func useContinuation(d *Domain, continuation Value) Value { return d.takeFibers(continuation).Value() }

func useWithHandler(d *Domain, continuation, onValue, onException, onEffect Value) Value {
	first := d.takeFibers(continuation)
	if first != nil {
		last := stack.FromValue(continuation.Field(continuationLast))
		last.OnValue, last.OnException, last.OnEffect = onValue, onException, onEffect
	}
	return first.Value()
}

// makeRoomToPerform collects so that a continuation can be allocated, and returns the effect.
func makeRoomToPerform(d *Domain, effect Value) Value {
	d.roots = append(d.roots, effect)
	for d.onCollect(); d.alloc-continuationBytes < d.AllocLimit; d.onCollect() {
	}
	last := len(d.roots) - 1
	effect, d.roots = d.roots[last], d.roots[:last]
	return effect
}

func raiseUnhandled(d *Domain, effect Value) Value {
	return d.Raise(d.Block(0, effectException("Effect.Unhandled"), effect))
}

// resumeUnhandled raises Unhandled where the effect was performed, when the last handler has passed it on.
func resumeUnhandled(d *Domain, effect, continuation, last Value) Value {
	if first := d.takeFibers(continuation); first != nil {
		stack.FromValue(last).Parent = d.fiber
		d.fiber, d.limbo = first, nil
		d.rearm()
	}
	return raiseUnhandled(d, effect)
}

func raiseAlreadyResumed(d *Domain) Value {
	return d.Raise(effectException("Effect.Continuation_already_resumed"))
}

func effectException(name string) Value {
	constructor := Named(name)
	if constructor == 0 || constructor.Tag() != abi.ObjectTag {
		Fatal("exception Stdlib." + name)
	}
	return constructor
}

// suspension is OCaml code that is waiting for a callback to return.
type suspension struct {
	fiber, limbo *stack.Fiber
	registers    stack.Registers
	floats       [abi.FloatArguments]uint64
}

// enter calls code on d's fiber with the first four argument registers and the count register set. It leaves the
// outcome in d.result or d.exception.
//
//go:noescape
func enter(d *Domain, code uintptr, count int, arguments *[4]Value)

// Call applies an OCaml function to one, two or three arguments. If that raises, so does the running primitive: see
// Raising. Every Value that the caller holds is invalid afterwards.
func (d *Domain) Call(closure Value, arguments ...Value) Value {
	var registers [4]Value
	registers[copy(registers[:3], arguments)] = closure
	return d.callCode(uintptr(closure.Field(0)), len(arguments), &registers)
}

// callCode runs code on a fiber of its own, which no effect can leave.
func (d *Domain) callCode(code uintptr, count int, arguments *[4]Value) Value {
	d.suspend()
	d.runCode(code, count, arguments)
	d.resume()
	return d.result
}

// suspend sets the running code aside until resume. In between there may be any number of runCode, and nothing that collects.
func (d *Domain) suspend() {
	d.suspended = append(d.suspended, suspension{d.fiber, d.limbo, d.registers, d.floats})
}

func (d *Domain) runCode(code uintptr, count int, arguments *[4]Value) {
	d.fiber, d.limbo, d.result = d.newFiber(value.Unit, value.Unit, value.Unit), nil, value.Unit
	d.rearm()
	enter(d, code, count, arguments)
	d.freeFiber(d.fiber)
}

func (d *Domain) resume() {
	outer := &d.suspended[len(d.suspended)-1]
	d.fiber, d.limbo, d.registers, d.floats = outer.fiber, outer.limbo, outer.registers, outer.floats
	d.suspended = d.suspended[:len(d.suspended)-1]
	d.rearm()
}
