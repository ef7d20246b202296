package annot

import (
	"maps"
	"slices"

	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/types"
	"caravan/compiler/typing/printer"
	"caravan/compiler/typing/unify"
)

// agree reports whether two types given for one method or tag are, or can be made, the same.
func (x *translator) agree(a, b *types.Type) bool {
	return unify.Equal(x.env, false, []*types.Type{a}, []*types.Type{b}) == nil || unify.Unify(x.env, a, b) == nil
}

// inherited translates a type whose methods or tags are included in another, and expands it.
func (x *translator) inherited(syntax ast.Type) (written, expansion *types.Type) {
	written = x.translate(syntax).Repr()
	expansion = unify.Expand(x.env, written)
	if written.Kind == types.Constr && expansion.Kind == types.Var {
		diag.Failf(syntax.Loc(), "The type %s is still being defined, so its members cannot be included here", printer.New(x.env).Path(written.Path))
	}
	return written, expansion
}

func (x *translator) object(syntax *ast.ObjectType) *types.Type {
	methods := map[string]*types.Type{}
	add := func(span source.Span, name string, t *types.Type) {
		if known := methods[name]; known == nil {
			methods[name] = t
		} else if !x.agree(t, known) {
			p := printer.New(x.env)
			diag.Failf(span, "The method %s is listed twice, with the types %s and %s", name, p.Type(t), p.Type(known))
		}
	}
	for _, field := range syntax.Fields {
		if field.Name.Text != "" {
			saved := x.env.Reporter.Enter(field.Attrs)
			t := x.translate(field.Type)
			x.env.Reporter.Restore(saved)
			if _, quantified := field.Type.(*ast.PolyType); !quantified {
				t = x.ctx.NewPoly(t)
			}
			add(field.Type.Loc(), field.Name.Text, t)
			continue
		}
		_, parent := x.inherited(field.Type)
		if parent.Kind != types.Object {
			diag.Failf(field.Type.Loc(), "Only an object type can be included here, and %s is not one", printer.Type(x.env, parent))
		}
		if parent.IsOpenObject() {
			diag.Failf(field.Type.Loc(), "An object type that ends in .. cannot be included in another")
		}
		inherited, _ := parent.Methods()
		for _, method := range inherited {
			add(field.Type.Loc(), method.Name, method.Type)
		}
	}
	fields := x.ctx.NewNil()
	if syntax.Open {
		fields = x.newVar("")
	}
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(methods))) {
		fields = x.ctx.NewField(name, types.PublicMethod, methods[name], fields)
	}
	return x.ctx.NewObject(fields, nil)
}

// rowBuilder gathers the tags of a variant type.
type rowBuilder struct {
	*translator
	syntax *ast.VariantType
	row    types.Row
	byHash map[int32]types.Case
	// required holds the lower bound of a type that has an upper bound.
	required map[string]bool
}

func (x *translator) variant(syntax *ast.VariantType) *types.Type {
	b := rowBuilder{translator: x, syntax: syntax, byHash: map[int32]types.Case{}, required: map[string]bool{}}
	for _, tag := range syntax.Present {
		b.required[tag] = true
	}
	for _, field := range syntax.Fields {
		if field.Inherit != nil {
			b.inherit(field.Inherit)
		} else {
			saved := x.env.Reporter.Enter(field.Attrs)
			b.tag(field)
			x.env.Reporter.Restore(saved)
		}
	}
	for _, tag := range syntax.Present {
		if b.byHash[types.HashTag(tag)].Tag != tag {
			diag.Fail(diag.Errorf(syntax.Span, "The tag `%s is required after the >,\n"+
				"but is not among the tags that are allowed before it.", tag).
				WithHint("List `" + tag + " in both places, or only before the >."))
		}
	}
	row := b.row
	if row.Closed = !syntax.Open; row.IsStatic() {
		row.More = x.ctx.NewNil()
	} else {
		row.More = x.newVar("")
	}
	return x.ctx.NewVariant(&row)
}

func (b *rowBuilder) isOptional(tag string) bool { return b.syntax.UpperBound && !b.required[tag] }

func (b *rowBuilder) tag(field *ast.RowField) {
	tag, args := field.Tag.Text, b.all(field.Args)
	b.row.Name = nil
	switch {
	case b.isOptional(tag):
		b.add(field.Span, tag, types.EitherField(field.Constant, args, false))
	case len(args) > 1 || len(args) == 1 && field.Constant:
		diag.Failf(b.syntax.Span, "The tag `%s is required, so its argument has one type and cannot use &", tag)
	case len(args) == 1:
		b.add(field.Span, tag, types.PresentField(args[0]))
	default:
		b.add(field.Span, tag, types.PresentField(nil))
	}
}

func (b *rowBuilder) inherit(syntax ast.Type) {
	written, parent := b.inherited(syntax)
	if parent.Kind != types.Variant || !parent.Row().IsStatic() {
		failure := diag.Errorf(syntax.Loc(), "Only a polymorphic variant type with an exact list of tags can be included here, and %s is not one", printer.Type(b.env, written))
		if written.Kind == types.Var && written.Name != "" {
			failure = failure.WithHint("Did you mean `" + written.Name + "?")
		}
		diag.Fail(failure)
	}
	if b.row.Name = nil; len(b.row.Cases) == 0 && written.Kind == types.Constr {
		b.row.Name = &types.Abbreviation{Path: written.Path, Args: written.Args}
	}
	for _, c := range parent.Row().Cases {
		field := c.Field.Repr()
		switch {
		case field.Kind == types.Absent:
			continue
		case !b.isOptional(c.Tag):
		case field.Arg == nil:
			field = types.EitherField(true, nil, false)
		default:
			field = types.EitherField(false, []*types.Type{field.Arg}, false)
		}
		b.add(syntax.Loc(), c.Tag, field)
	}
}

func (b *rowBuilder) add(span source.Span, tag string, field *types.RowField) {
	added, hash := types.Case{Tag: tag, Field: field}, types.HashTag(tag)
	known, repeated := b.byHash[hash]
	if !repeated {
		b.byHash[hash], b.row.Cases = added, append(b.row.Cases, added)
		return
	}
	if known.Tag != tag {
		diag.Failf(b.syntax.Span, "The tags `%s and `%s would be the same number at run time, so one type cannot have both.", tag, known.Tag)
	}
	alone := func(c types.Case) *types.Type {
		return b.ctx.NewVariant(&types.Row{Cases: []types.Case{c}, More: b.ctx.NewVar(), Closed: true})
	}
	if got, want := alone(added), alone(known); !b.agree(got, want) {
		p := printer.New(b.env)
		diag.Failf(span, "One tag is listed twice, as %s\nand as %s", p.Type(got), p.Type(want))
	}
}
