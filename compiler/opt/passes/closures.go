package passes

import "caravan/compiler/ir"

// ConvertClosures fixes the layout of closures: each read of a captured value becomes a load from the environment.
func ConvertClosures(f *ir.Func, _ *Context) bool {
	for _, in := range f.Instrs() {
		if in.Op == ir.OpCapture {
			in.Op, in.Imm, in.Aux, in.Sym = ir.OpField, ir.CaptureField(int(in.Aux), in.Imm), 0, ""
		}
	}
	return false
}

// ReplaceCapture makes f use v, which is in scope throughout, for what a slot of its own closure holds.
func ReplaceCapture(f *ir.Func, slot int, v ir.Var) {
	replaced := make(substitution, len(f.Vars))
	for _, in := range f.Instrs() {
		if in.Op == ir.OpCapture && in.Args[0] == f.Env && in.Imm == int64(slot) {
			replaced[in.Dst], in.Op = v, ir.OpInvalid
		}
	}
	replaced.apply(f)
}
