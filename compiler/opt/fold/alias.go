package fold

import "caravan/compiler/ir"

// Access is a load or a store, as far as telling whether two of them can touch the same place.
type Access struct {
	Op    ir.Op
	Flags ir.Flags
	// Kind is that of the value, and Field the index of an OpField or OpSetField.
	Kind  ir.Kind
	Field int64
}

// AccessOf describes a load or store of f.
func AccessOf(f *ir.Func, in *ir.Instr) Access {
	value := in.Dst
	if in.Results == 0 {
		value = in.Args[len(in.Args)-1]
	}
	return Access{Op: in.Op, Flags: in.Flags, Kind: f.Kind(value), Field: in.Imm}
}

// MayOverwrite reports whether store can change what load reads. gaveBlock says that the load's result is a block.
// A record can be reached as an array, by Obj or as an object is, so a field and an element may be the same place.
func MayOverwrite(store, load Access, gaveBlock bool) bool {
	switch {
	case load.Op == ir.OpBlockTag:
		return true
	case store.Op == ir.OpStore:
		return load.Op == ir.OpLoad || load.Kind == ir.Float
	case load.Op == ir.OpLoad:
		return store.Kind == ir.Float
	case store.Op == ir.OpSetField && load.Op == ir.OpField && store.Field != load.Field, store.Kind.Erased() != load.Kind.Erased():
		return false
	}
	// A place that only ever holds immediates is not the one that gave a block.
	return store.Flags&ir.FlagNoBarrier == 0 || load.Kind == ir.Float || !gaveBlock
}
