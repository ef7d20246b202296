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
