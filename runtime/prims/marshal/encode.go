package marshal

import (
	"encoding/binary"
	"math"

	"caravan/runtime/abi"
	"caravan/runtime/machine"
	"caravan/runtime/memory"
	"caravan/runtime/prims/bigarray"
	"caravan/runtime/value"
)

// The constructors of Marshal.extern_flags.
const (
	noSharing = iota
	closures
	compatible32
	flagCount
)

const (
	// maxWords32 is the largest block on a 32-bit platform.
	maxWords32 = 1<<22 - 1
	// staticColour is the bits that OCaml 5 sets in the headers that it writes.
	staticColour = 3 << 8
	// maxDepth stops a cycle that is written without sharing before it takes all the memory.
	maxDepth = 100 << 20
)

type encoder struct {
	d     *machine.Domain
	flags [flagCount]bool
	out   []byte
	header
	seen    numbering
	pending worklist
}

// encode returns the header and data, which are valid until the encoder is used again, or raises and returns nil.
func (e *encoder) encode(d *machine.Domain, root, flags value.Value) []byte {
	e.d, e.flags, e.header = d, [flagCount]bool{}, header{}
	for ; flags != value.EmptyList; flags = flags.Field(1) {
		e.flags[flags.Field(0).Int()] = true
	}
	e.out = reserve(e.out[:0], 256)[:bigHeaderBytes]
	e.seen.reset()
	e.pending.reset()
	for field := &root; !d.Raising(); field = e.pending.pop() {
		if field == nil {
			return e.finish()
		}
		if cap(e.out)-len(e.out) < 32 {
			e.out = reserve(e.out, 32)
		}
		if v := *field; v.IsBlock() {
			e.item(v)
		} else if isSmall(v.Int()) {
			e.out = append(e.out, codeSmallInt+byte(v.Int()))
		} else {
			e.integer(v.Int())
		}
	}
	return nil
}

func (e *encoder) finish() []byte {
	e.length, e.objects = uint64(len(e.out)-bigHeaderBytes), uint64(e.seen.count)
	whole := e.out
	if !e.isBig() {
		whole = whole[bigHeaderBytes-smallHeaderBytes:]
	} else if e.flags[compatible32] {
		e.d.Failwith("output_value: object too big to be read back on 32-bit platform")
		return nil
	}
	e.append(whole[:0])
	return whole
}

// put writes a number in the given count of bytes.
func (e *encoder) put(n uint64, size int) {
	e.out = binary.BigEndian.AppendUint64(e.out, n<<((64-8*size)&63))[:len(e.out)+size]
}

func (e *encoder) code(code byte, operand uint64) {
	e.out = append(e.out, code)
	e.put(operand, int(operandBytes[code%codeSmallString]))
}

// shortest writes a length under the first of three codes that holds it.
func (e *encoder) shortest(n int, code8, code32, code64 byte) {
	switch {
	case n <= math.MaxUint8:
		e.code(code8, uint64(n))
	case n <= math.MaxUint32:
		e.code(code32, uint64(n))
	default:
		e.code(code64, uint64(n))
	}
}

func (e *encoder) raw(data []byte) { e.out = append(reserve(e.out, len(data)), data...) }

// account adds a block to the header's totals.
func (e *encoder) account(words32, words64 int) {
	e.words32 += uint64(1 + words32)
	e.words64 += uint64(1 + words64)
}

func (e *encoder) needs64(what string) {
	if e.flags[compatible32] {
		e.d.Failwith("output_value: " + what + " cannot be read back on 32-bit platform")
	}
}

// mustStayForwarded reports whether a forced lazy value would be taken for something else without its indirection.
func mustStayForwarded(result value.Value) bool {
	if result.IsInt() {
		return false
	}
	tag := result.Tag()
	return tag == abi.ForwardTag || tag == abi.LazyTag || tag == abi.ForcingTag || tag == abi.DoubleTag
}

func (e *encoder) item(v value.Value) {
	if v.IsInt() {
		e.integer(v.Int())
		return
	}
	tag, words := v.Tag(), v.Size()
	if tag == abi.ForwardTag && !mustStayForwarded(v.Field(0)) {
		e.item(v.Field(0))
		return
	}
	if words == 0 {
		e.blockHeader(tag, 0)
		return
	}
	if !e.flags[noSharing] {
		if distance := e.seen.visit(v); distance > math.MaxUint8 && distance <= math.MaxUint16 {
			e.code(codeShared16, uint64(distance))
			return
		} else if distance != 0 {
			e.shortest(int(distance), codeShared8, codeShared32, codeShared64)
			return
		}
	}
	if tag >= abi.ContTag && tag != abi.LazyTag && tag != abi.ObjectTag && tag != abi.ForwardTag {
		e.leaf(v)
		return
	}
	e.blockHeader(tag, words)
	e.account(words, words)
	if e.pending.push(v, words); len(e.pending.outer) > maxDepth {
		e.d.RaiseConstant(machine.OutOfMemory)
	}
}

func isSmall(n int) bool { return uint(n) < codeSmallBlock-codeSmallInt }

