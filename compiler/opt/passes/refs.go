package passes

import "caravan/compiler/ir"

// maxRefFields bounds the records that become variables, since each field can become a parameter of every join.
const maxRefFields = 16

type access struct {
	block *ir.Block
	instr *ir.Instr
}

// Refs turns the fields of mutable blocks that are only read and written into variables.
func Refs(f *ir.Func, context *Context) bool {
	var refs []access
	for b, in := range f.Instrs() {
		if in.Op == ir.OpAlloc && in.Flags&ir.FlagMutable != 0 && len(in.Args) <= maxRefFields {
			refs = append(refs, access{b, in})
		}
	}
	if len(refs) == 0 {
		return false
	}
	local := make([]*ir.Instr, len(f.Vars))
	for _, ref := range refs {
		local[ref.instr.Dst] = ref.instr
	}
	left := len(refs)
	for _, b := range f.Blocks {
		for in, v := range b.Operands() {
			if alloc := local[*v]; alloc != nil && (in == nil || v != &in.Args[0] || !isAccess(f, in, alloc)) {
				local[*v] = nil
				left--
			}
		}
	}
	if left > maxLongRefs {
		left -= leaveLongRefs(f, local)
	}
	if left == 0 {
		return false
	}

	m := newMerger(f)
	accesses := map[ir.Var][]access{}
	for b, in := range f.Instrs() {
		if (in.Op == ir.OpField || in.Op == ir.OpSetField) && local[in.Args[0]] != nil {
			accesses[in.Args[0]] = append(accesses[in.Args[0]], access{b, in})
		}
	}
	loaded := make(substitution, len(f.Vars))
	for _, ref := range refs {
		if local[ref.instr.Dst] == nil {
			continue
		}
		for field := range ref.instr.Args {
			promote(m, ref, int64(field), accesses[ref.instr.Dst], loaded)
		}
		ref.instr.Op = ir.OpInvalid
	}
	loaded.apply(f)
	Prune(f, context)
	return true
}

// A ref is long if it changes and lives across more than maxShortEdges edges. Each edge would carry each such ref, so a
// function with more than maxLongRefs, as a generated reader of a large record is, keeps them on the heap.
const maxShortEdges, maxLongRefs = 128, 32

// leaveLongRefs removes the long refs from local if there are too many, and returns how many it removed.
func leaveLongRefs(f *ir.Func, local []*ir.Instr) int {
	edgesBefore := make([]int, len(f.Blocks)+1)
	for _, b := range f.Blocks {
		edgesBefore[b.ID+1] = edgesBefore[b.ID] + len(b.Succs)
	}
	homes, changes, long := f.Homes(), map[ir.Var]bool{}, map[ir.Var]bool{}
	for b, in := range f.Instrs() {
		if in.Op != ir.OpField && in.Op != ir.OpSetField || local[in.Args[0]] == nil {
			continue
		}
		ref := in.Args[0]
		if changes[ref] = changes[ref] || in.Op == ir.OpSetField; changes[ref] && edgesBefore[b.ID]-edgesBefore[homes[ref]] > maxShortEdges {
			long[ref] = true
		}
	}
	if len(long) <= maxLongRefs {
		return 0
	}
	for ref := range long {
		local[ref] = nil
	}
	return len(long)
}

func isAccess(f *ir.Func, in, alloc *ir.Instr) bool {
	if in.Op != ir.OpField && in.Op != ir.OpSetField || uint64(in.Imm) >= uint64(len(alloc.Args)) {
		return false
	}
	value := in.Dst
	if in.Op == ir.OpSetField {
		value = in.Args[1]
	}
	return f.Kind(value).Erased() == f.Kind(alloc.Args[in.Imm]).Erased()
}

// promote replaces the accesses to one field, which are in program order.
func promote(m *merger, ref access, field int64, accesses []access, loaded substitution) {
	block, value := ref.block, ref.instr.Args[field]
	m.begin(m.f.Kind(value).Erased())
	m.assign(block, value)
	var exposed []access
	for _, a := range accesses {
		switch {
		case a.instr.Imm != field:
			continue
		case a.instr.Op == ir.OpSetField:
			block, value = a.block, a.instr.Args[1]
			m.assign(block, value)
		case a.block == block:
			loaded[a.instr.Dst] = value
		default:
			exposed = append(exposed, a)
		}
		a.instr.Op = ir.OpInvalid
	}
	for _, a := range exposed {
		loaded[a.instr.Dst] = m.entering(a.block)
	}
}
