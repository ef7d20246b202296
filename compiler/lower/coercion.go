package lower

import (
	"fmt"

	"caravan/compiler/ir"
	"caravan/compiler/lower/prims"
	"caravan/compiler/lower/repr"
	"caravan/compiler/typed"
)

// coerceModule returns m as a module of the signature that c leads to. Known fields are rearranged with no code.
func (l *lowerer) coerceModule(c typed.Coercion, m module) module {
	switch c := c.(type) {
	case nil:
		return m
	case *typed.StructureCoercion:
		if m.fields == nil {
			return l.compute(func() ir.Var { return l.block(l.coerceStructure(c, m)) })
		}
		return l.coerceStructure(c, m)
	case *typed.AliasCoercion:
		return l.coerceModule(c.Coercion, l.moduleAt(c.Path, c.Env))
	case *typed.PrimitiveCoercion:
		return l.compute(func() ir.Var {
			return l.primitiveValue(c.Primitive, &typed.Node{Span: c.Span, Type: c.Type, Env: c.Env})
		})
	case *typed.OperationCoercion:
		operation, ok := prims.Specialise(c.Operation, repr.Type{Env: c.Env, Type: c.Type})
		if !ok {
			return m
		}
		return l.compute(func() ir.Var {
			l.f.Span = c.Span
			return l.operationValue(operation)
		})
	case *typed.FunctorCoercion:
		return l.compute(func() ir.Var { return l.wrapFunctor(c, m) })
	}
	panic(fmt.Sprintf("lower: unknown coercion %T", c))
}

func (l *lowerer) coerceStructure(c *typed.StructureCoercion, m module) module {
	source := func(index int) module { return m.fields[index] }
	if m.fields == nil {
		block := l.block(m)
		source = func(index int) module { return module{value: l.f.Ref(l.f.Field(block, index, ir.Value))} }
	}
	for _, bound := range c.Bound {
		if _, shadows := l.values[bound.Ident]; shadows {
			defer l.setModule(bound.Ident, l.boundTo(bound.Ident))
		}
		l.setModule(bound.Ident, source(bound.Source))
	}
	result := module{fields: make([]module, len(c.Fields))}
	for i, field := range c.Fields {
		switch field.Coercion.(type) {
		case *typed.PrimitiveCoercion, *typed.AliasCoercion:
			result.fields[i] = l.coerceModule(field.Coercion, module{})
		default:
			result.fields[i] = l.coerceModule(field.Coercion, source(field.Source))
		}
	}
	return result
}

// wrapFunctor returns a functor that coerces the arguments and the result of another. Curried ones stay in one piece.
func (l *lowerer) wrapFunctor(c *typed.FunctorCoercion, functor module) ir.Var {
	var arguments []typed.Coercion
	var result typed.Coercion
	for ; c != nil; c, _ = result.(*typed.FunctorCoercion) {
		arguments, result = append(arguments, c.Argument), c.Result
	}
	coerce := func(c typed.Coercion, v ir.Var) ir.Var { return l.block(l.coerceModule(c, module{value: l.f.Ref(v)})) }
	return l.closure("coercion", func() {
		l.f.Functor, l.f.Stub = true, true
		l.curry(nil, make([]ir.Kind, len(arguments)), func(args []ir.Var) {
			for i, argument := range arguments {
				args[i] = coerce(argument, args[i])
			}
			l.f.Return(coerce(result, l.f.Apply(l.block(functor), ir.Value, args...)))
		})
	})
}
