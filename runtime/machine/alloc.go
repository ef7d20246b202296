package machine

import (
	"math"

	"caravan/runtime/abi"
	"caravan/runtime/heap"
	"caravan/runtime/memory"
	"caravan/runtime/value"
)

const (
	// maxNurseryWords is the largest block that a primitive puts in the nursery, where dying is free.
	maxNurseryWords = 8192
	// checkedWords is the size from which exhausted memory is an exception rather than a fatal error.
	checkedWords = 1 << 16
)

// atoms holds the headers of the empty blocks.
var atoms [257]uint64

// Atom returns the empty block with the given tag.
func Atom(tag uint8) Value {
	if tag == 0 && program.EmptyArray != 0 {
		return Value(program.EmptyArray)
	}
	atoms[tag] = abi.Header(0, tag)
	return Value(memory.Address(&atoms[int(tag)+1]))
}

// CanAllocate reports whether there is memory for a block whose size the program chose. If not, it has raised
// Out_of_memory. Without this check, exhausted memory is a fatal error.
func (d *Domain) CanAllocate(words int) bool {
	if words < checkedWords || heap.Reserve(words) {
		return true
	}
	d.RaiseConstant(OutOfMemory)
	return false
}

// Alloc returns a block whose fields are to be set with Init or through Fields before the primitive returns, unless
// it is left unreachable. It never collects. A size of 0 gives an atom.
func (d *Domain) Alloc(words int, tag uint8) Value {
	header := d.alloc - uintptr(8*words+8)
	if uint(words-1) >= abi.MaxYoungWords || header < d.low {
		return d.allocElsewhere(words, tag)
	}
	d.alloc = header
	*memory.At[uint64](header) = abi.Header(words, tag)
	return Value(header + 8)
}

func (d *Domain) allocElsewhere(words int, tag uint8) Value {
	block := d.allocUnremembered(words, tag)
	if tag < abi.AbstractTag && block.IsMajor() {
		memory.Fill(block.Fields(), value.Unit)
		d.rememberRange(block.Fields())
	}
	return block
}

// allocUnremembered returns a block that may be old, with unset fields.
func (d *Domain) allocUnremembered(words int, tag uint8) Value {
	if words == 0 {
		return Atom(tag)
	}
	header := d.alloc - uintptr(8*words+8)
	if words > maxNurseryWords {
		return d.AllocOld(words, tag)
	}
	if header < d.low {
		d.requestCollection()
		if words <= abi.MaxYoungWords {
			d.statistics.minor += words + 1
			d.statistics.promoted += words + 1
			d.statistics.direct -= words + 1
		}
		return d.AllocOld(words, tag)
	}
	if words > abi.MaxYoungWords { // counted where OCaml would have put it
		d.statistics.minor -= words + 1
		d.statistics.direct += words + 1
		d.largeYoungBytes += 8 * words
	}
	d.alloc = header
	*memory.At[uint64](header) = abi.Header(words, tag)
	return Value(header + 8)
}

// AllocOld returns a block that will never move, with unset fields. Only values that are not young may go in with Init.
func (d *Domain) AllocOld(words int, tag uint8) Value {
	block := d.promoter.Alloc(words, tag)
	if block == 0 {
		outOfMemory()
	}
	d.statistics.direct += words + 1
	d.addPressure(8*words + 8)
	return block
}

func outOfMemory() { Fatal("out of memory") }

func (d *Domain) addPressure(bytes int) {
	if d.pressure += bytes; d.pressure > max(int(d.top-d.low), 2<<20) {
		d.requestCollection()
	}
}

// Block returns a block of the given fields.
func (d *Domain) Block(tag uint8, fields ...Value) Value {
	block := d.Alloc(len(fields), tag)
	for i, field := range fields {
		block.Init(i, field)
	}
	return block
}

// Some returns Some v.
func (d *Domain) Some(v Value) Value { return d.Block(0, v) }

// Filled returns a block with every field v. It may be old, so further stores go through Set.
func (d *Domain) Filled(words int, tag uint8, v Value) Value {
	block := d.allocUnremembered(words, tag)
	memory.Fill(block.Fields(), v)
	if v.IsYoung() && block.IsMajor() {
		d.rememberRange(block.Fields())
	}
	return block
}

// Joined returns a block with a copy of the fields of all the parts, which may be raw words under a tag that is not
// scanned. It may be old, so further stores go through Set.
func (d *Domain) Joined(tag uint8, parts ...[]Value) Value {
	words := 0
	for _, part := range parts {
		words += len(part)
	}
	block := d.allocUnremembered(words, tag)
	rest := block.Fields()
	for _, part := range parts {
		rest = rest[copy(rest, part):]
	}
	if tag < abi.AbstractTag && block.IsMajor() {
		d.rememberYoung(block.Fields())
	}
	return block
}

// NewBytes returns a string of the given length with unset contents.
func (d *Domain) NewBytes(length int) Value {
	block := d.Alloc(length>>3+1, abi.StringTag)
	block.SetLength(length)
	return block
}

// NewString returns a copy of text.
func (d *Domain) NewString(text string) Value {
	block := d.NewBytes(len(text))
	copy(memory.Slice[byte](uintptr(block), len(text)), text)
	return block
}

// CopyBytes returns a string with a copy of data.
func (d *Domain) CopyBytes(data []byte) Value {
	block := d.NewBytes(len(data))
	copy(memory.Slice[byte](uintptr(block), len(data)), data)
	return block
}

// NewFloat boxes x.
func (d *Domain) NewFloat(x float64) Value {
	block := d.Alloc(1, abi.DoubleTag)
	block.SetWord(0, math.Float64bits(x))
	return block
}

// NewCustom returns a custom block with the given number of unset words after its kind.
func (d *Domain) NewCustom(kind abi.CustomKind, words int) Value {
	block := d.Alloc(1+words, abi.CustomTag)
	block.SetWord(0, uint64(kind))
	return block
}

// NewBoxed boxes an int32, int64 or nativeint.
func (d *Domain) NewBoxed(kind abi.CustomKind, n int64) Value {
	block := d.NewCustom(kind, 1)
	block.SetWord(1, uint64(n))
	return block
}

// IsValue reports whether v is an immediate or a block of the heap or of static data, and not a code pointer.
func IsValue(v Value) bool { return v.IsInt() || uint64(v)-program.Text.Address >= program.Text.Count }