func (e *encoder) integer(n int) {
	switch {
	case isSmall(n):
		e.out = append(e.out, codeSmallInt+byte(n))
	case n == int(int8(n)):
		e.out = append(e.out, codeInt8, byte(n))
	case n == int(int16(n)):
		e.out = binary.BigEndian.AppendUint16(append(e.out, codeInt16), uint16(n))
	case -1<<30 <= n && n < 1<<30:
		e.out = binary.BigEndian.AppendUint32(append(e.out, codeInt32), uint32(n))
	default:
		e.needs64("integer")
		e.code(codeInt64, uint64(n))
	}
}

func (e *encoder) blockHeader(tag uint8, words int) {
	switch {
	case tag < 16 && words < 8:
		e.out = append(e.out, codeSmallBlock+tag+byte(words)<<4)
	case words <= maxWords32:
		e.code(codeBlock32, abi.Header(words, tag)|staticColour)
	default:
		e.needs64("array")
		e.code(codeBlock64, abi.Header(words, tag)|staticColour)
	}
}

func (e *encoder) leaf(v value.Value) {
	switch words := v.Size(); v.Tag() {
	case abi.StringTag:
		text := v.Bytes()
		if len(text) < codeSmallInt-codeSmallString {
			e.out = append(e.out, codeSmallString+byte(len(text)))
		} else {
			e.shortest(len(text), codeString8, codeString32, codeString64)
		}
		e.raw(text)
		if e.account(len(text)/4+1, words); len(text)/4 >= maxWords32 {
			e.needs64("string")
		}
	case abi.DoubleTag:
		e.out = binary.LittleEndian.AppendUint64(append(e.out, codeFloatLittle), v.Word(0))
		e.account(2, 1)
	case abi.DoubleArrayTag:
		e.shortest(words, codeFloats8Little, codeFloats32Little, codeFloats64Little)
		e.raw(v.BytesAt(0, 8*words))
		if e.account(2*words, words); 2*words > maxWords32 {
			e.needs64("float array")
		}
	case abi.CustomTag:
		e.custom(v)
	case abi.AbstractTag:
		e.d.InvalidArgument("output_value: abstract value (Abstract)")
	case abi.ContTag:
		e.d.InvalidArgument("output_value: continuation value")
	default:
		if e.flags[closures] {
			e.d.Failwith("output_value: " + closuresUnsupported)
		}
		e.d.InvalidArgument("output_value: functional value")
	}
}

// customName starts a custom block whose contents take so many words on each kind of platform.
func (e *encoder) customName(code byte, name string, words32, words64 int) {
	e.out = append(append(append(e.out, code), name...), 0)
	e.account(1+words32, 1+words64)
}

func (e *encoder) custom(v value.Value) {
	switch n := v.Int64(); v.Custom() {
	case abi.CustomInt32:
		e.customName(codeCustomFixed, int32Name, 1, 1)
		e.put(uint64(n), 4)
	case abi.CustomInt64:
		e.customName(codeCustomFixed, int64Name, 2, 1)
		e.put(uint64(n), 8)
	case abi.CustomNativeint:
		e.customName(codeCustomFixed, nativeintName, 1, 1)
		halves := 2
		if n == int64(int32(n)) {
			halves = 1
		}
		e.put(uint64(halves), 1)
		e.put(uint64(n), 4*halves)
	case abi.CustomBigarray:
		e.bigarray(bigarray.Array(v))
	default:
		e.d.InvalidArgument("output_value: abstract value (Custom)")
	}
}

func (e *encoder) bigarray(array bigarray.Array) {
	dimensions, kind := array.Dimensions(), array.Flags().Kind()
	words := abi.BigarrayDims - 1 + len(dimensions)
	e.customName(codeCustomSized, bigarrayName, words, words)
	e.put(uint64(4*words), 4)
	e.put(uint64(8*words), 8)
	e.put(uint64(len(dimensions)), 4)
	e.put(uint64(array.Flags()), 4)
	for _, extent := range dimensions {
		if e.put(uint64(min(extent, math.MaxUint16)), 2); extent >= math.MaxUint16 {
			e.put(uint64(extent), 8)
		}
	}
	if (kind == bigarray.Int || kind == bigarray.Nativeint) && e.narrowed(array) {
		return
	}
	start := len(e.out)
	e.raw(array.Bytes())
	reverseEach(e.out[start:], kind.PartBytes())
}

// narrowed writes whether an array of words needs 64 bits. If it does not, it writes the elements too.
func (e *encoder) narrowed(array bigarray.Array) bool {
	limit := int64(1) << 31
	if array.Flags().Kind() == bigarray.Int {
		limit /= 2
	}
	start := len(e.out)
	e.put(0, 1)
	for _, n := range memory.Slice[int64](uintptr(value.Value(array).Word(abi.BigarrayData)), bigarray.Count(array.Dimensions())) {
		if n < -limit || n >= limit {
			e.out = append(e.out[:start], 1)
			return false
		}
		e.put(uint64(n), 4)
	}
	return true
}

// reachableWords counts the words of all the blocks that a value leads to, headers included.
func (e *encoder) reachableWords(root value.Value) (words int) {
	e.seen.reset()
	e.pending.reset()
	for field := &root; field != nil; field = e.pending.pop() {
		if field.IsInt() || !machine.IsValue(*field) {
			continue
		}
		block := field.Enclosing()
		if block.Size() == 0 || e.seen.visit(block) != 0 {
			continue
		}
		if words += 1 + block.Size(); block.Tag() < abi.AbstractTag && block.Tag() != abi.ContTag {
			e.pending.push(block, block.Size())
		}
	}
	return words
}
