package decls

import (
	"slices"
	"strings"

	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/printer"
	"caravan/compiler/typing/unify"
)

// maxBytecodeArity is the most arguments for which one C function serves both of OCaml's back ends.
const maxBytecodeArity = 5

// Value checks a "val" or "external" declaration.
func (c *Checker) Value(e *env.Env, syntax *ast.ValueDecl) (types.Item, *env.Env) {
	defer e.Reporter.Restore(e.Reporter.Enter(syntax.Attrs))
	if len(syntax.Primitive) == 0 && !e.IsInSignature() {
		diag.Fail(diag.Errorf(syntax.Span, "val belongs in a signature or a .mli file").WithHint("Use let to define a value."))
	}
	value := &types.Value{Info: env.InfoOf(syntax), Type: c.vars.Scheme(e, syntax.Type)}
	if len(syntax.Primitive) > 0 {
		value.Kind, value.Primitive = types.PrimitiveValue, primitive(e, syntax, value.Type)
		warnUnboxableTypes(e, syntax, value.Type)
	}
	id := e.Ctx.NewIdent(syntax.Name.Text)
	e.Track(id.Name, value)
	return types.Item{Ident: id, Decl: value}, e.AddValue(id, value)
}

func primitive(e *env.Env, syntax *ast.ValueDecl, t *types.Type) *types.Primitive {
	p := &types.Primitive{Name: syntax.Primitive[0], NoAlloc: syntax.Attrs.Has("noalloc")}
	p.Params, p.Result = nativeSignature(e, syntax.Type, t, reprAttribute(syntax.Attrs, nil))
	p.Arity = len(p.Params)
	unboxes := p.Result != types.AsValue || slices.ContainsFunc(p.Params, func(r types.NativeRepr) bool { return r != types.AsValue })

	// The strings "noalloc" and "float" are the old spelling of the attributes.
	rest := syntax.Primitive[1:]
	oldNoAlloc := len(rest) > 0 && rest[0] == "noalloc"
	if oldNoAlloc {
		rest = rest[1:]
	}
	if len(rest) > 0 {
		p.NativeName = rest[0]
	}
	oldFloat := len(rest) > 1 && rest[1] == "float"
	switch {
	case oldFloat && unboxes:
		diag.Failf(syntax.Span, `Cannot use "float" in conjunction with [@unboxed] or [@untagged].`)
	case oldNoAlloc && p.NoAlloc:
		diag.Failf(syntax.Span, `Cannot use "noalloc" in conjunction with [@@noalloc].`)
	case unboxes && p.NativeName == "":
		diag.Failf(syntax.Span, "With [@untagged] or [@unboxed], an external needs two names: the second is the primitive that takes raw values.")
	case p.Arity == 0 && !strings.HasPrefix(p.Name, "%"):
		diag.Failf(syntax.Type.Loc(), "An external must have a function type")
	case p.Arity > maxBytecodeArity && p.NativeName == "":
		diag.Failf(syntax.Type.Loc(), "An external of more than %d arguments needs two names: the second is the primitive that native code calls", maxBytecodeArity)
	case oldFloat:
		e.Reporter.Alert("deprecated", syntax.Span, `[@@unboxed] + [@@noalloc] should be used instead of "float"`)
		p.NoAlloc, p.Params, p.Result = true, slices.Repeat([]types.NativeRepr{types.UnboxedFloat}, p.Arity), types.UnboxedFloat
	case oldNoAlloc:
		e.Reporter.Alert("deprecated", syntax.Span, `[@@noalloc] should be used instead of "noalloc"`)
		p.NoAlloc = true
	}
	return p
}

// reprAttribute returns the one [@unboxed] or [@untagged] among attrs and inherited, or nil.
func reprAttribute(attrs ast.Attributes, inherited *ast.Attribute) *ast.Attribute {
	found := inherited
	for _, attr := range attrs {
		if !attr.Is("unboxed") && !attr.Is("untagged") {
			continue
		}
		if found != nil {
			diag.Failf(attr.Span, "This type has an [@unboxed] or [@untagged] attribute already")
		}
		if attr.Payload.Kind != ast.StructurePayload || len(attr.Payload.Structure) > 0 {
			diag.Failf(attr.Span, "Nothing may follow the name of the attribute %s", attr.Name.Text)
		}
		found = attr
	}
	return found
}

