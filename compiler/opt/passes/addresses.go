package passes

import "caravan/compiler/ir"

// ShareAddresses reads the address of a bigarray's data once for the accesses between which the collector cannot run.
// Allocations must be in their last places by then.
func ShareAddresses(f *ir.Func, _ *Context) bool {
	type read struct {
		address ir.Var
		block   int32
	}
	var g *ir.Graph
	var latest map[ir.Var]read // by bigarray
	var replaced substitution
	for _, b := range f.Blocks {
		// Without a loop between them, every way from one block to another passes only the blocks in between.
		if g != nil && g.IsHeader(b.ID) {
			latest = nil
		}
		for i := range b.Instrs {
			in := &b.Instrs[i]
			if mayCollect(in.Op) {
				latest = nil
			}
			if !in.ReadsAddress(f.Kind(in.Dst)) {
				continue
			}
			if g == nil {
				g, replaced = ir.NewGraph(f), make(substitution, len(f.Vars))
			}
			if latest == nil {
				latest = map[ir.Var]read{}
			}
			if earlier, ok := latest[in.Args[0]]; ok && g.Dominates(earlier.block, b.ID) {
				replaced[in.Dst], in.Op = earlier.address, ir.OpInvalid
			} else {
				latest[in.Args[0]] = read{in.Dst, b.ID}
			}
		}
	}
	if g != nil {
		replaced.apply(f)
	}
	return false
}
