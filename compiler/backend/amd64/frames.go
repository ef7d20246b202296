package amd64

import (
	"encoding/binary"
	"math/bits"

	"caravan/runtime/abi"
)

const (
	noHandler label = -1
	// stubsPerExit is how many stubs run on into one another before the code that leaves the frame.
	stubsPerExit = 4
)

// frameTable collects a function's frame descriptors, and the stubs that its calls go to when the callee raises.
type frameTable struct {
	longUses []longUse
	longs    []byte
	longAt   map[string]int32 // by the live registers and slots
	stubs    []stub
	stubAt   map[stub]label
	key      []byte
	slots    []int
}

// descriptor is an immediate that describes a frame or, if that is zero, the start of a long descriptor in longs.
type descriptor struct {
	immediate uint32
	start     int32
}

// longUse is marked at the end of the instruction that refers to a long descriptor.
type longUse struct {
	at    mark
	start int32
}

type stub struct {
	descriptor
	depth   int32
	handler label
}

func (t *frameTable) reset() {
	t.longUses, t.longs, t.stubs = t.longUses[:0], t.longs[:0], t.stubs[:0]
	t.longAt, t.stubAt = emptied(t.longAt), emptied(t.stubAt)
}

// emptied does not reuse a large map, since clearing one takes time in proportion to the most that it has held.
func emptied[K comparable, V any](m map[K]V) map[K]V {
	if m == nil || len(m) > 64 {
		return map[K]V{}
	}
	clear(m)
	return m
}

// liveFrame returns the descriptor of the frame at a safepoint.
func (e *emitter) liveFrame(safepoint int32) descriptor {
	f, point := e.f, &e.f.Safepoints[safepoint]
	e.slots = e.slots[:0]
	for i, word := range f.SlotBits[point.Slots.Start:point.Slots.End] {
		for ; word != 0; word &= word - 1 {
			e.slots = append(e.slots, e.wordOf(f.Residents+64*i+bits.TrailingZeros64(word)))
		}
	}
	return e.descriptorOf(abi.Frame{Words: int(e.depth / 8), Slots: e.slots, Registers: uint16(point.Pointers), Residents: f.ResidentPointers})
}

// deadFrame returns the descriptor of a frame in which nothing is live.
func (e *emitter) deadFrame() descriptor { return e.descriptorOf(abi.Frame{Words: int(e.depth / 8)}) }

func (t *frameTable) descriptorOf(frame abi.Frame) descriptor {
	if immediate, ok := frame.Inline(); ok {
		return descriptor{immediate: immediate}
	}
	t.key = frame.AppendLong(t.key[:0])
	start, ok := t.longAt[string(t.key)]
	if !ok {
		start = int32(len(t.longs))
		t.longAt[string(t.key)], t.longs = start, append(t.longs, t.key...)
	}
	return descriptor{start: start}
}

// describe encodes a descriptor. That is all that follows a call of the runtime with no handler.
func (e *emitter) describe(d descriptor) {
	e.code = binary.LittleEndian.AppendUint32(append(e.code, abi.DescriptorOpcode), d.immediate)
	if d.immediate == 0 {
		e.longUses = append(e.longUses, longUse{e.here(), d.start})
	}
}

// branchIfRaised follows a call that sets the carry flag to raise.
func (e *emitter) branchIfRaised(d descriptor, handler label) {
	s := stub{d, e.depth, handler}
	start, ok := e.stubAt[s]
	if !ok {
		start = e.newLabel()
		e.stubAt[s], e.stubs = start, append(e.stubs, s)
	}
	e.jump(below, start)
}

func (e *emitter) emitStubs() {
	var run [2][]stub // those with no frame, and with one
	for _, s := range e.stubs {
		if s.handler == noHandler {
			run[min(s.depth, 1)] = append(run[min(s.depth, 1)], s)
			continue
		}
		e.startStub(s)
		e.jump(always, s.handler)
	}
	for _, stubs := range run {
		for i, s := range stubs {
			if e.startStub(s); (i+1)%stubsPerExit == 0 || i+1 == len(stubs) {
				e.returnRaising()
			}
		}
	}
}

func (e *emitter) startStub(s stub) {
	e.bind(e.stubAt[s])
	e.noteFrame(s.depth)
	e.describe(s.descriptor)
}

func (e *emitter) appendLongDescriptors() {
	start := int32(len(e.output))
	e.output = append(e.output, e.longs...)
	for _, use := range e.longUses {
		end := e.offset(use.at)
		addBefore(e.output, end, int32(abi.LongImmediate(int(start+use.start-end+abi.DescriptorSize))))
	}
}
