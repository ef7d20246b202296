package emit

import (
	"encoding/binary"

	"caravan/compiler/ir"
)

// WordOf returns the first eight bytes of text as a little-endian word, with zeros beyond its end.
func WordOf(text string) int64 {
	var word [8]byte
	copy(word[:], text)
	return int64(binary.LittleEndian.Uint64(word[:]))
}

// WordAt returns the aligned word of a string as it is in memory, where the last byte of the last word counts the padding.
func WordAt(text string, offset int) int64 {
	padding := max(0, 7-(len(text)-offset))
	return WordOf(text[offset:]) | int64(padding)<<56
}

// LoadWord reads the word of an immutable string at an aligned offset.
func (f *Function) LoadWord(text ir.Var, offset int) ir.Var {
	return f.OpImm(ir.OpLoad, int64(ir.Int64), ir.Word, text, f.Int(int64(offset)))
}

// Literal returns the contents of v if it is a constant string.
func (f *Function) Literal(v ir.Var) (string, bool) {
	if info := f.Vars[v]; info.Form == ir.Address {
		if d := f.Unit.shared[info.Sym]; d != nil && d.Form == ir.StringData {
			return d.Bytes, true
		}
	}
	return "", false
}
