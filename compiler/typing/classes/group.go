package classes

import (
	"slices"

	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/types"
	"caravan/compiler/typing/decls"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/exprs"
	"caravan/compiler/typing/printer"
	"caravan/compiler/typing/unify"
)

// A definition is one member of a recursive group of classes or class types.
type definition struct {
	node   *ast.Node
	header *ast.ClassHeader
	// isClass is false for a class type.
	isClass bool
	// labels are those of the parameters that the syntax shows.
	labels []ast.ArgLabel
	check  func(*env.Env, setting) types.ClassType

	classIdent, classTypeIdent, objectIdent *types.Ident
	// object is the abbreviation c, open is #c, and constructor is the type of "new c". While the
	// group is checked they are not generic, so that all their uses add to what is known of them.
	object, open *types.TypeDecl
	constructor  *types.Type

	class         *types.ClassDecl
	classType     *types.ClassTypeDecl
	selfCoercions []source.Span
}

func (c *Checker) defineGroup(outer *env.Env, group []*definition, what string) (items []types.Item, e *env.Env) {
	scope := c.ctx.NewScope()
	c.ctx.EnterClass()
	e = outer
	for _, d := range group {
		c.announce(d, scope)
		e = d.enter(e.Add(d.objectIdent, d.object))
	}
	for _, d := range group {
		e = c.define(e, d, what)
	}
	c.ctx.Leave()

	var members []decls.Member
	for i, d := range group {
		c.generalize(e, d)
		members = append(members, decls.Member{Ident: d.objectIdent, Decl: d.object, Span: d.node.Span, Params: d.header.Params})
		rec := []types.RecStatus{types.RecFirst, types.RecNext}[min(i, 1)]
		if d.isClass {
			items = append(items, types.Item{Ident: d.classIdent, Decl: d.class, Rec: rec})
		}
		items = append(items, types.Item{Ident: d.classTypeIdent, Decl: d.classType, Rec: rec}, types.Item{Ident: d.objectIdent, Decl: d.object, Rec: rec})
	}
	e = outer.AddItems(items)
	decls.InferVariances(e, members)
	c.ctx.ForgetExpansions()
	for _, d := range group {
		d.class.Variance, d.classType.Variance, d.open.Variance = d.object.Variance, d.object.Variance, d.object.Variance
		c.checkSelfCoercions(e, d)
		// Every use of a class or a class type marks the type of its objects.
		saved := c.reporter.Enter(d.node.Attrs)
		e.Track(d.header.Name.Text, d.object)
		c.reporter.Restore(saved)
	}
	return items, e
}

// announce makes the declarations that stand for d until it has been checked.
func (c *Checker) announce(d *definition, scope types.Level) {
	name, arity := d.header.Name.Text, len(d.header.Params)
	d.classIdent, d.classTypeIdent, d.objectIdent = c.ctx.NewScopedIdent(name, scope), c.ctx.NewScopedIdent(name, scope), c.ctx.NewScopedIdent(name, scope)
	abbreviation := func() *types.TypeDecl {
		return &types.TypeDecl{
			Info: env.InfoOf(d.node), Params: c.ctx.NewVars(arity), Manifest: c.ctx.NewObject(c.ctx.NewVar(), nil),
			Variance: types.UnknownVariances(arity, false),
		}
	}
	d.object, d.open, d.constructor = abbreviation(), abbreviation(), c.ctx.NewVar()
	for _, label := range slices.Backward(d.labels) {
		param := c.ctx.NewVar()
		if label.Kind == ast.Optional {
			param = c.ctx.NewConstr(types.OptionPath, param)
		}
		d.constructor = c.ctx.NewArrow(label, param, d.constructor)
	}
	d.describe(nil, nil)
}

// describe sets the declarations of d. The class is nil while it is not known.
func (d *definition) describe(params []*types.Type, class types.ClassType) {
	info, path := env.InfoOf(d.node), d.objectIdent.Path()
	d.class = &types.ClassDecl{Info: info, Params: params, Variance: d.object.Variance, Type: class, Path: path}
	if !d.header.Virtual {
		d.class.New = d.constructor
	}
	for arrow, ok := class.(*types.ClassArrow); ok; arrow, ok = class.(*types.ClassArrow) {
		class = arrow.Result
	}
	d.classType = &types.ClassTypeDecl{Info: info, Params: params, Variance: d.object.Variance, Type: class, Path: path, Open: d.open}
}

func (d *definition) enter(e *env.Env) *env.Env {
	if d.isClass {
		e = e.Add(d.classIdent, d.class)
	}
	return e.Add(d.classTypeIdent, d.classType)
}

// define checks d, and returns the environment in which the rest of its group may inherit from it.
func (c *Checker) define(e *env.Env, d *definition, what string) *env.Env {
	defer c.reporter.Restore(c.reporter.Enter(d.node.Attrs))
	defer func(outer *exprs.SelfCoercions) { c.exprs.SelfCoercions = outer }(c.exprs.SelfCoercions)
	c.exprs.SelfCoercions = &exprs.SelfCoercions{Class: d.objectIdent.Path()}

	c.vars.Reset()
	c.ctx.EnterClass()
	var params []*types.Type
	for _, param := range d.header.Params {
		params = append(params, c.vars.Param(e, param.Type))
	}
	s := setting{what: what, virtual: d.header.Virtual, selfScope: c.ctx.Level}
	class := d.check(e, s)
	complete(e, s, d.node.Span, class.Signature())
	c.ctx.Leave()
	generalizeSelf(c.ctx, params, class)
	d.selfCoercions = c.exprs.SelfCoercions.Spans

	c.meetUses(e, d, params, class)
	d.describe(params, class)
	e = d.enter(e)

	openParams, openSelf := c.ctx.InstanceParameterized(params, class.Signature().Self)
	c.nameSelf(d, openParams, openSelf)
	d.open = &types.TypeDecl{Info: d.open.Info, Params: openParams, Manifest: openSelf, Variance: d.open.Variance}
	d.describe(instance(c.ctx.Builder, params, class))
	return e
}

