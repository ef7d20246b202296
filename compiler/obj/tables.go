package obj

import (
	"math"

	"caravan/compiler/wire"
)

// Tables say what is in an atom's bytes. An atom keeps them packed, because the linker needs them only if it is reachable.
type Tables struct {
	// Relocs are in ascending order in data.
	Relocs []Reloc
	// Lines give the source position of each return address, in ascending order.
	Lines []Line
	// Stack lists the changes of a function's frame size, in ascending order.
	Stack []StackChange
}

// Pack returns the tables in the form of Atom.Packed.
func (t *Tables) Pack(w *wire.Writer) []byte {
	w.Uint(len(t.Relocs))
	for _, reloc := range t.Relocs {
		w.Uint(int(reloc.Kind))
		w.Uint(int(reloc.Offset))
		w.Uint(int(reloc.Target))
	}
	w.Uint(len(t.Lines))
	offset := int32(0)
	for _, line := range t.Lines {
		w.Uint(int(line.Offset - offset))
		w.Uint(int(line.Frame))
		offset = line.Offset
	}
	w.Uint(len(t.Stack))
	offset = 0
	for _, change := range t.Stack {
		w.Uint(int(change.Offset - offset))
		w.Uint(int(change.Size))
		offset = change.Offset
	}
	return w.Take()
}

// Unpacker unpacks many atoms' tables with few allocations. Its zero value is ready to use.
type Unpacker struct{ pool Tables }

// carve reads a length and returns that many items from pool, which it refills as needed.
func carve[T any](r *wire.Reader, pool *[]T) []T {
	const refill = 1024
	n := r.Count()
	if n == 0 {
		return nil
	}
	if n > len(*pool) {
		*pool = make([]T, max(n, refill))
	}
	items := (*pool)[:n:n]
	*pool = (*pool)[n:]
	return items
}

// Unpack returns the tables of one of f's atoms, having checked that every index and offset in them is in range.
func (u *Unpacker) Unpack(f *File, atom *Atom) (Tables, error) {
	r, size := wire.Part(atom.Packed), len(atom.Bytes)
	t := Tables{Relocs: carve(&r, &u.pool.Relocs)}
	for i := range t.Relocs {
		kind := RelocKind(r.Index(int(relocKinds)))
		t.Relocs[i] = Reloc{Kind: kind, Offset: int32(r.Index(size - kind.Size() + 1)), Target: SymbolID(r.Index(len(f.Symbols)))}
	}
	t.Lines = carve(&r, &u.pool.Lines)
	offset := 0
	for i := range t.Lines {
		offset += r.Index(int(atom.CodeSize) - offset + 1)
		t.Lines[i] = Line{Offset: int32(offset), Frame: FrameID(r.Index(len(f.Frames) + 1))}
	}
	t.Stack = carve(&r, &u.pool.Stack)
	offset = 0
	for i := range t.Stack {
		offset += r.Index(size - offset + 1)
		t.Stack[i] = StackChange{Offset: int32(offset), Size: int32(r.Index(math.MaxInt32))}
	}
	if err := r.Err(); err != nil {
		return Tables{}, err
	}
	return t, nil
}
