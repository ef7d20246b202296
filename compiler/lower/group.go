package lower

import (
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/lower/emit"
	"caravan/compiler/typed"
	"caravan/compiler/types"
)

// definition is one source function of a group.
type definition struct {
	lambda
	// ident is nil for an anonymous function.
	ident  *types.Ident
	symbol ir.Symbol
	// entry is what the function's name stands for. It may be a wrapper that works out defaults for a worker, and
	// it may have a filler for calls under constructors.
	entry, worker, filler *emit.Function
}

func (l *lowerer) anonymousFunction(e *typed.FunctionExpr) ir.Var {
	def := &definition{lambda: mergeLambda(e), symbol: l.unit.Unique(l.f.Prefix, "fun")}
	group := l.f.NewGroup()
	l.declare(group, def, false)
	l.named(anonymous, func() { l.defineMembers(def) })
	return group.Close().Of(def.entry)
}

// maxGroup bounds the source functions that share a closure, each of which may take two places in it.
const maxGroup = 120

// export is a function of a group that other code refers to.
type export struct {
	member *emit.Function
	group  int
	global *ir.Global
	bind   func(emit.Ref)
}

// bindFunctions binds names to functions, which share a closure unless there are very many.
func (l *lowerer) bindFunctions(defs []*definition, recursive bool, at level) {
	var groups []*emit.Group
	exports := make([]export, 0, len(defs))
	add := func(member *emit.Function, bind func(emit.Ref)) {
		e := export{member: member, group: len(groups) - 1, bind: bind}
		if at == atTopLevel {
			e.global = l.unit.GlobalFor(member.Name)
		}
		bind(member.Self().Through(e.global))
		exports = append(exports, e)
	}
	for i, def := range defs {
		if i%maxGroup == 0 {
			groups = append(groups, l.f.NewGroup())
		}
		l.declare(groups[len(groups)-1], def, recursive)
		add(def.entry, func(ref emit.Ref) { l.values[def.ident] = ref })
		if def.filler != nil {
			add(def.filler, func(ref emit.Ref) { l.fillers[def.ident] = filler{ref, def.arity()} })
		}
	}
	table := ir.NoVar
	if len(groups) > 1 && at != atTopLevel {
		table = l.linkGroups(defs, exports)
	}
	for _, def := range defs {
		l.named(def.ident.Name, func() { l.defineMembers(def) })
	}
	closures := make([]emit.Closures, len(groups))
	for i, group := range groups {
		closures[i] = group.Close()
	}
	for i, e := range exports {
		v := closures[e.group].Of(e.member)
		if table != ir.NoVar {
			l.f.SetField(table, i, v, ir.Value)
		}
		if e.global != nil {
			e.bind(l.f.SetGlobal(e.global, v))
		} else {
			e.bind(l.f.Ref(v))
		}
	}
}

// linkGroups returns the block through which functions reach those of other closures. It is to hold exports.
func (l *lowerer) linkGroups(defs []*definition, exports []export) ir.Var {
	table := l.f.Blank(len(exports))
	shared, places := l.f.Ref(table), make(map[emit.Ref]int, len(exports))
	for i, e := range exports {
		places[e.member.Self()] = i
	}
	for _, def := range defs {
		for _, f := range []*emit.Function{def.entry, def.worker, def.filler} {
			if f == nil {
				continue
			}
			f.Reach = func(r emit.Ref) ir.Var {
				if place, ok := places[r]; ok {
					return f.MutableField(f.Use(shared), place, ir.Value)
				}
				return ir.NoVar
			}
		}
	}
	return table
}

// declare adds the functions that make up def to group.
func (l *lowerer) declare(group *emit.Group, def *definition, recursive bool) {
	add := func(suffix ir.Symbol) *emit.Function {
		f := group.Add(def.symbol+suffix, l.unit.Scope(def.symbol), def.Span)
		f.Prefix = def.symbol
		setAttributes(f, def.Attributes)
		return f
	}
	def.entry = add("")
	switch {
	case def.Attributes.TailModCons && def.ident != nil && def.arity()+fillerParams <= ir.MaxArity:
		def.filler = add(":fill")
	case def.splitsDefaults(recursive):
		def.worker = add(":worker")
		def.entry.Stub, def.entry.Inline, def.entry.Specialise, def.entry.NoPoll = true, ir.Default, ir.Default, false
	}
}

func setAttributes(f *emit.Function, attributes typed.FunctionAttributes) {
	hints := [...]ir.Hint{typed.Always: ir.Always, typed.Never: ir.Never, typed.Hint: ir.Always}
	f.Inline, f.Specialise, f.NoPoll = hints[attributes.Inline], hints[attributes.Specialise], attributes.PollError
}

func (l *lowerer) defineMembers(def *definition) {
	kinds, result := def.kinds()
	if def.worker == nil {
		d := destination{form: toCaller, modCons: def.filler != nil}
		l.define(def.entry, kinds, result, func(args []ir.Var) { l.functionBody(def.lambda, args, false, d) })
		if def.filler != nil {
			l.defineFiller(def, kinds)
		}
		return
	}
	l.define(def.entry, kinds, result, func(args []ir.Var) {
		for i, param := range def.params {
			if param.Default != nil {
				args[i] = l.orDefault(args[i], param)
				kinds[i] = l.f.Kind(args[i])
			}
			if variable, ok := param.Pattern.(*typed.VarPattern); ok {
				l.bind(variable.Ident, args[i], inExpression)
			}
		}
		l.f.Span = def.Span
		l.f.Return(l.f.Apply(l.f.Use(def.worker.Self()), result, args...))
	})
	l.define(def.worker, kinds, result, func(args []ir.Var) { l.functionBody(def.lambda, args, true, returning) })
}

// splitsDefaults reports whether the defaults can go in a wrapper that is worth inlining everywhere.
func (fn lambda) splitsDefaults(recursive bool) bool {
	splits, plain := false, true
	for _, param := range fn.params {
		if param.Default != nil {
			if budget := 6; !plain || !isSmall(param.Default, !recursive, &budget) {
				return false
			}
			splits = true
		}
		switch param.Pattern.(type) {
		case *typed.VarPattern, *typed.AnyPattern:
		default:
			plain = false
		}
	}
	return splits && fn.arity() <= ir.MaxArity
}

// isSmall reports whether e is made of a few names, constants, constructors and, if calls is set, applications.
func isSmall(e typed.Expr, calls bool, budget *int) bool {
	if *budget--; *budget < 0 {
		return false
	}
	isLarge := func(e typed.Expr) bool { return e == nil || !isSmall(e, calls, budget) }
	switch e := e.(type) {
	case *typed.IdentExpr, *typed.ConstantExpr:
		return true
	case *typed.VariantExpr:
		return e.Arg == nil || !isLarge(e.Arg)
	case *typed.FieldExpr:
		return !isLarge(e.Record)
	case *typed.ConstructExpr:
		return !slices.ContainsFunc(e.Args, isLarge)
	case *typed.TupleExpr:
		return !slices.ContainsFunc(e.Elems, isLarge)
	case *typed.ApplyExpr:
		return calls && !isLarge(e.Func) && !slices.ContainsFunc(e.Args, func(arg typed.Argument) bool { return isLarge(arg.Value) })
	}
	return false
}
