package heap

import (
	"slices"

	"caravan/runtime/abi"
	"caravan/runtime/memory"
	"caravan/runtime/value"
)

// reference is a slot that holds a young block.
type reference struct {
	slot  uintptr
	block value.Value
}

// Promoter copies young blocks into the major heap, depth first. A copied block's header becomes its new address.
type Promoter struct {
	Allocator
	// Words counts what has been copied, headers included.
	Words int
	// OnExhaustion is called when the heap cannot grow. It must not return.
	OnExhaustion func()

	pending []reference
	// It copies the blocks whose addresses match home in the bits of homeMask, and lists the others as foreign.
	home, homeMask value.Value
	foreign        []reference
}

// Confine makes the promoter copy only the blocks in a region, whose size is a power of two that divides its start.
// Promoters of different regions can then work at once, with no atomic instruction.
func (p *Promoter) Confine(start, size uintptr) {
	p.home, p.homeMask = value.Value(start), -value.Value(size)
}

// FinishForeign promotes what another promoter, or this one, has found outside its region. No other may be working.
func (p *Promoter) FinishForeign(finder *Promoter) {
	mask := p.homeMask
	p.homeMask = 0
	for batch := range slices.Chunk(finder.foreign, visitBatch) {
		p.pending = append(p.pending, batch...)
		p.Finish()
	}
	p.homeMask, finder.foreign = mask, finder.foreign[:0]
}

// promoteLoop empties pending, but stops at the first reference that needs a new span or more room in pending, or whose
// block is large, infix or foreign.
//
//go:noescape
func promoteLoop(p *Promoter)

// Visit promotes the value in slot, if it is young, by the end of the next Finish. The slot must not move till then.
func (p *Promoter) Visit(slot *value.Value) {
	if v := *slot; v.IsYoung() {
		p.pending = append(p.pending, reference{memory.Address(slot), v})
	}
}

// VisitAll promotes the values in many slots.
func (p *Promoter) VisitAll(slots []value.Value) {
	for i := range slots {
		p.Visit(&slots[i])
		p.KeepUp()
	}
}

// VisitAddresses promotes the values in slots that are given by address.
func (p *Promoter) VisitAddresses(addresses []value.Value) {
	for batch := range slices.Chunk(addresses, visitBatch) {
		// The loads miss the cache, and overlap best with no branch between them.
		var blocks [visitBatch]value.Value
		for i, address := range batch {
			blocks[i] = address.Field(0)
		}
		for i, address := range batch {
			if blocks[i].IsYoung() {
				p.pending = append(p.pending, reference{uintptr(address), blocks[i]})
			}
		}
		p.Finish()
	}
}

const visitBatch = 128

// KeepUp calls Finish if much is pending, which keeps the work in the cache.
func (p *Promoter) KeepUp() {
	if len(p.pending) >= visitBatch {
		p.Finish()
	}
}

// Finish promotes all that the visited slots reach.
func (p *Promoter) Finish() {
	for promoteLoop(p); len(p.pending) > 0; promoteLoop(p) {
		last := len(p.pending) - 1
		next := p.pending[last]
		p.pending = slices.Grow(p.pending[:last], 2*exactClasses)
		if (next.block^p.home)&p.homeMask != 0 {
			p.foreign = append(p.foreign, next)
			continue
		}
		moved := Forwarded(next.block)
		if moved == 0 {
			whole := next.block.Enclosing()
			moved = p.copyBlock(whole) + (next.block - whole)
		}
		*memory.At[value.Value](next.slot) = moved
	}
}

func (p *Promoter) copyBlock(block value.Value) value.Value {
	words, tag := block.Size(), block.Tag()
	moved := p.Alloc(words, tag)
	if moved == 0 {
		p.OnExhaustion()
	}
	fields := moved.Fields()
	copy(fields, block.Fields())
	block.SetHeader(uint64(moved))
	p.Words += words + 1
	if tag < abi.AbstractTag {
		for i := words - 1; i >= 0; i-- {
			p.Visit(&fields[i])
		}
	}
	return moved
}

// Forwarded returns where a young block has been copied, or 0 if it has not.
func Forwarded(block value.Value) value.Value {
	whole := block
	if block.Header() < memory.MajorBase {
		whole = block.Enclosing()
	}
	if header := whole.Header(); header >= memory.MajorBase {
		return value.Value(header) + (block - whole)
	}
	return 0
}
