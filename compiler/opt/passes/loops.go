package passes

import "caravan/compiler/ir"

// Loops turns a function's tail calls to itself into jumps.
func Loops(f *ir.Func, context *Context) bool {
	var header *ir.Block
	b := &ir.Builder{Func: f}
	var callers []*ir.Block
	for _, block := range f.Blocks {
		if call := block.TailCall(); call != nil && call.Op == ir.OpCall && call.Sym == f.Name && call.Flags&ir.FlagUnrolled == 0 {
			callers = append(callers, block)
		}
	}
	if len(callers) == 0 || f.NoPoll {
		return false
	}
	header = f.NewEntry()
	b.Block = f.Blocks[0]
	for _, p := range header.Params {
		if param := b.Param(f.Kind(p)); p == f.Env {
			f.Env = param
		}
	}
	b.Jump(header, f.Params()...)
	for _, block := range callers {
		call := *block.Last()
		*block.Last() = ir.Instr{Op: ir.OpPoll, Site: call.Site}
		b.Block = block
		b.Jump(header, call.Args...)
	}
	return Prune(f, context)
}
