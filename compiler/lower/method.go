package lower

import (
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/lower/emit"
	"caravan/compiler/lower/prims"
	"caravan/compiler/lower/repr"
	"caravan/compiler/typed"
	"caravan/compiler/types"
)

// methods makes closures for the methods among fields, in o's home, and gives each to add. They are made as the
// functions of one let rec are, so that a call on self can know the code that it is likely to run.
func (l *lowerer) methods(o *objectLayout, fields []typed.ClassField, add func(name string, closure ir.Var)) {
	var all []*typed.MethodField
	for _, field := range fields {
		if method, ok := field.(*typed.MethodField); ok {
			all = append(all, method)
		}
	}
	for methods := range slices.Chunk(all, maxGroup) {
		group := o.home.NewGroup()
		for _, method := range methods {
			o.siblings[method.Name] = l.declareMethod(o, group, method.Name, method.Body)
		}
		for _, method := range methods {
			l.defineMethod(o, o.siblings[method.Name], method.Name, method.Body)
		}
		closures := group.Close()
		for _, method := range methods {
			add(method.Name, closures.Of(o.siblings[method.Name]))
		}
		clear(o.siblings)
	}
}

// initializer makes, in o's home, a function of self.
func (l *lowerer) initializer(o *objectLayout, body typed.Expr) ir.Var {
	group := o.home.NewGroup()
	f := l.declareMethod(o, group, "initializer", body)
	l.defineMethod(o, f, "initializer", body)
	return group.Close().Of(f)
}

func (l *lowerer) declareMethod(o *objectLayout, group *emit.Group, name string, body typed.Expr) *emit.Function {
	symbol := l.unit.Unique(o.home.Prefix, name)
	f := group.Add(symbol, l.unit.Scope(symbol), body.Base().Span)
	f.Reach = func(r emit.Ref) ir.Var {
		if o.table != nil && !o.table.isPerObject(r) {
			return ir.NoVar
		}
		if _, ok := o.hiddenSlots[r]; !ok {
			o.hiddenSlots[r] = l.addVariable(o, objectVariable{hidden: r})
		}
		return f.Slot(f.Params()[0], f.Use(o.hiddenSlots[r]), 0, r.Kind())
	}
	return f
}

// defineMethod makes f take self and then the parameters of body.
func (l *lowerer) defineMethod(o *objectLayout, f *emit.Function, name string, body typed.Expr) {
	kinds, result := []ir.Kind{ir.Value}, kindOf(body)
	lowerBody := func([]ir.Var) { l.into(body, returning) }
	if e, ok := body.(*typed.FunctionExpr); ok {
		fn := mergeLambda(e)
		kinds, result = fn.kinds()
		kinds = slices.Insert(kinds, 0, ir.Value)
		lowerBody = func(args []ir.Var) { l.functionBody(fn, args, false, returning) }
	}
	l.define(f, kinds, result, func(args []ir.Var) {
		l.bind(o.body.Scope.Self, args[0], inExpression)
		l.named(prims.MethodMark+name, func() { lowerBody(args[1:]) })
	})
}

// send calls a method with the arguments of c. The object is evaluated before them.
func (l *lowerer) send(e *typed.SendExpr, c call) ir.Var {
	f, result := l.f, repr.Of(c.node).Kind()
	var object ir.Var
	if e.Class != nil {
		object = l.variable(e.Class.Self)
	} else {
		object = l.value(e.Object)
	}
	args := slices.Insert(l.arguments(c.args), 0, object)
	apply := func(method ir.Var) ir.Var {
		f.Span = c.node.Span
		return f.Apply(method, result, args...)
	}
	if e.Class == nil {
		return apply(prims.PublicMethod(f, object, types.HashTag(e.Method), repr.Of(e.Object.Base()).MethodRank(e.Method)))
	}
	o := l.objects[e.Class]
	if e.Ancestor != nil {
		return apply(f.Use(o.ancestors[e.Ancestor][e.Method]))
	}
	sibling := o.siblings[e.Method]
	if sibling != nil && o.table == nil {
		return apply(f.Use(sibling.Self()))
	}
	method := prims.MethodAt(f, object, f.Use(l.label(o, e.Method)))
	if sibling == nil {
		return apply(method)
	}
	// An heir may have replaced the method.
	own := f.Use(sibling.Self())
	return f.ChooseCall(f.Compare(ir.Eq, method, own), result, func() ir.Var { return apply(own) }, func() ir.Var { return apply(method) })
}
