package exprs

import (
	"slices"

	"caravan/compiler/ast"
	"caravan/compiler/diag"
)

// spellOut moves the annotation of a binding into its pattern and its value.
//
//	let p : t = v           let (p : t) = (v : t)
//	let p : type a. t = v   let (p : 'a. t) = fun (type a) -> (v : t)
func spellOut(b *ast.ValueBinding) (ast.Pattern, ast.Expr) {
	constraint := b.Constraint
	if constraint == nil {
		return b.Pattern, b.Expr
	}
	at := ast.Node{Span: b.Expr.Loc()}
	patternType, value := constraint.Type, b.Expr
	if constraint.CoerceTo != nil {
		patternType, value = constraint.CoerceTo, &ast.CoerceExpr{Node: at, Expr: value, From: constraint.Type, To: constraint.CoerceTo}
	} else if _, isPoly := patternType.(*ast.PolyType); !isPoly {
		value = &ast.ConstraintExpr{Node: at, Expr: value, Type: patternType}
	}
	if names := constraint.LocallyAbstract; len(names) > 0 {
		patternType = &ast.PolyType{Node: ast.Node{Span: patternType.Loc()}, Vars: names, Body: quantifier(names).rewrite(patternType)}
		for _, name := range slices.Backward(names) {
			value = &ast.NewTypeExpr{Node: at, Name: name, Body: value}
		}
	}
	return &ast.ConstraintPattern{Node: ast.Node{Span: b.Pattern.Loc()}, Pattern: b.Pattern, Type: patternType}, value
}

// A quantifier lists locally abstract types that are to become variables.
type quantifier []ast.Name

func (q quantifier) binds(name string) bool {
	return slices.ContainsFunc(q, func(n ast.Name) bool { return n.Text == name })
}

func (q quantifier) reserve(name ast.Name) {
	if q.binds(name.Text) {
		diag.Failf(name.Span, "The variable '%s cannot be used in an annotation that binds the type %s.", name.Text, name.Text)
	}
}

// rewrite returns a copy of t with variables in place of q's types.
func (q quantifier) rewrite(t ast.Type) ast.Type {
	switch t := t.(type) {
	case *ast.VarType:
		q.reserve(ast.Name{Text: t.Name, Span: t.Span})
	case *ast.ConstrType:
		if t.Name.IsSimple() && len(t.Args) == 0 && q.binds(t.Name.Name) {
			return &ast.VarType{Node: t.Node, Name: t.Name.Name}
		}
		return &ast.ConstrType{Node: t.Node, Name: t.Name, Args: q.rewriteAll(t.Args)}
	case *ast.ArrowType:
		return &ast.ArrowType{Node: t.Node, Label: t.Label, Param: q.rewrite(t.Param), Result: q.rewrite(t.Result)}
	case *ast.TupleType:
		return &ast.TupleType{Node: t.Node, Elems: q.rewriteAll(t.Elems)}
	case *ast.HashType:
		return &ast.HashType{Node: t.Node, Name: t.Name, Args: q.rewriteAll(t.Args)}
	case *ast.OpenType:
		return &ast.OpenType{Node: t.Node, Module: t.Module, Type: q.rewrite(t.Type)}
	case *ast.AliasType:
		q.reserve(t.Name)
		return &ast.AliasType{Node: t.Node, Type: q.rewrite(t.Type), Name: t.Name}
	case *ast.PolyType:
		for _, name := range t.Vars {
			q.reserve(name)
		}
		return &ast.PolyType{Node: t.Node, Vars: t.Vars, Body: q.rewrite(t.Body)}
	case *ast.ObjectType:
		object := &ast.ObjectType{Node: t.Node, Open: t.Open}
		for _, field := range t.Fields {
			object.Fields = append(object.Fields, &ast.ObjectField{Node: field.Node, Name: field.Name, Type: q.rewrite(field.Type)})
		}
		return object
	case *ast.VariantType:
		variant := *t
		variant.Fields = nil
		for _, field := range t.Fields {
			copied := *field
			copied.Args, copied.Inherit = q.rewriteAll(field.Args), q.rewrite(field.Inherit)
			variant.Fields = append(variant.Fields, &copied)
		}
		return &variant
	case *ast.PackageType:
		pkg := &ast.PackageType{Node: t.Node, Name: t.Name}
		for _, constraint := range t.Constraints {
			pkg.Constraints = append(pkg.Constraints, ast.PackageConstraint{Name: constraint.Name, Type: q.rewrite(constraint.Type)})
		}
		return pkg
	}
	return t
}

func (q quantifier) rewriteAll(ts []ast.Type) []ast.Type {
	var rewritten []ast.Type
	for _, t := range ts {
		rewritten = append(rewritten, q.rewrite(t))
	}
	return rewritten
}
