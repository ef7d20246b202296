package exprs

import (
	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/letrec"
	"caravan/compiler/typing/unify"
)

// A group is the bindings of one let.
type group struct {
	rec     bool
	written []*ast.ValueBinding
	// place describes the group to someone who puts an existential type in it.
	place    string
	topLevel bool
	// moduleScope is the scope of the modules that the patterns unpack, or 0 if there may be none.
	moduleScope types.Level

	bindings []binding
	// variables holds those of all the bindings, in order.
	variables []Variable
}

// A binding is a member of a group.
type binding struct {
	*typed.Binding
	value     ast.Expr
	variables []Variable
	// univars stand for the variables of a polymorphic annotation while the value is checked.
	univars []*types.Type
}

func (c *Checker) let(e *env.Env, x *ast.LetExpr, want expectation) typed.Expr {
	var features patternFeatures
	for _, written := range x.Bindings {
		features.add(written.Pattern)
	}
	g := &group{rec: x.Rec, written: x.Bindings}
	switch first := x.Bindings[0]; {
	case x.Rec:
		g.place = "recursive"
	case len(x.Bindings) > 1:
		g.place = "one of a group"
	case len(first.Attrs) > 0 || !features.constructors:
		g.place = "marked with an attribute"
	default:
		// The constructor may bring existential types and equations, as it would in a match.
		pattern, value := spellOut(first)
		cases := []*ast.Case{{Pattern: pattern, Body: x.Body}}
		return c.matchExpr(e, &ast.MatchExpr{Node: ast.Node{Span: x.Span}, Scrutinee: value, Cases: cases}, want, true)
	}
	if features.modules {
		c.ctx.Enter()
		g.moduleScope = c.ctx.NewScope()
	}
	inner := c.checkGroup(e, g)
	body := c.check(inner, x.Body, want)
	if features.modules {
		c.ctx.Leave()
		c.requireOf(inner, body, expectation{typ: c.ctx.NewVar()})
	}
	return &typed.LetExpr{Node: node(e, x.Span, typeOf(body)), Rec: x.Rec, Bindings: g.typedBindings(), Body: body}
}

func (g *group) typedBindings() []*typed.Binding {
	bindings := make([]*typed.Binding, len(g.bindings))
	for i, b := range g.bindings {
		bindings[i] = b.Binding
	}
	return bindings
}

// checkGroup checks and generalises the bindings of g, and returns e with them added.
func (c *Checker) checkGroup(e *env.Env, g *group) *env.Env {
	c.ctx.Enter()
	c.groupPatterns(e, g)
	inner := addValues(e, g.variables)
	var scope *env.Env
	if g.rec {
		scope = c.addModules(inner, g.variables)
	} else {
		scope = hintMissingRec(e, g)
	}
	uses := c.trackGroup(e, g)
	for i := range g.bindings {
		uses.enter(i)
		c.bindingValue(scope, g.written[i], &g.bindings[i])
	}
	uses.finish()
	c.ctx.Leave()
	c.generalizeGroup(e, g)
	for i, b := range g.bindings {
		if discardsValue(g.written[i].Pattern) && g.written[i].Constraint == nil {
			saved := c.reporter.Enter(g.written[i].Attrs)
			c.checkDiscarded(b.Expr, false)
			c.reporter.Restore(saved)
		}
	}
	if g.rec {
		letrec.Check(g.typedBindings())
	} else {
		g.noteOperations()
	}
	return c.addModules(inner, g.variables)
}

// noteOperations remembers the names that stand for a polymorphic comparison or hash at any type.
func (g *group) noteOperations() {
	for _, b := range g.bindings {
		if _, isName := b.Pattern.(*typed.VarPattern); isName && len(b.variables) == 1 {
			if t := typeOf(b.Expr).Repr(); t.Kind == types.Arrow && t.Param().Repr().Kind == types.Var {
				b.variables[0].value.Operation = typed.OperationOf(b.Expr)
			}
		}
	}
}

