package marshal

import (
	"bytes"
	"encoding/binary"
	"math"

	"caravan/runtime/abi"
	"caravan/runtime/machine"
	"caravan/runtime/memory"
	"caravan/runtime/prims/bigarray"
	"caravan/runtime/value"
)

// largeInput is the size from which a value is built in the major heap, to which it would only be copied.
const largeInput = 128 << 10

// decoder trusts nothing that it reads. Every field and element that it allocates is paid for by a byte of input.
type decoder struct {
	d    *machine.Domain
	data []byte
	at   int
	// owed counts the fields that are allocated and unread, each of which needs a byte.
	owed         int
	old, shared  bool
	seen         []value.Value
	withIdentity []value.Value
	pending      worklist
	input        []byte // for a channel's bytes
}

// decode reads the data after a header.
func (r *decoder) decode(d *machine.Domain, header, data []byte) value.Value {
	r.d, r.data, r.at, r.owed = d, data, 0, 0
	r.old, r.shared = len(data) >= largeInput, isShared(header)
	r.seen, r.withIdentity = r.seen[:0], r.withIdentity[:0]
	r.pending.reset()
	root := r.item()
	for field := r.pending.pop(); field != nil; field = r.pending.pop() {
		r.owed--
		if r.at < len(data) && isSmall(int(data[r.at])-codeSmallInt) {
			*field = value.Int(int(data[r.at] - codeSmallInt))
			r.at++
			continue
		}
		v := r.item() // after an error, an integer
		if *field = v; r.old && v.IsYoung() {
			*field = value.Unit
			d.Set(value.Value(memory.Address(field)), 0, v)
		}
	}
	for _, object := range r.withIdentity {
		if identity := object.Field(1); identity.IsInt() && identity.Int() >= 0 { // not a predefined exception
			object.Init(1, machine.NewIdentity())
		}
	}
	r.data = nil
	return root
}

func (r *decoder) fail(problem string) value.Value {
	r.at = len(r.data)
	if !r.d.Raising() {
		r.d.Failwith("input_value: " + problem)
	}
	return value.Unit
}

func (r *decoder) malformed() value.Value { return r.fail("ill-formed message") }

func (r *decoder) holds(count, size uint64) bool {
	return count <= value.MaxWords && int(count*size) <= len(r.data)-r.at-r.owed
}

// has reports whether the input can hold count things of the given size, and fails if not.
func (r *decoder) has(count, size uint64) bool {
	if !r.holds(count, size) {
		r.malformed()
	}
	return !r.d.Raising()
}

func (r *decoder) take(count int) []byte {
	r.at += count
	return r.data[r.at-count : r.at]
}

// unsigned reads a number of up to eight bytes, or fails and returns 0.
func (r *decoder) unsigned(size int) (n uint64) {
	if rest := r.data[r.at:]; len(rest) >= 8 {
		r.at += size
		return binary.BigEndian.Uint64(rest) >> uint(64-8*size)
	}
	if r.has(uint64(size), 1) {
		for _, b := range r.take(size) {
			n = n<<8 | uint64(b)
		}
	}
	return n
}

func signExtend(n uint64, size int) int64 {
	spare := (64 - 8*size) & 63
	return int64(n) << spare >> spare
}

func (r *decoder) signed(size int) int64 { return signExtend(r.unsigned(size), size) }

func (r *decoder) note(block value.Value) value.Value {
	if r.shared {
		r.seen = append(reserve(r.seen, 1), block)
	}
	return block
}

func (r *decoder) alloc(words int, tag uint8) value.Value {
	if r.old {
		return r.note(r.d.AllocOld(words, tag))
	}
	return r.note(r.d.Alloc(words, tag))
}

func (r *decoder) item() value.Value {
	if r.at >= len(r.data) {
		return r.malformed()
	}
	code := r.data[r.at]
	r.at++
	switch {
	case code >= codeSmallBlock:
		return r.block(code&15, uint64(code>>4&7))
	case code >= codeSmallInt:
		return value.Int(int(code - codeSmallInt))
	case code >= codeSmallString:
		return r.text(uint64(code - codeSmallString))
	}
	size := int(operandBytes[code])
	switch operand := r.unsigned(size); code {
	case codeInt8, codeInt16, codeInt32, codeInt64:
		return value.Int(int(signExtend(operand, size)))
	case codeShared8, codeShared16, codeShared32, codeShared64:
		if operand-1 < uint64(len(r.seen)) {
			return r.seen[len(r.seen)-int(operand)]
		}
	case codeBlock32, codeBlock64:
		if tag, words := uint8(operand), operand>>abi.SizeShift; isPlausible(tag, words) {
			return r.block(tag, words)
		}
	case codeString8, codeString32, codeString64:
		return r.text(operand)
	case codeFloatLittle, codeFloatBig:
		return r.floats(abi.DoubleTag, 1, code == codeFloatBig)
	case codeFloats8Little, codeFloats32Little, codeFloats64Little:
		return r.floats(abi.DoubleArrayTag, operand, false)
	case codeFloats8Big, codeFloats32Big, codeFloats64Big:
		return r.floats(abi.DoubleArrayTag, operand, true)
	case codeCustomFixed, codeCustomSized:
		return r.custom(code == codeCustomSized)
	case codeCodePointer, codeInfixPointer:
		return r.fail(closuresUnsupported)
	}
	return r.malformed()
}

