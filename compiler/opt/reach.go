package opt

import (
	"fmt"
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/opt/simplify"
	"caravan/compiler/opt/summary"
)

// reached is the part of a unit that some symbols lead to, in a fixed order.
type reached struct {
	functions     []*simplify.Function
	data          []*ir.Data
	globals       []*ir.Global
	foreignGroups map[ir.Symbol][]ir.Symbol
}

// reach finds what roots refer to. If realise is set it simplifies the functions that have not been yet, and also follows
// what is known of values, since later passes and other units may turn that into code.
func (o *optimiser) reach(roots []ir.Symbol, realise bool) (r reached) {
	r.foreignGroups = map[ir.Symbol][]ir.Symbol{}
	seen := map[ir.Symbol]bool{"": true}
	var queue []ir.Symbol
	visit := func(names ...ir.Symbol) {
		for _, name := range names {
			if !seen[name] {
				seen[name], queue = true, append(queue, name)
			}
		}
	}
	visitFacts := func(facts ...summary.Fact) {
		for _, fact := range facts {
			if realise {
				visit(fact.Symbols()...)
			}
		}
	}
	visit(roots...)
	for next := 0; next < len(queue); next++ {
		switch def := o.Local(queue[next]); {
		case def == nil:
		case def.Data != nil:
			r.data = append(r.data, def.Data)
			visit(def.Data.Code...)
			for _, field := range def.Data.Fields {
				visit(field.Sym)
			}
		case def.Global != nil:
			global := &ir.Global{Name: queue[next], Value: def.Global.VarInfo}
			r.globals = append(r.globals, global)
			visit(global.Value.Sym)
			visitFacts(def.Global.Fact)
		case def.Function != nil:
			fn := def.Function
			if realise {
				o.Realise(fn)
			} else if !fn.IsRealised() {
				panic(fmt.Errorf("%s is used but was never simplified", fn.Name))
			}
			r.functions = append(r.functions, fn)
			visitFacts(fn.Captured...)
			visitFacts(fn.Result, fn.Applies)
			if realise {
				visit(fn.Group...)
			}
			for name := range fn.Body.Symbols() {
				visit(name)
			}
			for _, in := range fn.Body.Instrs() {
				if in.Op == ir.OpClosure && in.Results > 1 {
					group := o.Function(in.Sym).Group
					if visit(group...); o.Local(in.Sym) == nil {
						r.foreignGroups[in.Sym] = slices.Clone(group)
					}
				}
			}
		}
	}
	return r
}
