package opt

import (
	"cmp"
	"fmt"
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/opt/passes"
	"caravan/compiler/opt/policy"
	"caravan/compiler/opt/simplify"
	"caravan/compiler/opt/summary"
)

type optimiser struct {
	*simplify.Unit
	options Options
	context *passes.Context
	doing   activity
}

// referenceInline is ocamlopt's default for -inline, which stands for the level's own threshold.
const referenceInline = 10

// Optimise rewrites unit into the form that the back end takes. It panics, naming the pass and the function, on a fault.
//
// There are two phases. The first simplifies, inlines and specialises, starting from the top-level items. The second
// gives functions cheaper signatures. Summaries hold the bodies from between the two, in which calls are still easy to
// recognise, and the wrappers from the second.
func Optimise(unit *ir.Unit, options Options) (result Result) {
	p := policy.New(options.Level, options.Disable)
	p.MaxDepth, p.Rounds = cmp.Or(options.MaxDepth, p.MaxDepth), cmp.Or(options.Rounds, p.Rounds)
	if options.Inline != 0 {
		p.Threshold = int(float64(p.Threshold) * options.Inline / referenceInline)
		p.MaxInlined = max(p.MaxInlined, 2*p.Threshold)
	}
	o := &optimiser{options: options}
	defer o.nameFault()
	o.checkpoint("lower", unit)
	var exports []summary.Entry
	if options.Level != O0 {
		o.Unit = simplify.NewUnit(unit, &p, options.Imports)
		o.Improve, o.RecordsAll = o.improve, options.Explain
		o.context = &passes.Context{Policy: &p, Data: o.Data, Define: o.Define, Captured: o.Captured}
		exports = o.optimise(unit)
		result.Used = o.Used
	}
	result.Warnings = o.warnings(unit)
	if options.Explain {
		result.Notes = o.notes(unit)
	}
	for _, f := range unit.Funcs {
		f.Tidy()
		passes.ConvertClosures(f, nil)
	}
	o.checkpoint("closures", unit)
	result.Summary = summary.Encode(exports)
	return result
}

func (o *optimiser) nameFault() {
	if fault := recover(); fault != nil {
		panic(fmt.Errorf("in the pass %s on %s: %v", o.doing.pass, o.doing.function, fault))
	}
}

func (o *optimiser) optimise(unit *ir.Unit) []summary.Entry {
	initialiser := o.simplifyItems(unit)
	roots := append(slices.Collect(initialiser.Symbols()), unit.Name)
	live := o.reach(roots, true)
	o.Settled = true
	if o.Does(policy.LiftCaptures) {
		o.forwardCaptures(live)
	}
	if o.Does(policy.DeadCaptures) {
		o.trimCaptures(live)
	}
	exporter := o.chooseExports()
	o.splitFunctions(live.functions, exporter.functions)
	exports := exporter.entries()

	roots = append(roots, exporter.references(exports)...)
	for _, fn := range o.reach(roots, false).functions {
		passes.GuardUnboxing(fn.Body, o.context)
		for _, p := range finalPasses {
			o.runPass(p, fn)
		}
	}
	live = o.reach(roots, false)
	unit.Funcs, unit.Data, unit.Globals, unit.ForeignGroups = []*ir.Func{initialiser}, live.data, live.globals, live.foreignGroups
	for _, fn := range live.functions {
		unit.Funcs = append(unit.Funcs, fn.Body)
	}
	return exports
}

// simplifyItems simplifies the unit's top-level items in order, and returns an initialiser that calls those with work left.
func (o *optimiser) simplifyItems(unit *ir.Unit) *ir.Func {
	initialiser := unit.Funcs[slices.IndexFunc(unit.Funcs, func(f *ir.Func) bool { return f.Name == unit.Init })]
	entry := initialiser.Blocks[0]
	entry.Instrs = slices.DeleteFunc(entry.Instrs, func(call ir.Instr) bool {
		item := o.Function(call.Sym)
		item.Item = true
		o.Realise(item)
		first := item.Body.Blocks[0]
		return len(first.Instrs) == 0 && first.Exit == ir.Return && !slices.Contains(entry.Args, call.Dst)
	})
	return initialiser
}