// isPlausible reports whether a block with this header, and any values in its fields, is safe to have in the heap.
func isPlausible(tag uint8, words uint64) bool {
	switch tag {
	case abi.ObjectTag:
		return words >= 2
	case abi.ForcingTag, abi.LazyTag, abi.ForwardTag:
		return words == 1
	case abi.AbstractTag, abi.DoubleArrayTag:
		return words == 0
	}
	return tag < abi.ForcingTag
}

func (r *decoder) block(tag uint8, words uint64) value.Value {
	if words == 0 {
		return machine.Atom(tag)
	}
	if !r.holds(words, 1) {
		return r.malformed()
	}
	block := r.alloc(int(words), tag)
	if tag == abi.ObjectTag {
		r.withIdentity = append(r.withIdentity, block)
	}
	r.owed += int(words)
	r.pending.push(block, int(words))
	return block
}

func (r *decoder) text(length uint64) value.Value {
	if !r.holds(length, 1) {
		return r.malformed()
	}
	block := r.alloc(int(length/8+1), abi.StringTag)
	block.SetLength(int(length))
	copy(block.BytesAt(0, int(length)), r.take(int(length)))
	return block
}

func (r *decoder) floats(tag uint8, count uint64, bigEndian bool) value.Value {
	if count == 0 || !r.has(count, 8) {
		return r.note(machine.Atom(0))
	}
	block := r.alloc(int(count), tag)
	contents := block.BytesAt(0, 8*int(count))
	if copy(contents, r.take(len(contents))); bigEndian {
		reverseEach(contents, 8)
	}
	return block
}

func (r *decoder) custom(sized bool) value.Value {
	length := bytes.IndexByte(r.data[r.at:], 0)
	if length < 0 {
		return r.malformed()
	}
	name := r.take(length + 1)[:length]
	if sized { // the sizes follow from the contents
		r.unsigned(4)
		r.unsigned(8)
	}
	switch string(name) {
	case int32Name:
		return r.boxed(abi.CustomInt32, r.signed(4))
	case int64Name:
		return r.boxed(abi.CustomInt64, r.signed(8))
	case nativeintName:
		if halves := r.unsigned(1); halves == 1 || halves == 2 {
			return r.boxed(abi.CustomNativeint, r.signed(4*int(halves)))
		}
		return r.fail("ill-formed native integer")
	case bigarrayName:
		return r.note(r.bigarray())
	}
	return r.fail("unknown custom block identifier")
}

func (r *decoder) boxed(kind abi.CustomKind, n int64) value.Value {
	block := r.alloc(2, abi.CustomTag)
	block.SetWord(0, uint64(kind))
	block.SetWord(1, uint64(n))
	return block
}

func (r *decoder) bigarray() value.Value {
	rank, flags := r.unsigned(4), bigarray.Flags(r.unsigned(4))
	if rank > bigarray.MaxRank {
		return r.fail("wrong number of bigarray dimensions")
	}
	if !flags.Valid() {
		return r.fail("bad bigarray kind")
	}
	dimensions := make([]int, rank, bigarray.MaxRank)
	for i := range dimensions {
		if dimensions[i] = int(r.unsigned(2)); dimensions[i] == math.MaxUint16 {
			dimensions[i] = int(r.unsigned(8))
		}
		if uint(dimensions[i]) >= 1<<62 {
			return r.malformed()
		}
	}
	kind := flags.Kind()
	size := kind.Bytes()
	if (kind == bigarray.Int || kind == bigarray.Nativeint) && r.unsigned(1) == 0 {
		size = 4
	}
	if !r.has(uint64(bigarray.Count(dimensions)), uint64(size)) {
		return value.Unit
	}
	array, ok := bigarray.New(r.d, flags, dimensions)
	if !ok {
		return r.malformed()
	}
	contents := array.Bytes()
	if size == kind.Bytes() {
		copy(contents, r.take(len(contents)))
		reverseEach(contents, kind.PartBytes())
		return value.Value(array)
	}
	for ; len(contents) > 0; contents = contents[8:] {
		binary.LittleEndian.PutUint64(contents, uint64(r.signed(size)))
	}
	return value.Value(array)
}
