// Package classes checks classes, class types and immediate objects.
//
// While a class is checked, its type of self has a private dummy method whose
// type is scoped to the class. That keeps self from being closed, and from
// escaping. Afterwards only the row of self is generalised at first, because
// the classes of a group use each other's abbreviations before they are complete.
package classes

import (
	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/annot"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/exprs"
	"caravan/compiler/typing/letrec"
)

// Checker checks the classes of one unit.
type Checker struct {
	ctx      *types.Context
	reporter *diag.Reporter
	vars     *annot.Scope
	exprs    *exprs.Checker
}

// NewChecker returns a checker for the unit that e belongs to.
func NewChecker(e *env.Env, vars *annot.Scope, expressions *exprs.Checker) *Checker {
	return &Checker{ctx: e.Ctx, reporter: e.Reporter, vars: vars, exprs: expressions}
}

// A setting is what the enclosing definition asks of a class expression or class type.
type setting struct {
	// what names the kind of definition in messages.
	what    string
	virtual bool
	// selfScope is the level that the type of self may not go below.
	selfScope types.Level
}

// inherited returns the setting of a parent, which may be virtual.
func (s setting) inherited() setting {
	s.virtual = true
	return s
}

// CheckClasses checks a group of class definitions.
func (c *Checker) CheckClasses(e *env.Env, item *ast.ClassItem) (*typed.ClassItem, []types.Item, *env.Env) {
	result := &typed.ClassItem{}
	var group []*definition
	for _, syntax := range item.Decls {
		binding := &typed.ClassBinding{Span: syntax.Span, Virtual: syntax.Virtual}
		result.Bindings = append(result.Bindings, binding)
		group = append(group, &definition{
			node: &syntax.Node, header: &syntax.ClassHeader, isClass: true, labels: labelsOfExpr(syntax.Expr),
			check: func(e *env.Env, s setting) types.ClassType {
				binding.Class = c.classExpr(e, s, syntax.Expr)
				return binding.Class.Base().Type
			},
		})
	}
	items, e := c.defineGroup(e, group, "class")
	for i, binding := range result.Bindings {
		binding.Ident, binding.Public = group[i].classIdent, publicMethods(group[i].class.Type.Signature())
	}
	letrec.CheckClasses(result)
	return result, items, e
}

// CheckDescriptions checks a group of classes in a signature.
func (c *Checker) CheckDescriptions(e *env.Env, decls []*ast.ClassDescription) ([]types.Item, *env.Env) {
	return c.describe(e, decls, true)
}

// CheckClassTypes checks a group of class type definitions.
func (c *Checker) CheckClassTypes(e *env.Env, decls []*ast.ClassDescription) ([]types.Item, *env.Env) {
	return c.describe(e, decls, false)
}

func (c *Checker) describe(e *env.Env, decls []*ast.ClassDescription, areClasses bool) ([]types.Item, *env.Env) {
	var group []*definition
	for _, syntax := range decls {
		group = append(group, &definition{
			node: &syntax.Node, header: &syntax.ClassHeader, isClass: areClasses, labels: labelsOfType(syntax.Type),
			check: func(e *env.Env, s setting) types.ClassType { return c.classType(e, s, syntax.Type) },
		})
	}
	return c.defineGroup(e, group, "class type")
}

// Approximate returns decls as class types without members.
func (c *Checker) Approximate(e *env.Env, decls []*ast.ClassDescription) []types.Item {
	empty := make([]*ast.ClassDescription, len(decls))
	for i, syntax := range decls {
		node := ast.Node{Span: syntax.Span}
		body := &ast.SignatureClassType{Node: node, Self: &ast.AnyType{Node: node}}
		empty[i] = &ast.ClassDescription{Node: node, ClassHeader: syntax.ClassHeader, Type: body}
	}
	mark := e.DelayedMark()
	items, _ := c.CheckClassTypes(e, empty)
	e.DropDelayed(mark)
	return items
}

// CheckObject checks an immediate object and returns its type.
func (c *Checker) CheckObject(e *env.Env, o *ast.ObjectExpr) (*typed.ClassStructure, *types.Type) {
	s := setting{what: immediateObject}
	body := c.structure(e, s, o.Span, o.Body)
	sig := body.Scope.Sig
	complete(e, s, o.Span, sig)
	body.Public = publicMethods(sig)
	return body, sig.Self
}

const immediateObject = "object"

// DeclareMethod adds a private virtual method to a class that calls it on self, and returns its type.
func (c *Checker) DeclareMethod(e *env.Env, class *types.ClassScope, name ast.Name) *types.Type {
	t := c.ctx.NewVar()
	addMethod(e, name.Span, class.Sig, name.Text, method{private: true, virtual: true, typ: t})
	return t
}

func labelsOfExpr(x ast.ClassExpr) []ast.ArgLabel {
	switch x := x.(type) {
	case *ast.FunClass:
		return append([]ast.ArgLabel{x.Label}, labelsOfExpr(x.Body)...)
	case *ast.LetClass:
		return labelsOfExpr(x.Body)
	case *ast.ConstraintClass:
		return labelsOfExpr(x.Class)
	}
	return nil
}

func labelsOfType(x ast.ClassType) (labels []ast.ArgLabel) {
	for arrow, ok := x.(*ast.ArrowClassType); ok; arrow, ok = arrow.Result.(*ast.ArrowClassType) {
		labels = append(labels, arrow.Label)
	}
	return labels
}