func (c *Checker) nameSelf(d *definition, params []*types.Type, self *types.Type) {
	if self = self.Repr(); self.Kind == types.Object {
		c.ctx.SetAbbreviation(self, &types.Abbreviation{Path: d.objectIdent.Path(), Args: append([]*types.Type{self.ObjectRow()}, params...)})
	}
}

// meetUses unifies the class with what its group has assumed of c, #c and "new c".
func (c *Checker) meetUses(e *env.Env, d *definition, params []*types.Type, class types.ClassType) {
	span, name := d.node.Span, d.header.Name.Text
	meet := func(name string, assumed *types.TypeDecl, abbreviation *types.Type, params []*types.Type, self *types.Type) {
		if err := unify.Unify(e, c.ctx.NewTuple(assumed.Params...), c.ctx.NewTuple(params...)); err != nil {
			diag.Fail(printer.Mismatch(e, span, err, "Within its definition, "+name+" is given the type arguments", "but its parameters are"))
		}
		if err := unify.Unify(e, self, abbreviation); err != nil {
			diag.Fail(printer.Mismatch(e, span, err, "The objects of "+name+" have type", "but its definition uses them at type"))
		}
	}
	object := c.ctx.NewConstr(d.objectIdent.Path(), d.object.Params...)
	closedParams, closed := instance(c.ctx.Builder, params, class)
	if row := closed.Signature().SelfRow.Repr(); row.Kind == types.Var {
		c.ctx.Link(row, c.ctx.At(row.Level).NewNil())
	}
	meet(name, d.object, object, closedParams, closed.Signature().Self)

	c.nameSelf(d, params, class.Signature().Self)
	openParams, open := instance(c.ctx.Builder, params, class)
	meet("#"+name, d.open, d.open.Manifest, openParams, open.Signature().Self)

	constructor, _ := asFunction(c.ctx, closed, object)
	if err := unify.Unify(e, constructor, d.constructor); err != nil {
		diag.Fail(printer.Mismatch(e, span, err, "The class makes new "+name+" of type", "but its definition uses that at type"))
	}
}

// generalize finishes the declarations of d, once its whole group has been checked.
func (c *Checker) generalize(e *env.Env, d *definition) {
	collapseConjunctions(e, d)
	own := typesOf(d.class.Params, d.class.Type)
	for _, t := range own {
		c.ctx.Generalize(t)
	}
	c.ctx.Generalize(d.constructor)
	c.ctx.GeneralizeDecl(d.object)
	c.ctx.GeneralizeDecl(d.open)

	p := printer.New(e)
	item := types.Item{Ident: d.classTypeIdent, Decl: d.classType}
	if d.isClass {
		item.Decl = d.class
	}
	for _, v := range unify.FreeVars(nil, own...) {
		if !v.IsGeneric() {
			diag.Failf(d.node.Span, "This class is\n%s\nwhere %s stands for one type that nothing has fixed yet. Annotate it.", p.Item(item), p.Type(v))
		}
	}
	sig := d.class.Type.Signature()
	var bound types.Set
	for _, t := range append(slices.Clone(d.class.Params), sig.SelfRow) {
		t.Walk(&bound, func(*types.Type) bool { return true })
	}
	isUnbound := func(v *types.Type) bool { return !bound.Has(v) }
	names := publicMethods(sig)
	var methodTypes []*types.Type
	for _, name := range names {
		methodTypes = append(methodTypes, sig.Methods[name].Type)
	}
	free := unify.FreeVars(nil, methodTypes...)
	if i := slices.IndexFunc(free, isUnbound); i >= 0 {
		name := names[slices.IndexFunc(methodTypes, func(t *types.Type) bool { return unify.Occurs(free[i], t) })]
		diag.Failf(d.node.Span, "This class is\n%s\nIts method %s has type %s, and %s is not a parameter of the class.",
			p.Item(item), name, p.Type(sig.Methods[name].Type), p.Type(free[i]))
	}
}

// collapseConjunctions unifies the conjuncts of the variant tags in the parameters of a class.
func collapseConjunctions(e *env.Env, d *definition) {
	var seen types.Set
	e.Ctx.NewTuple(d.class.Params...).Walk(&seen, func(t *types.Type) bool {
		if t.Kind != types.Variant {
			return true
		}
		for _, tag := range t.Row().Cases {
			conjuncts := tag.Field.Repr().Conjuncts
			for _, conjunct := range conjuncts {
				if err := unify.Unify(e, conjuncts[0], conjunct); err != nil {
					diag.Fail(printer.Mismatch(e, d.node.Span, err,
						"In this class, the argument of one tag must have both type", "and type"))
				}
			}
		}
		return true
	})
}

// checkSelfCoercions checks that every self of a subclass can be coerced to the class, if the class has done so.
func (c *Checker) checkSelfCoercions(e *env.Env, d *definition) {
	if len(d.selfCoercions) == 0 {
		return
	}
	params, self := c.ctx.InstanceParameterized(d.open.Params, d.open.Manifest)
	object := c.ctx.NewConstr(d.objectIdent.Path(), params...)
	finish, err := unify.Subtype(e, self, object)
	if err == nil {
		err = finish()
	}
	if err != nil || !unify.Expand(e, self).IsOpenObject() {
		diag.Failf(d.selfCoercions[0], "Self cannot be coerced to its own class here, as a method takes self's type as an argument:\n%s",
			printer.New(e).Expanded(object))
	}
}