// nativeSignature returns the representations of the parameters that are written out in syntax, and of the result.
func nativeSignature(e *env.Env, syntax ast.Type, t *types.Type, overall *ast.Attribute) (params []types.NativeRepr, result types.NativeRepr) {
	for {
		switch written := syntax.(type) {
		case *ast.PolyType:
			syntax = written.Body
		case *ast.AliasType:
			syntax = written.Type
		case *ast.OpenType:
			syntax = written.Type
		case *ast.ArrowType:
			if attr := reprAttribute(written.Attrs, nil); attr != nil {
				diag.Fail(cannotUnbox(written, attr))
			}
			arrow := unify.Expand(e, t)
			params = append(params, nativeRepr(e, written.Param, arrow.Param(), overall))
			syntax, t = written.Result, arrow.Result()
		default:
			return params, nativeRepr(e, syntax, t, overall)
		}
	}
}

func nativeRepr(e *env.Env, syntax ast.Type, t *types.Type, overall *ast.Attribute) types.NativeRepr {
	rejectInnerReprs(syntax)
	attr := reprAttribute(syntax.Attributes(), overall)
	if attr == nil {
		return types.AsValue
	}
	switch t = unify.ExpandPrivate(e, t); {
	case attr.Is("untagged"):
		if t.Kind == types.Constr && unify.Immediacy(e, t) != types.NotImmediate {
			return types.UntaggedInt
		}
	case t.Is(types.FloatPath):
		return types.UnboxedFloat
	case t.Is(types.Int32Path):
		return types.UnboxedInt32
	case t.Is(types.Int64Path):
		return types.UnboxedInt64
	case t.Is(types.NativeintPath):
		return types.UnboxedNativeint
	}
	panic(cannotUnbox(syntax, attr))
}

func cannotUnbox(syntax ast.Type, attr *ast.Attribute) *diag.Diagnostic {
	if attr.Is("untagged") {
		return diag.Errorf(syntax.Loc(), "[@untagged] applies only to int and to other types whose values are never pointers.")
	}
	return diag.Errorf(syntax.Loc(), "[@unboxed] applies only to float, int32, int64 and nativeint.")
}

func rejectInnerReprs(syntax ast.Type) {
	for _, inner := range subterms(syntax) {
		if attr := reprAttribute(inner.Attributes(), nil); attr != nil {
			diag.Failf(inner.Loc(), "[@%s] applies to a whole argument or result of an external, and this is only a part of one.", attr.Name.Text)
		}
		rejectInnerReprs(inner)
	}
}

// subterms returns the type expressions directly inside syntax.
func subterms(syntax ast.Type) (inner []ast.Type) {
	switch t := syntax.(type) {
	case *ast.ArrowType:
		return []ast.Type{t.Param, t.Result}
	case *ast.TupleType:
		return t.Elems
	case *ast.ConstrType:
		return t.Args
	case *ast.HashType:
		return t.Args
	case *ast.AliasType:
		return []ast.Type{t.Type}
	case *ast.PolyType:
		return []ast.Type{t.Body}
	case *ast.OpenType:
		return []ast.Type{t.Type}
	case *ast.ObjectType:
		for _, field := range t.Fields {
			inner = append(inner, field.Type)
		}
	case *ast.VariantType:
		for _, field := range t.Fields {
			inner = append(inner, field.Args...)
		}
	case *ast.PackageType:
		for _, constraint := range t.Constraints {
			inner = append(inner, constraint.Type)
		}
	}
	return inner
}

func warnUnboxableTypes(e *env.Env, syntax *ast.ValueDecl, t *types.Type) {
	if !e.Reporter.Enabled(diag.UnboxableTypeInPrimDecl) {
		return
	}
	t.Repr().EachChild(func(part *types.Type) {
		if part = unify.ExpandPrivate(e, part); part.Kind != types.Constr {
			return
		}
		if decl := e.FindType(part.Path); decl != nil && decl.UnboxedByDefault {
			e.Reporter.Warnf(diag.UnboxableTypeInPrimDecl, syntax.Span,
				"this external depends on the layout of %s, which a compiler is free to unbox.\nFix it with [@@boxed] or [@@unboxed] on that type.",
				printer.New(e).Path(part.Path))
		}
	})
}
