package exprs

import (
	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/printer"
	"caravan/compiler/typing/unify"
)

func (c *Checker) tupleExpr(e *env.Env, x *ast.TupleExpr, want expectation) typed.Expr {
	tuple := want.typ.Repr()
	if tuple.Kind != types.Tuple || len(tuple.Args) != len(x.Elems) {
		tuple = c.ctx.Generic().NewTuple(c.ctx.Generic().NewVars(len(x.Elems))...)
		if d := c.mismatch(e, x.Span, "This tuple", tuple, want.with(c.ctx.GenericInstance(want.typ))); d != nil {
			diag.Fail(d.WithHint(c.tupleHint(x, want.call)))
		}
	}
	elems, elemTypes := make([]typed.Expr, len(x.Elems)), make([]*types.Type, len(x.Elems))
	for i, elem := range x.Elems {
		elems[i] = c.Expect(e, elem, tuple.Args[i])
		elemTypes[i] = typeOf(elems[i])
	}
	return &typed.TupleExpr{Node: node(e, x.Span, c.ctx.NewTuple(elemTypes...)), Elems: elems}
}

// expectedContents requires the expected type to be container applied to some type, and returns that.
func (c *Checker) expectedContents(e *env.Env, span source.Span, container *types.Path, want expectation) *types.Type {
	element := c.ctx.Generic().NewVar()
	c.require(e, span, c.ctx.Generic().NewConstr(container, element), want.with(c.ctx.GenericInstance(want.typ)))
	return element
}

func (c *Checker) array(e *env.Env, x *ast.ArrayExpr, want expectation) typed.Expr {
	element := c.expectedContents(e, x.Span, types.ArrayPath, want)
	elems := make([]typed.Expr, len(x.Elems))
	for i, elem := range x.Elems {
		elems[i] = c.Expect(e, elem, element)
	}
	return &typed.ArrayExpr{Node: node(e, x.Span, c.ctx.Instance(want.typ)), Elems: elems}
}

func (c *Checker) lazy(e *env.Env, x *ast.LazyExpr, want expectation) typed.Expr {
	body := c.Expect(e, x.Body, c.expectedContents(e, x.Span, types.LazyPath, want))
	return &typed.LazyExpr{Node: node(e, x.Span, c.ctx.Instance(want.typ)), Body: body}
}

func (c *Checker) constructExpr(e *env.Env, x *ast.ConstructExpr, want expectation) typed.Expr {
	result, written, argTypes := c.constructorHead(e, x, want)
	inline := inlineRejected
	if result.Constructor.Inline != nil {
		requireInlineForm(x.Span, written[0])
		inline = inlineRequired
	}
	for i, arg := range written {
		result.Args[i] = c.argument(e, arg, expectation{typ: argTypes[i], inline: inline})
	}
	return result
}

// constructorHead checks all of x but its arguments, which it returns with their types.
func (c *Checker) constructorHead(e *env.Env, x *ast.ConstructExpr, want expectation) (*typed.ConstructExpr, []ast.Expr, []*types.Type) {
	ch := choice{checker: c, scope: e, e: e, construct: "expression", use: types.Constructed, want: want}
	constructor := ch.constructor(x.Span, x.Name)
	var written []ast.Expr
	if tuple, ok := x.Arg.(*ast.TupleExpr); ok && (constructor.Arity() > 1 || x.Attrs.Has("explicit_arity")) {
		written = tuple.Elems
	} else if x.Arg != nil {
		written = []ast.Expr{x.Arg}
	}
	requireArity(x.Span, x.Name, constructor, len(written))

	separate := e.HasEquations()
	c.enterIf(separate)
	c.enterIf(separate)
	args, t, _ := c.ctx.InstanceConstructor(constructor)
	c.leaveIf(separate, t)
	result := &typed.ConstructExpr{Node: node(e, x.Span, c.ctx.Instance(t)), Constructor: constructor, Args: make([]typed.Expr, len(args))}
	c.conform(e, result, want)
	if separate {
		c.leaveStructure(append(args, t)...)
		result.Type = c.ctx.Instance(t)
	}
	if constructor.Private && constructor.Kind == types.ExtensionTag {
		diag.Failf(x.Span, "The constructor %s of type %s is private: it can be matched, but not applied", constructor.Name, printer.Type(e, t))
	} else if constructor.Private {
		failPrivate(e, x.Span, t)
	}
	return result, written, args
}

func failPrivate(e *env.Env, span source.Span, t *types.Type) {
	diag.Failf(span, "%s is a private type: its values can be read here, but not built", printer.Type(e, t))
}

// requireInlineForm checks that x can be the argument of a constructor with an inline record.
func requireInlineForm(span source.Span, x ast.Expr) {
	if record, ok := x.(*ast.RecordExpr); ok {
		x = record.With
	}
	if _, ok := x.(*ast.IdentExpr); !ok && x != nil {
		diag.Failf(span, "This constructor has an inline record: write its fields here, or pass a name that a pattern bound.")
	}
}

func (c *Checker) variantExpr(e *env.Env, x *ast.VariantExpr, want expectation) typed.Expr {
	result := &typed.VariantExpr{Tag: x.Tag}
	var argType *types.Type
	if x.Arg != nil {
		t := c.ctx.Instance(want.typ)
		if scheme, instance := tagArgument(e, forPeeking(e, want.typ), x.Tag), tagArgument(e, t, x.Tag); scheme != nil && instance != nil {
			result.Node, result.Arg = node(e, x.Span, t), c.argumentAt(e, x.Arg, expectation{typ: scheme}, instance)
			return result
		}
		result.Arg = c.Infer(e, x.Arg)
		argType = typeOf(result.Arg)
	} else if arg, declared := unify.DeclaredTag(e, want.typ, x.Tag); declared && arg == nil {
		result.Node = node(e, x.Span, c.ctx.Instance(want.typ))
		return result
	}
	result.Node = node(e, x.Span, c.openVariant(x.Tag, argType))
	return c.conform(e, result, want)
}

// tagArgument returns the type that tag is known to carry in t, or nil.
func tagArgument(e *env.Env, t *types.Type, tag string) *types.Type {
	if arg, declared := unify.DeclaredTag(e, t, tag); declared {
		return arg
	}
	if t = unify.Expand(e, t); t.Kind == types.Variant {
		return t.Tag(tag).Arg
	}
	return nil
}

// openVariant returns [> `tag of arg ], where arg may be nil.
func (c *Checker) openVariant(tag string, arg *types.Type) *types.Type {
	return c.ctx.NewVariant(&types.Row{Cases: []types.Case{{Tag: tag, Field: types.PresentField(arg)}}, More: c.ctx.NewVar()})
}
