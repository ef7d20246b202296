package lower

import (
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/lower/prims"
	"caravan/compiler/lower/repr"
	"caravan/compiler/typed"
	"caravan/compiler/types"
)

func (l *lowerer) applyExternal(c call, args []ir.Var) ir.Var {
	callee := c.external()
	l.mentionExternal(callee)
	l.f.Span = c.node.Span
	if len(args) == 0 {
		l.f.Span = callee.Span
	}
	isConstant := func(arg typed.Argument) bool {
		switch e := arg.Value.(type) {
		case *typed.ConstructExpr:
			return e.Constructor.Kind == types.ConstantTag
		case *typed.VariantExpr:
			return e.Arg == nil
		}
		return false
	}
	return l.expand(callee.Value.Primitive, repr.Of(&callee.Node), args, slices.ContainsFunc(c.args[:len(args)], isConstant))
}

func (l *lowerer) expand(external *types.Primitive, typ repr.Type, args []ir.Var, againstConstant bool) ir.Var {
	return prims.Expand(external, &prims.Call{
		Function: l.f, Args: args, Type: typ, Library: l, Unsafe: l.Unsafe, AgainstConstant: againstConstant,
		ScopeNames: l.scopeNames,
	})
}

// mentionExternal links the unit that declares a runtime primitive, whose initialiser may set it up.
func (l *lowerer) mentionExternal(e *typed.IdentExpr) {
	if e.Path.Kind == types.IdentPath || prims.IsInline(e.Value.Primitive) {
		return
	}
	if head := e.Env.NormalizePrefix(e.Path).Head(); head.Kind == types.GlobalIdent {
		l.unit.Mention(ir.Symbol(head.Name))
	}
}

// primitiveValue returns an external as an ordinary function, specialised to its type at use.
func (l *lowerer) primitiveValue(external *types.Primitive, use *typed.Node) ir.Var {
	typ := repr.Of(use)
	l.f.Span = use.Span
	if external.Arity == 0 {
		return l.expand(external, typ, nil, false)
	}
	return l.stub(external.Name, typ, external.Arity, func(args []ir.Var) ir.Var { return l.expand(external, typ, args, false) })
}

// stub returns a function of the given type that the optimiser is to inline.
func (l *lowerer) stub(name string, typ repr.Type, arity int, body func(args []ir.Var) ir.Var) ir.Var {
	kinds, result := parameterKinds(typ, arity)
	group := l.f.NewGroup()
	stub := group.Add(l.unit.Unique(l.f.Prefix, name), l.f.Scope, l.f.Span)
	stub.Stub = true
	l.define(stub, kinds, result, func(args []ir.Var) { l.deliver(body(args), returning) })
	return group.Close().Of(stub)
}
