package classes

import (
	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/types"
	"caravan/compiler/typing/annot"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/printer"
	"caravan/compiler/typing/unify"
)

// typeTranslator translates one class type expression.
type typeTranslator struct {
	*Checker
	// methods translates the types of public methods last, when it is known which variables the class binds.
	methods []func()
}

func (c *Checker) classType(e *env.Env, s setting, syntax ast.ClassType) types.ClassType {
	x := typeTranslator{Checker: c}
	class := x.translate(e, s, syntax)
	defer c.reporter.Restore(c.reporter.State)
	for _, translate := range x.methods {
		translate()
	}
	return class
}

func (x *typeTranslator) translate(e *env.Env, s setting, syntax ast.ClassType) types.ClassType {
	defer x.reporter.Restore(x.reporter.Enter(syntax.Attributes()))
	switch syntax := syntax.(type) {
	case *ast.ConstrClassType:
		path, decl := e.LookupClassType(syntax.Name)
		if decl.Type == nil {
			diag.Failf(syntax.Span, "The class type %s is still being defined, so it cannot be used here", syntax.Name)
		}
		args, body := x.applyToTypes(e, s, syntax.Span, syntax.Name, decl.Params, decl.Type, syntax.Args)
		return &types.ClassConstr{Path: path, Args: args, Body: body}
	case *ast.SignatureClassType:
		return x.signature(e, s, syntax)
	case *ast.ArrowClassType:
		param := x.vars.Type(e, syntax.Param, false)
		if syntax.Label.Kind == ast.Optional {
			param = x.ctx.NewConstr(types.OptionPath, param)
		}
		return &types.ClassArrow{Label: syntax.Label, Param: param, Result: x.translate(e, s, syntax.Result)}
	case *ast.OpenClassType:
		return x.translate(open(e, syntax.Open), s, syntax.Body)
	}
	panic(annot.ExtensionError(syntax.(*ast.ExtensionClassType).Extension, syntax.Loc()))
}

func open(e *env.Env, syntax *ast.OpenDescription) *env.Env {
	path, _ := e.LookupModule(syntax.Module)
	return e.Open(path, syntax.Span, env.OpenOptions{Override: syntax.Override})
}

// applyToTypes instantiates the class or class type called name with the written type arguments.
func (c *Checker) applyToTypes(
	e *env.Env, s setting, span source.Span, name *ast.LongIdent, params []*types.Type, class types.ClassType, written []ast.Type,
) ([]*types.Type, types.ClassType) {
	if len(written) != len(params) {
		diag.Failf(span, "The class %s takes %s, but is given %d", name, diag.Count(len(params), "type argument"), len(written))
	}
	params, class = instance(c.ctx.Builder, params, class)
	keepOpen(e, s, class.Signature())
	for i, arg := range written {
		if err := unify.Unify(e, c.vars.Type(e, arg, false), params[i]); err != nil {
			diag.Fail(printer.Mismatch(e, arg.Loc(), err, "This type argument is", "but the class constrains it to"))
		}
	}
	refuseVirtuals(s, span, class.Signature())
	return params, class
}

func requireSelf(e *env.Env, span source.Span, written *types.Type, sig *types.ClassSignature) {
	if unify.Unify(e, written, sig.Self) != nil {
		diag.Failf(span, "Self is an object, so it cannot have type %s", printer.Type(e, written))
	}
}

func (x *typeTranslator) signature(e *env.Env, s setting, syntax *ast.SignatureClassType) *types.ClassSignature {
	sig := newSignature(x.ctx)
	keepOpen(e, s, sig)
	requireSelf(e, syntax.Self.Loc(), x.vars.Type(e, syntax.Self, false), sig)
	for _, field := range syntax.Fields {
		if floating, ok := field.(*ast.AttributeItem); ok {
			x.reporter.Apply(floating.Attribute)
		} else {
			x.field(e, s, sig, field)
		}
	}
	refuseVirtuals(s, syntax.Span, sig)
	return sig
}

func (x *typeTranslator) field(e *env.Env, s setting, sig *types.ClassSignature, syntax ast.ClassTypeField) {
	defer x.reporter.Restore(x.reporter.Enter(syntax.Attributes()))
	switch syntax := syntax.(type) {
	case *ast.InheritSpec:
		inherit(e, s, syntax.Span, sig, x.translate(e, s.inherited(), syntax.Class), false)
	case *ast.ValSpec:
		v := types.ClassVar{Mutable: syntax.Mutable, Virtual: syntax.Virtual, Type: x.vars.Type(e, syntax.Type, false)}
		addVariable(e, syntax.Span, sig, syntax.Name.Text, v, false)
	case *ast.MethodSpec:
		m := method{syntax.Private, syntax.Virtual, x.ctx.NewVar()}
		if _, quantified := syntax.Type.(*ast.PolyType); quantified || m.private {
			m.typ = x.methodType(e, syntax.Type)
		} else {
			state := x.reporter.State
			x.methods = append(x.methods, func() {
				x.reporter.Restore(state)
				requireMember(e, syntax.Span, "method "+syntax.Name.Text, x.vars.Method(e, syntax.Type), m.typ)
			})
		}
		addMethod(e, syntax.Span, sig, syntax.Name.Text, m)
	case *ast.ConstraintSpec:
		x.constrain(e, syntax.Span, syntax.Left, syntax.Right)
	case *ast.ExtensionItem:
		diag.Fail(annot.ExtensionError(syntax.Extension, syntax.Span))
	}
}

// methodType translates a method's annotation to a Poly that binds only what it quantifies explicitly.
func (c *Checker) methodType(e *env.Env, syntax ast.Type) *types.Type {
	t := c.vars.Type(e, syntax, false)
	if _, quantified := syntax.(*ast.PolyType); quantified {
		return t
	}
	return c.ctx.NewPoly(t)
}

func (c *Checker) constrain(e *env.Env, span source.Span, left, right ast.Type) {
	if err := unify.Unify(e, c.vars.Type(e, left, false), c.vars.Type(e, right, false)); err != nil {
		diag.Fail(printer.Mismatch(e, span, err, "This constraint cannot hold: it equates", "with"))
	}
}
