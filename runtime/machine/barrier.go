package machine

import (
	"math"
	"slices"

	"caravan/runtime/abi"
	"caravan/runtime/heap"
	"caravan/runtime/memory"
)

const (
	bufferWords = 2048
	// backlogPressure, for each chunk, keeps a backlog to a quarter of the nursery's size.
	backlogPressure = 4 * 8 * bufferWords
)

// buffer is a log that assembly appends to. It is emptied as soon as it is full, so there is always room for one more.
type buffer struct {
	next, end uintptr
	words     []Value // after a word of 0, so that there is always a last entry to read
}

func (b *buffer) init() {
	b.words = make([]Value, 1+bufferWords)[1:]
	b.next = memory.Address(&b.words[0])
	b.end = b.next + 8*bufferWords
}

// add reports whether the buffer has become full.
func (b *buffer) add(word Value) bool {
	*memory.At[Value](b.next) = word
	b.next += 8
	return b.next == b.end
}

// take empties the buffer. The result is valid until the next add.
func (b *buffer) take() []Value {
	start := memory.Address(&b.words[0])
	count := (b.next - start) / 8
	b.next = start
	return b.words[:count]
}

// backlog holds copies of buffers. It reuses their memory, since Go's collector runs rarely.
type backlog struct{ chunks [][]Value }

func (b *backlog) push(words []Value) {
	count := len(b.chunks)
	b.chunks = slices.Grow(b.chunks, 1)[:count+1]
	b.chunks[count] = append(slices.Grow(b.chunks[count][:0], bufferWords), words...)
}

// pop returns nil if there is no chunk. The result is valid until the next push.
func (b *backlog) pop() (words []Value) {
	if last := len(b.chunks) - 1; last >= 0 {
		words, b.chunks = b.chunks[last], b.chunks[:last]
	}
	return words
}

func (d *Domain) setMarking(on bool) {
	d.Marking, d.PlainBelow = on, memory.YoungBase
	if on {
		d.PlainBelow = math.MinInt64
	}
}

// Set stores field i of any block through the write barrier.
func (d *Domain) Set(block Value, i int, v Value) {
	slot := block.Slot(i)
	old := *slot
	*slot = v
	if !block.IsYoung() && !old.IsYoung() {
		d.Shade(old)
		if v.IsYoung() {
			d.remember(slot)
		}
	}
}

// Blit copies values into a block from field i on, through the write barrier. The two may overlap.
func (d *Domain) Blit(block Value, i int, source []Value) {
	target := memory.Slice[Value](memory.Address(block.Slot(i)), len(source))
	if block.IsYoung() {
		copy(target, source)
		return
	}
	d.shadeAll(target)
	copy(target, source)
	d.rememberYoung(target)
}

// Fill sets count fields of a block from field i on, through the write barrier.
func (d *Domain) Fill(block Value, i, count int, v Value) {
	target := memory.Slice[Value](memory.Address(block.Slot(i)), count)
	if block.IsYoung() {
		memory.Fill(target, v)
		return
	}
	d.shadeAll(target)
	memory.Fill(target, v)
	if v.IsYoung() {
		d.rememberRange(target)
	}
}

// Shade keeps v alive through the cycle that is being marked, if there is one.
func (d *Domain) Shade(v Value) {
	if d.Marking && v.IsMajor() && d.overwritten.add(v) {
		d.flushOverwritten()
	}
}

func (d *Domain) shadeAll(values []Value) {
	if d.Marking {
		for _, v := range values {
			d.Shade(v)
		}
	}
}

func (d *Domain) flushOverwritten() {
	logged := d.overwritten.take()
	unmarked := logged[:0]
	for _, v := range logged {
		if !heap.IsMarked(v) {
			unmarked = append(unmarked, v)
		}
	}
	// Pressure makes a program that mutates without allocating still finish its cycle.
	if d.addPressure(len(logged)); len(unmarked) > 0 {
		d.addPressure(backlogPressure)
		worker.post(unmarked)
	}
}

func (d *Domain) remember(slot *Value) {
	if d.remembered.add(Value(memory.Address(slot))) {
		d.spillRemembered()
	}
}

func (d *Domain) spillRemembered() {
	d.spilled.push(d.remembered.take())
	d.addPressure(backlogPressure)
}

// onFullLog finishes the work of the WriteBarrier routine.
func (d *Domain) onFullLog() {
	d.flushOverwritten()
	if d.registers[abi.R11].IsYoung() {
		d.remember(d.registers[abi.R10].Slot(0))
	}
}

// onExchanged is the write barrier of the atomic primitives. It returns their result.
func (d *Domain) onExchanged(result, stored, old, atomic Value) Value {
	d.Shade(old)
	if stored.IsYoung() {
		d.remember(atomic.Slot(0))
	}
	return result
}

// rememberYoung remembers the stretch of old fields that holds young blocks.
func (d *Domain) rememberYoung(fields []Value) {
	for len(fields) > 0 && !fields[0].IsYoung() {
		fields = fields[1:]
	}
	for len(fields) > 0 && !fields[len(fields)-1].IsYoung() {
		fields = fields[:len(fields)-1]
	}
	d.rememberRange(fields)
}

func (d *Domain) rememberRange(fields []Value) {
	if len(fields) <= 3 {
		for i := range fields {
			d.remember(&fields[i])
		}
		return
	}
	// A program that shifts one array again and again leaves one entry.
	if last := len(d.ranges) - 1; last >= 0 {
		previous := d.ranges[last]
		start, end := memory.Address(&previous[0]), memory.Address(&previous[len(previous)-1])+8
		newStart, newEnd := memory.Address(&fields[0]), memory.Address(&fields[len(fields)-1])+8
		if newStart <= end && start <= newEnd {
			start, end = min(start, newStart), max(end, newEnd)
			d.ranges[last] = memory.Slice[Value](start, int(end-start)/8)
			return
		}
	}
	d.ranges = append(d.ranges, fields)
	d.addPressure(24 + len(fields))
}
