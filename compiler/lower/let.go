package lower

import (
	"caravan/compiler/ir"
	"caravan/compiler/lower/emit"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/letrec"
)

// let lowers a group of bindings in the current function.
func (l *lowerer) let(recursive bool, bindings []*typed.Binding, at level) {
	l.noteFunctions(bindings)
	if recursive {
		l.letRec(bindings, at)
		return
	}
	for _, b := range bindings {
		id := boundName(b)
		if e, isFunction := b.Expr.(*typed.FunctionExpr); isFunction && id != nil {
			l.bindFunctions([]*definition{l.newDefinition(id, e, at)}, false, at)
			continue
		}
		l.inBinding(id, at, func() {
			switch b.Pattern.(type) {
			case *typed.TuplePattern:
				l.destructure(b.Pattern, l.parts(b.Expr), b.Total, b.Pattern.Base().Span, at)
			case *typed.AnyPattern:
				l.effect(b.Expr)
			default:
				l.destructure(b.Pattern, []ir.Var{l.value(b.Expr)}, b.Total, b.Pattern.Base().Span, at)
			}
		})
	}
}

// boundName returns the identifier of a binding whose pattern is just that, or nil.
func boundName(b *typed.Binding) *types.Ident {
	switch p := b.Pattern.(type) {
	case *typed.VarPattern:
		return p.Ident
	case *typed.AliasPattern:
		if _, ignored := p.Pattern.(*typed.AnyPattern); ignored {
			return p.Ident
		}
	}
	return nil
}

func (l *lowerer) newDefinition(id *types.Ident, e *typed.FunctionExpr, at level) *definition {
	parent := l.owner.symbol
	if at == inExpression {
		parent = l.f.Prefix
	}
	return &definition{lambda: mergeLambda(e), ident: id, symbol: l.unit.Unique(parent, id.Name)}
}

// inBinding runs body, naming what it makes after id if that is a component of a structure.
func (l *lowerer) inBinding(id *types.Ident, at level, body func()) {
	switch {
	case at == inExpression:
		body()
	case id == nil:
		l.under(l.unit.Unique(l.owner.symbol, "_"), body)
	default:
		l.named(id.Name, func() { l.under(l.unit.Unique(l.owner.symbol, id.Name), body) })
	}
}

// under runs body with symbol as the source of names and sites.
func (l *lowerer) under(symbol ir.Symbol, body func()) {
	f := l.f
	prefix, scope := f.Prefix, f.Scope
	f.Prefix, f.Scope = symbol, l.unit.Scope(symbol)
	body()
	f.Prefix, f.Scope = prefix, scope
}

// letRec lowers recursive bindings. The check in package letrec has made sure that it is safe to go in this order:
// reserve a block for each value of known size, evaluate the others, make the functions, and fill the blocks.
func (l *lowerer) letRec(bindings []*typed.Binding, at level) {
	var functions []*definition
	var values []*recursiveValue
	for _, b := range bindings {
		id := boundName(b)
		if e, isFunction := b.Expr.(*typed.FunctionExpr); isFunction {
			functions = append(functions, l.newDefinition(id, e, at))
		} else {
			values = append(values, &recursiveValue{ident: id, expr: b.Expr, shape: letrec.ShapeOf(b.Expr)})
		}
	}
	if len(values) > 0 {
		// A value that is evaluated early can mention the others only where they are never read.
		for _, b := range bindings {
			l.values[boundName(b)] = l.f.Ref(l.f.Int(0))
		}
	}
	for _, v := range values {
		l.inBinding(v.ident, at, func() { l.reserve(v, at) })
	}
	for _, v := range values {
		if v.complete == nil {
			l.inBinding(v.ident, at, func() { l.bind(v.ident, l.value(v.expr), at) })
		}
	}
	if len(functions) > 0 {
		l.bindFunctions(functions, true, at)
	}
	for _, v := range values {
		if v.complete != nil {
			l.inBinding(v.ident, at, func() { v.complete(l.value(v.expr)) })
		}
	}
}

type recursiveValue struct {
	ident *types.Ident
	expr  typed.Expr
	shape letrec.Shape
	// complete makes the reserved value stand for the real one. It is nil if nothing is reserved.
	complete func(ir.Var)
}

// reserve binds v ahead of its evaluation, if its shape allows.
func (l *lowerer) reserve(v *recursiveValue, at level) {
	f := l.f
	f.Span = v.expr.Base().Span
	var reserved ir.Var
	switch v.shape.Form {
	case letrec.Constant:
		reserved, v.complete = f.Int(0), func(ir.Var) {}
		if v.shape.Value != nil {
			reserved = l.value(v.shape.Value)
		}
	case letrec.Block, letrec.FloatBlock:
		size := f.Int(int64(v.shape.Size))
		if v.shape.Form == letrec.FloatBlock {
			reserved = f.External("caml_alloc_dummy_float", 0, ir.Value, size)
		} else {
			reserved = f.External("caml_obj_block", 0, ir.Value, f.Int(0), size)
		}
		v.complete = func(real ir.Var) { f.External("caml_update_dummy", 0, ir.Int, reserved, real) }
	case letrec.Function:
		cell := f.Blank(1)
		reserved = l.forwarder(f.Ref(cell), v.shape.Value)
		v.complete = func(real ir.Var) { f.SetField(cell, 0, real, ir.Value) }
	default:
		return
	}
	l.bind(v.ident, reserved, at)
}

// forwarder returns a function that calls the one in cell. If that is known to be like, it takes as many arguments.
func (l *lowerer) forwarder(cell emit.Ref, like typed.Expr) ir.Var {
	arity := 1
	if e, ok := like.(*typed.FunctionExpr); ok {
		arity = mergeLambda(e).arity()
	}
	return l.closure("forward", func() {
		l.curry(nil, make([]ir.Kind, arity), func(args []ir.Var) {
			l.f.Return(l.f.Apply(l.f.MutableField(l.f.Use(cell), 0, ir.Value), ir.Value, args...))
		})
	})
}