// groupPatterns checks the left-hand sides.
func (c *Checker) groupPatterns(e *env.Env, g *group) {
	p := c.newPatternChecker(e, c.ctx.Level)
	p.place, p.moduleScope = g.place, g.moduleScope
	g.bindings = make([]binding, len(g.written))
	ends := make([]int, len(g.written))
	for i, written := range g.written {
		saved := c.reporter.Enter(written.Attrs)
		syntax, value := spellOut(written)
		pattern := p.value(syntax, c.ctx.NewVar())
		c.reporter.Restore(saved)
		g.bindings[i], ends[i] = binding{Binding: &typed.Binding{Span: written.Span, Pattern: pattern}, value: value}, len(p.bound)
		if g.rec {
			g.bindings[i].Pattern = recursiveName(pattern)
			t := pattern.Base().Type.Repr()
			if t.Kind == types.Poly {
				_, t = c.ctx.InstancePoly(t, false, true)
			}
			requirePattern(e, pattern.Base().Span, t, c.Approximate(e, value))
		}
		c.settleVariants([]typed.Pattern{pattern}, p.variants)
		p.variants = nil
	}
	p.tieAnnotations()
	g.variables = p.bound
	start := 0
	for i, end := range ends {
		g.bindings[i].variables, start = g.variables[start:end], end
	}
}

// recursiveName returns the left-hand side of a recursive binding as a plain variable.
func recursiveName(pattern typed.Pattern) *typed.VarPattern {
	switch pattern := pattern.(type) {
	case *typed.VarPattern:
		return pattern
	case *typed.AliasPattern:
		if _, isAny := pattern.Pattern.(*typed.AnyPattern); isAny {
			return &typed.VarPattern{Node: pattern.Node, Ident: pattern.Ident}
		}
	}
	panic(diag.Errorf(pattern.Base().Span, "A let rec can only bind a name, not a pattern."))
}

// hintMissingRec lets an error about one of the functions that g defines suggest "rec".
func hintMissingRec(e *env.Env, g *group) *env.Env {
	for _, written := range g.written {
		name, isVariable := written.Pattern.(*ast.VarPattern)
		if _, isFunction := written.Expr.(*ast.FunctionExpr); isVariable && isFunction {
			e = e.AddMissingRec(name.Name.Text, g.written[0].Span)
		}
	}
	return e
}

// bindingValue checks a right-hand side, and that the pattern matches all its values.
func (c *Checker) bindingValue(e *env.Env, written *ast.ValueBinding, b *binding) {
	defer c.reporter.Restore(c.reporter.Enter(written.Attrs))
	pattern := b.Pattern.Base()
	want := pattern.Type.Repr()
	if want.Kind == types.Poly {
		b.univars, want = c.ctx.InstancePoly(want, true, true)
	}
	b.Expr = c.Expect(e, b.value, want)
	c.applyAttributes(b.Expr, written.Attrs, false)
	b.Total = c.isTotal(e, b.Pattern)
}

func (c *Checker) generalizeGroup(e *env.Env, g *group) {
	for _, b := range g.bindings {
		if !IsValue(b.Expr) {
			unify.LowerContravariant(e, b.Pattern.Base().Type)
			if b.univars != nil {
				unify.LowerContravariant(e, typeOf(b.Expr))
			}
		}
	}
	for _, v := range g.variables {
		// The scheme of a polymorphic annotation is generic at its root, but may not be throughout.
		c.ctx.Generalize(c.ctx.At(c.ctx.Level + 1).Instance(v.Type))
	}
	for _, b := range g.bindings {
		if pattern := b.Pattern.Base(); pattern.Type.Repr().Kind == types.Poly {
			c.requireGeneral(e, "definition", b.Expr, pattern.Type, b.univars)
			pattern.Type = typeOf(b.Expr)
		} else {
			c.ctx.Generalize(typeOf(b.Expr))
		}
	}
}

// CheckBindings checks a let that is a structure item. After an error it reports that, and binds
// the names at a type that fits any use, so that the rest of the file can be checked.
func (c *Checker) CheckBindings(e *env.Env, item *ast.LetItem) (*typed.LetItem, []types.Item, *env.Env) {
	g := &group{rec: item.Rec, written: item.Bindings, place: "at top level", topLevel: true}
	c.variables.Reset()
	var inner *env.Env
	succeeded, doubtful := c.Phrase(e, func() { inner = c.checkGroup(e, g) })
	if !succeeded {
		g.bindings, g.variables = nil, c.placeholders(item.Bindings)
		inner = addValues(e, g.variables)
	}
	items := make([]types.Item, len(g.variables))
	for i, v := range g.variables {
		v.value.Doubtful = doubtful
		items[i] = types.Item{Ident: v.Ident, Decl: v.value}
	}
	return &typed.LetItem{Rec: item.Rec, Bindings: g.typedBindings()}, items, inner
}
