package annot

import (
	"slices"
	"strings"

	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/printer"
	"caravan/compiler/typing/unify"
)

// translator translates one type expression.
type translator struct {
	*Scope
	env    *env.Env
	closed bool
	// universal collects in implicit the new variables, which a method quantifies.
	universal bool
	implicit  []*types.Type
	// quantifies is set once the expression has had a quantifier.
	quantifies bool

	univars  Univars
	mentions []mention
	rows     *rowContext
}

// rowContext is a variant type that encloses what is being translated.
type rowContext struct {
	end   *types.Type
	outer *rowContext
}

func (x *translator) newVar(name string) *types.Type {
	v := x.ctx.NewNamedVar(name)
	if x.universal {
		x.implicit = append(x.implicit, v)
	}
	return v
}

// named returns what 'name means in this expression so far, or nil.
func (x *translator) named(name string) *types.Type {
	for _, u := range slices.Backward(x.univars) {
		if u.name == name {
			for row := x.rows; row != nil; row = row.outer {
				u.rows = append(u.rows, row)
			}
			return u.variable
		}
	}
	for _, m := range x.mentions {
		if m.name == name {
			return x.ctx.Instance(m.local)
		}
	}
	return nil
}

func (x *translator) all(list []ast.Type) []*types.Type {
	translated := make([]*types.Type, len(list))
	for i, syntax := range list {
		translated[i] = x.translate(syntax)
	}
	return translated
}

func (x *translator) translate(syntax ast.Type) *types.Type {
	if attrs := syntax.Attributes(); len(attrs) > 0 {
		defer x.env.Reporter.Restore(x.env.Reporter.Enter(attrs))
	}
	switch syntax := syntax.(type) {
	case *ast.AnyType:
		if x.closed {
			diag.Failf(syntax.Span, "A definition must spell its types out, so _ cannot be used here.")
		}
		return x.newVar("")
	case *ast.VarType:
		checkVariableName(syntax.Name, syntax.Span)
		v := x.named(syntax.Name)
		if v == nil {
			v = x.newVar(syntax.Name)
			x.mentions = append(x.mentions, mention{name: syntax.Name, span: syntax.Span, local: v})
		}
		return v
	case *ast.ArrowType:
		param := x.translate(syntax.Param)
		if syntax.Label.Kind == ast.Optional {
			param = x.ctx.NewConstr(types.OptionPath, param)
		}
		return x.ctx.NewArrow(syntax.Label, param, x.translate(syntax.Result))
	case *ast.TupleType:
		return x.ctx.NewTuple(x.all(syntax.Elems)...)
	case *ast.ConstrType:
		return x.constructor(syntax)
	case *ast.ObjectType:
		return x.object(syntax)
	case *ast.HashType:
		return x.openClass(syntax)
	case *ast.AliasType:
		return x.alias(syntax)
	case *ast.VariantType:
		x.rows = &rowContext{outer: x.rows}
		t := x.variant(syntax)
		x.rows.end, x.rows = t.Row().More, x.rows.outer
		return t
	case *ast.PolyType:
		return x.poly(syntax)
	case *ast.PackageType:
		return x.packageType(syntax)
	case *ast.OpenType:
		outer := x.env
		path, _ := outer.LookupModule(syntax.Module)
		x.env = outer.Open(path, syntax.Module.Span, env.OpenOptions{})
		t := x.translate(syntax.Type)
		x.env = outer
		return t
	}
	panic(ExtensionError(syntax.(*ast.ExtensionType).Extension, syntax.Loc()))
}

func checkArity(span source.Span, name *ast.LongIdent, decl *types.TypeDecl, given int) {
	if given != decl.Arity() {
		diag.Failf(span, "The type %s takes %s, but is given %d", name, diag.Count(decl.Arity(), "argument"), given)
	}
}

func (x *translator) constructor(syntax *ast.ConstrType) *types.Type {
	path, decl := x.env.LookupType(syntax.Name)
	written := syntax.Args
	if len(written) == 1 && decl.Arity() > 1 {
		if _, isWildcard := written[0].(*ast.AnyType); isWildcard {
			written = slices.Repeat(written, decl.Arity())
		}
	}
	checkArity(syntax.Span, syntax.Name, decl, len(written))
	args := x.all(written)
	if !types.ArePlainParams(decl.Params) {
		x.meetConstraints(x.ctx.Instances(decl.Params), args, written)
	}
	return x.ctx.NewConstr(path, args...)
}

