// Package marshal reads and writes values in the format of OCaml's Marshal.
package marshal

import "encoding/binary"

// An item starts with one of these codes. Lengths and integers are big-endian.
const (
	codeInt8           = 0x00
	codeInt16          = 0x01
	codeInt32          = 0x02
	codeInt64          = 0x03
	codeShared8        = 0x04
	codeShared16       = 0x05
	codeShared32       = 0x06
	codeFloats32Little = 0x07
	codeBlock32        = 0x08
	codeString8        = 0x09
	codeString32       = 0x0a
	codeFloatBig       = 0x0b
	codeFloatLittle    = 0x0c
	codeFloats8Big     = 0x0d
	codeFloats8Little  = 0x0e
	codeFloats32Big    = 0x0f
	codeCodePointer    = 0x10
	codeInfixPointer   = 0x11
	codeBlock64        = 0x13
	codeShared64       = 0x14
	codeString64       = 0x15
	codeFloats64Big    = 0x16
	codeFloats64Little = 0x17
	codeCustomSized    = 0x18
	codeCustomFixed    = 0x19

	codeSmallString = 0x20 // plus a length below 32
	codeSmallInt    = 0x40 // plus an integer below 64
	codeSmallBlock  = 0x80 // plus a tag below 16, and 16 times a size below 8
)

// operandBytes is the size of the number that follows each of the codes.
var operandBytes = [codeSmallString]uint8{
	codeInt8: 1, codeShared8: 1, codeString8: 1, codeFloats8Big: 1, codeFloats8Little: 1,
	codeInt16: 2, codeShared16: 2,
	codeInt32: 4, codeShared32: 4, codeString32: 4, codeBlock32: 4, codeFloats32Big: 4, codeFloats32Little: 4,
	codeInt64: 8, codeShared64: 8, codeString64: 8, codeBlock64: 8, codeFloats64Big: 8, codeFloats64Little: 8,
}

// The names of the custom blocks.
const (
	int32Name     = "_i"
	int64Name     = "_j"
	nativeintName = "_n"
	bigarrayName  = "_bigarr02"
)

const (
	magicSmall      = 0x8495a6be
	magicBig        = 0x8495a6bf
	magicCompressed = 0x8495a6bd

	smallHeaderBytes = 20
	bigHeaderBytes   = 32
	// leastHeaderBytes is Marshal.header_size: enough of any header to tell the length of the whole.
	leastHeaderBytes = 16
)

const closuresUnsupported = "Caravan does not support Marshal.Closures"

// header describes the data that follows it.
type header struct {
	length, objects  uint64
	words32, words64 uint64 // what the value takes in the heap, on each kind of platform
}

func (h *header) isBig() bool { return (h.length|h.words32|h.words64)>>32 != 0 }

func (h *header) append(out []byte) []byte {
	order := binary.BigEndian
	if h.isBig() {
		for _, word := range [...]uint64{magicBig << 32, h.length, h.objects, h.words64} {
			out = order.AppendUint64(out, word)
		}
		return out
	}
	out = order.AppendUint64(order.AppendUint64(out, magicSmall<<32|h.length), h.objects<<32|h.words32)
	return order.AppendUint32(out, uint32(h.words64))
}

// measure takes at least leastHeaderBytes. It returns the sizes of the header and of the data, or what is wrong.
func measure(start []byte) (headerBytes, dataBytes int, problem string) {
	switch order := binary.BigEndian; order.Uint32(start) {
	case magicSmall:
		return smallHeaderBytes, int(order.Uint32(start[4:])), ""
	case magicBig:
		if length := order.Uint64(start[8:]); length < 1<<56 {
			return bigHeaderBytes, int(length), ""
		}
	case magicCompressed:
		return 0, 0, "compressed object, cannot decompress"
	}
	return 0, 0, "bad object"
}

// isShared reports whether the data after a whole header may refer back to its objects.
func isShared(header []byte) bool {
	if len(header) == bigHeaderBytes {
		return binary.BigEndian.Uint64(header[16:]) != 0
	}
	return binary.BigEndian.Uint32(header[8:]) != 0
}

// reverseEach changes the byte order of numbers of the given size.
func reverseEach(data []byte, size int) {
	little, big := binary.LittleEndian, binary.BigEndian
	for ; size > 1 && len(data) >= size; data = data[size:] {
		switch size {
		case 2:
			big.PutUint16(data, little.Uint16(data))
		case 4:
			big.PutUint32(data, little.Uint32(data))
		default:
			big.PutUint64(data, little.Uint64(data))
		}
	}
}
