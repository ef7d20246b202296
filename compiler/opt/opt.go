package opt

import (
	"fmt"
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/opt/summary"
)

// Transformations lists the names that Options.Disable takes.
func Transformations() []string { return nil }

// Optimise rewrites unit into the form that the back end takes. It panics, naming the pass and the function, on a fault.
func Optimise(unit *ir.Unit, options Options) Result {
	if slices.Contains(options.Dump, "lower") {
		_, _ = fmt.Fprint(options.DumpTo, unit)
	}
	if options.Verify {
		if err := ir.Verify(unit); err != nil {
			panic(fmt.Errorf("after lowering: %w", err))
		}
	}
	for _, f := range unit.Funcs {
		f.Tidy()
		for _, b := range f.Blocks {
			for i := range b.Instrs {
				if in := &b.Instrs[i]; in.Op == ir.OpCapture {
					in.Op, in.Imm, in.Aux = ir.OpField, ir.CaptureField(int(in.Aux), in.Imm), 0
				}
			}
		}
	}
	return Result{Summary: summary.Encode(nil)}
}