func (x *translator) meetConstraints(params, args []*types.Type, written []ast.Type) {
	for i, param := range params {
		if err := unify.Unify(x.env, args[i], param); err != nil {
			diag.Fail(printer.Mismatch(x.env, written[i].Loc(), err, "This is the type", "but here it must have the form"))
		}
	}
}

func (x *translator) openClass(syntax *ast.HashType) *types.Type {
	_, class := x.env.LookupClassType(syntax.Name)
	checkArity(syntax.Span, syntax.Name, class.Open, len(syntax.Args))
	args := x.all(syntax.Args)
	params, body := x.ctx.InstanceParameterized(class.Open.Params, class.Open.Manifest)
	x.meetConstraints(params, args, syntax.Args)
	if x.universal {
		x.implicit = append(x.implicit, body.ObjectRow())
	}
	return body
}

func (x *translator) alias(syntax *ast.AliasType) *types.Type {
	name := syntax.Name.Text
	v := x.named(name)
	var t *types.Type
	if variant, ok := syntax.Type.(*ast.VariantType); ok && v != nil {
		t = x.variant(variant) // its row is not anonymous
	} else {
		if v == nil {
			v = x.ctx.NewVar()
			x.mentions = append(x.mentions, mention{name: name, span: syntax.Span, local: v})
		}
		t = x.translate(syntax.Type)
	}
	if err := unify.UnifyVar(x.env, v, t); err != nil {
		diag.Fail(printer.Mismatch(x.env, syntax.Name.Span, err, "This variable is made a name for", "but elsewhere it stands for"))
	}
	if proxy := t.Proxy(); (proxy.Kind == types.Var || proxy.Kind == types.Univar) && proxy.Name == "" {
		x.ctx.SetName(proxy, name)
	}
	return t
}

func (x *translator) poly(syntax *ast.PolyType) *types.Type {
	outer := x.univars
	x.ctx.Enter()
	univars := x.NewUnivars(syntax.Vars)
	x.univars, x.quantifies = slices.Concat(outer, univars), true
	body := x.translate(syntax.Body)
	x.univars = outer
	x.ctx.Leave()
	x.ctx.Generalize(body)
	bound := slices.DeleteFunc(x.CheckUnivars(x.env, syntax.Span, univars), func(v *types.Type) bool { return !unify.Occurs(v, body) })
	poly := x.ctx.Generic().NewPoly(body, bound...)
	if err := unify.UpdateLevel(x.env, x.ctx.Level, poly); err != nil {
		diag.Failf(syntax.Span, "This type is not well formed.\n%s", printer.Explain(x.env, err))
	}
	return poly
}

// sortedConstraints returns the constraints of a package type in the order of their names.
func sortedConstraints(syntax *ast.PackageType) []ast.PackageConstraint {
	return slices.SortedStableFunc(slices.Values(syntax.Constraints), func(a, b ast.PackageConstraint) int {
		return strings.Compare(a.Name.String(), b.Name.String())
	})
}

// PackageNames returns the sorted names of the types that a package type constrains.
func PackageNames(syntax *ast.PackageType) (names []string) {
	for _, constraint := range sortedConstraints(syntax) {
		name := constraint.Name.String()
		if len(names) > 0 && names[len(names)-1] == name {
			diag.Failf(syntax.Span, "The type %s is constrained twice here", name)
		}
		names = append(names, name)
	}
	return names
}

func (x *translator) packageType(syntax *ast.PackageType) *types.Type {
	names := PackageNames(syntax)
	path, _ := x.env.LookupModuleType(syntax.Name)
	var args []*types.Type
	for _, constraint := range sortedConstraints(syntax) {
		args = append(args, x.translate(constraint.Type))
	}
	pkg := x.ctx.NewPackage(path, names, args)
	if len(args) > 0 && x.env.Hooks.CheckPackage != nil {
		x.env.Hooks.CheckPackage(x.env, syntax.Span, pkg, syntax)
	}
	return pkg
}

// ExtensionError returns the error for an extension node, which no preprocessor has replaced.
func ExtensionError(extension *ast.Extension, span source.Span) *diag.Diagnostic {
	if name := extension.Name.Text; name == "error" || name == "ocaml.error" {
		if message, ok := extension.Payload.StringLiteral(); ok {
			return diag.Errorf(span, "%s", message)
		}
	}
	return diag.Errorf(extension.Name.Span, "The extension %%%s needs a ppx preprocessor, and Caravan does not run those yet.", extension.Name.Text)
}
