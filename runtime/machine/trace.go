package machine

import (
	"caravan/runtime/abi"
	"caravan/runtime/backtrace"
	"caravan/runtime/memory"
	"caravan/runtime/stack"
	"caravan/runtime/value"
)

const maxTraceEntries = 1024

// traceEntry is a return address, or, once resolved, a backtrace.Slot. Addresses are looked up only on demand.
type traceEntry struct {
	slot          backtrace.Slot
	returnAddress uint32
	isRaise       bool
}

func (d *Domain) record(entry traceEntry) bool {
	if len(d.trace) < maxTraceEntries {
		d.trace = append(d.trace, entry)
	}
	return len(d.trace) < maxTraceEntries
}

// onTrace is behind the Trace routine.
func (d *Domain) onTrace() {
	d.startTrace(d.registers[abi.R10], d.registers[abi.R11] != 0)
	d.tracing = true
	d.record(traceEntry{returnAddress: *memory.At[uint32](d.fiber.SP), isRaise: true})
}

func (d *Domain) startTrace(exception Value, again bool) {
	if !again || exception != d.traced {
		d.trace = d.trace[:0]
	}
	d.traced = exception
}

// onRaiseHere is behind the RaiseHere and ReraiseHere routines.
func (d *Domain) onRaiseHere(exception Value, again int) Value {
	d.startTrace(exception, again != 0)
	first := len(d.trace)
	if d.traceFrames(); first < len(d.trace) {
		d.trace[first].isRaise = true
	}
	d.tracing, d.exception = false, exception
	return value.Unit
}

// onTracedRaise is behind the Raise routine after a Trace.
func (d *Domain) onTracedRaise(exception Value) Value {
	d.tracing, d.exception = false, exception
	if d.Backtrace && exception == d.traced {
		d.traceFrames()
	}
	return value.Unit
}

// traceFrames records the frames up to and including the one that will handle the exception.
func (d *Domain) traceFrames() {
	trace := d.trace
	for call := range d.fiber.Calls() {
		if len(trace) == maxTraceEntries {
			break
		}
		if trace = append(trace, traceEntry{returnAddress: uint32(call.ReturnAddress)}); call.HasHandler() {
			break
		}
	}
	d.trace = trace
}

// resolvedTrace returns the entries of the current backtrace that have a position.
func (d *Domain) resolvedTrace() []backtrace.Slot {
	slots := d.slots[:0]
	for _, entry := range d.trace {
		if entry.returnAddress == 0 {
			slots = append(slots, entry.slot)
		} else if slot, found := backtrace.Find(program, uintptr(entry.returnAddress), entry.isRaise); found {
			slots = append(slots, slot)
		}
	}
	return slots
}

// rawBacktrace keeps the room of slots for the next use.
func (d *Domain) rawBacktrace(slots []backtrace.Slot) Value {
	if cap(slots) <= maxTraceEntries {
		d.slots = slots
	}
	array := d.Alloc(len(slots), 0)
	for i, slot := range slots {
		array.Init(i, value.Int(int(slot)))
	}
	return array
}

func recordBacktrace(d *Domain, enable Value) Value {
	if d.Backtrace != enable.Bool() {
		d.Backtrace, d.trace, d.traced = enable.Bool(), d.trace[:0], value.Unit
	}
	return value.Unit
}

func backtraceStatus(d *Domain, _ Value) Value { return value.Bool(d.Backtrace) }

func exceptionBacktrace(d *Domain, _ Value) Value {
	if len(d.trace) == 0 {
		return Atom(0)
	}
	return d.rawBacktrace(d.resolvedTrace())
}

func restoreBacktrace(d *Domain, exception, raw Value) Value {
	d.trace, d.traced = d.trace[:0], exception
	for _, slot := range raw.Fields() {
		d.record(traceEntry{slot: backtrace.Slot(slot.Int())})
	}
	return value.Unit
}

func appendCalls(slots []backtrace.Slot, fiber *stack.Fiber, limit int) []backtrace.Slot {
	for ; fiber != nil; fiber = fiber.Parent {
		for call := range fiber.Calls() {
			if len(slots) >= limit {
				return slots
			}
			if slot, found := backtrace.Find(program, call.ReturnAddress, false); found {
				slots = append(slots, slot)
			}
		}
	}
	return slots
}

func currentCallstack(d *Domain, limit Value) Value {
	slots := appendCalls(d.slots[:0], d.fiber, limit.Int())
	for i := len(d.suspended) - 1; i >= 0; i-- {
		slots = appendCalls(slots, d.suspended[i].fiber, limit.Int())
	}
	return d.rawBacktrace(slots)
}

func continuationCallstack(d *Domain, continuation, limit Value) Value {
	// Taking the fibers keeps another domain from resuming them meanwhile.
	first := d.takeFibers(continuation)
	slots := appendCalls(d.slots[:0], first, limit.Int())
	if d.limbo = nil; first != nil {
		continuation.Init(continuationFirst, first.Value())
	}
	return d.rawBacktrace(slots)
}

func backtraceSlot(d *Domain, raw, index Value) Value {
	if uint(index.Int()) >= uint(raw.Size()) {
		return d.InvalidArgument("Printexc.get_raw_backtrace_slot: index out of bounds")
	}
	return raw.Field(index.Int())
}

func nextBacktraceSlot(d *Domain, slot Value) Value {
	if caller, inlined := backtrace.Slot(slot.Int()).Caller(program); inlined {
		return d.Some(value.Int(int(caller)))
	}
	return value.None
}

func convertBacktraceSlot(d *Domain, slot Value) Value {
	p := backtrace.Slot(slot.Int()).Position(program)
	return d.Block(0, value.Bool(p.IsRaise), d.NewString(p.File), value.Int(p.Line), value.Int(p.Column),
		value.Int(p.EndColumn), value.Int(p.EndLine), value.Int(p.EndColumn), value.Bool(p.IsInlined), d.NewString(p.Function))
}

func convertBacktrace(d *Domain, raw Value) Value {
	var converted []Value
	for _, entry := range raw.Fields() {
		for slot := range backtrace.Slot(entry.Int()).WithCallers(program) {
			converted = append(converted, convertBacktraceSlot(d, value.Int(int(slot))))
		}
	}
	return d.Block(0, converted...)
}

func convertedExceptionBacktrace(d *Domain, _ Value) Value {
	return d.Some(convertBacktrace(d, exceptionBacktrace(d, value.Unit)))
}

func debugInfoStatus(*Domain, Value) Value { return value.Int(1) }
