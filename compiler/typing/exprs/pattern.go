package exprs

import (
	"slices"

	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/annot"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/printer"
	"caravan/compiler/typing/unify"
)

// A patternChecker checks the pattern of one case, or those of one group of bindings.
type patternChecker struct {
	*Checker
	// Pattern holds the environment, which grows by existential types and GADT equations.
	unify.Pattern
	// opened resolves names inside M.(...), and is nil elsewhere.
	opened *env.Env
	// place describes the binding, after "is", if it is one that can have no existential types or equations.
	place string
	// moduleScope is the scope of unpacked modules, or 0 if there may be none.
	moduleScope types.Level

	names nameTable
	bound []Variable
	// deferred ties the variables of annotations to those of the enclosing phrase.
	deferred []func()
	// exceptions collects the patterns under "exception".
	exceptions []typed.Pattern
	// variants collects the polymorphic variant patterns, whose rows are settled afterwards.
	variants []*typed.VariantPattern
	hasGADT  bool
	// written is set under an alias, whose type depends on more than the typed pattern shows.
	written map[typed.Pattern]writtenForm
}

func (c *Checker) newPatternChecker(e *env.Env, scope types.Level) patternChecker {
	return patternChecker{Checker: c, Pattern: unify.Pattern{Env: e, Scope: scope}}
}

// scope returns the environment in which names are looked up.
func (p *patternChecker) scope() *env.Env {
	if p.opened != nil {
		return p.opened
	}
	return p.Env
}

// node describes a pattern that has just the expected type.
func (p *patternChecker) node(span source.Span, want *types.Type) typed.Node {
	return node(p.Env, span, p.ctx.Instance(want))
}

// refine unifies got with want, and may add equations if withEquations.
func (p *patternChecker) refine(span source.Span, got, want *types.Type, withEquations bool) {
	if !withEquations {
		requirePattern(p.Env, span, got, want)
	} else if err := p.Unify(got, want); err != nil {
		diag.Fail(patternMismatch(p.Env, span, err))
	}
}

// value checks a pattern that matches values of type want.
func (p *patternChecker) value(x ast.Pattern, want *types.Type) typed.Pattern {
	return p.pattern(x, want, false)
}

// pattern is value, but allows exception patterns if mayRaise. It moves those to p.exceptions, and
// returns nil if nothing else is left.
func (p *patternChecker) pattern(x ast.Pattern, want *types.Type, mayRaise bool) typed.Pattern {
	if attrs := x.Attributes(); len(attrs) > 0 {
		defer p.reporter.Restore(p.reporter.Enter(attrs))
	}
	switch x := x.(type) {
	case *ast.AnyPattern:
		return &typed.AnyPattern{Node: p.node(x.Span, want)}
	case *ast.VarPattern:
		n := p.node(x.Span, want)
		return &typed.VarPattern{Node: n, Ident: p.bind(x.Name.Text, Variable{Type: n.Type, Span: x.Span, Attrs: x.Attrs})}
	case *ast.UnpackPattern:
		return p.unpack(x, want)
	case *ast.AliasPattern:
		return p.alias(x, want)
	case *ast.ConstantPattern:
		return p.literal(x.Span, literalValue(x.Span, x.Value), want)
	case *ast.IntervalPattern:
		return p.interval(x, want)
	case *ast.TuplePattern:
		return p.tuple(x, want)
	case *ast.ConstructPattern:
		return p.construct(x, want)
	case *ast.VariantPattern:
		return p.variant(x, want)
	case *ast.TypePattern:
		return p.variantsOfType(x, want)
	case *ast.RecordPattern:
		return p.record(x, want)
	case *ast.ArrayPattern:
		element := p.contents(x.Span, types.ArrayPath, want, false)
		elems := make([]typed.Pattern, len(x.Elems))
		for i, elem := range x.Elems {
			elems[i] = p.value(elem, element)
		}
		return &typed.ArrayPattern{Node: p.node(x.Span, want), Elems: elems}
	case *ast.LazyPattern:
		inner := p.value(x.Pattern, p.contents(x.Span, types.LazyPath, want, false))
		return &typed.LazyPattern{Node: p.node(x.Span, want), Pattern: inner}
	case *ast.OrPattern:
		return p.alternatives(x, want, mayRaise)
	case *ast.ConstraintPattern:
		return p.annotatedPattern(x, want, mayRaise)
	case *ast.OpenPattern:
		outer := p.opened
		path, _ := p.scope().LookupModule(x.Module)
		p.opened = p.scope().Open(path, x.Module.Span, env.OpenOptions{})
		inner := p.pattern(x.Pattern, want, mayRaise)
		p.opened = outer
		return inner
	case *ast.ExceptionPattern:
		if !mayRaise {
			diag.Failf(x.Span, "An exception pattern must be a whole case of a match, or an alternative of one.")
		}
		p.exceptions = append(p.exceptions, p.value(x.Pattern, p.ctx.Generic().NewConstr(types.ExnPath)))
		return nil
	case *ast.ExtensionPattern:
		panic(annot.ExtensionError(x.Extension, x.Span))
	}
	panic(diag.Errorf(x.Loc(), "An effect pattern must be a whole case of a match or a try."))
}

func (p *patternChecker) unpack(x *ast.UnpackPattern, want *types.Type) typed.Pattern {
	n := p.node(x.Span, want)
	if x.Name.Text == "" {
		return &typed.AnyPattern{Node: n}
	}
	if p.moduleScope == 0 {
		diag.Failf(x.Span, "A module cannot be unpacked by this kind of binding.")
	}
	return &typed.VarPattern{Node: n, Ident: p.bind(x.Name.Text, Variable{Type: n.Type, Span: x.Name.Span, IsModule: true})}
}

func (p *patternChecker) literal(span source.Span, value typed.Constant, want *types.Type) typed.Pattern {
	t := p.ctx.NewConstr(constantTypes[value.Kind])
	if err := unify.Unify(p.Env, t, p.ctx.Instance(want)); err != nil {
		diag.Fail(patternMismatch(p.Env, span, err).WithHint(literalHint(value, unify.Expand(p.Env, want))))
	}
	return &typed.ConstantPattern{Node: node(p.Env, span, t), Value: value}
}

func (p *patternChecker) interval(x *ast.IntervalPattern, want *types.Type) typed.Pattern {
	if x.Low.Kind != ast.CharConstant || x.High.Kind != ast.CharConstant {
		diag.Failf(x.Span, "A range pattern must be between two characters.")
	}
	low, high := int64(min(x.Low.Text[0], x.High.Text[0])), int64(max(x.Low.Text[0], x.High.Text[0]))
	result := p.literal(x.Span, typed.Constant{Kind: typed.CharConstant, Int: low}, want)
	n := *result.Base()
	for char := low + 1; char <= high; char++ {
		next := &typed.ConstantPattern{Node: n, Value: typed.Constant{Kind: typed.CharConstant, Int: char}}
		result = &typed.OrPattern{Node: n, Left: result, Right: next}
	}
	return result
}

func (p *patternChecker) tuple(x *ast.TuplePattern, want *types.Type) typed.Pattern {
	parts := p.components(x.Span, len(x.Elems), want, false)
	elems, elemTypes := make([]typed.Pattern, len(x.Elems)), make([]*types.Type, len(x.Elems))
	for i, elem := range x.Elems {
		elems[i] = p.value(elem, parts[i])
		elemTypes[i] = elems[i].Base().Type
	}
	return &typed.TuplePattern{Node: node(p.Env, x.Span, p.ctx.NewTuple(elemTypes...)), Elems: elems}
}

// components requires want to be a tuple of n types, and returns them.
func (p *patternChecker) components(span source.Span, n int, want *types.Type, withEquations bool) []*types.Type {
	if t := want.Repr(); t.Kind == types.Tuple && len(t.Args) == n {
		return t.Args
	}
	parts := p.ctx.Generic().NewVars(n)
	p.refine(span, p.ctx.Generic().NewTuple(parts...), p.ctx.GenericInstance(want), withEquations)
	return parts
}

// contents requires want to be the container type applied to some type, and returns that.
func (p *patternChecker) contents(span source.Span, container *types.Path, want *types.Type, withEquations bool) *types.Type {
	element := p.ctx.Generic().NewVar()
	p.refine(span, p.ctx.Generic().NewConstr(container, element), p.ctx.GenericInstance(want), withEquations)
	return element
}

// alternatives checks an or-pattern. The equations of each alternative hold only inside it.
func (p *patternChecker) alternatives(x *ast.OrPattern, want *types.Type, mayRaise bool) typed.Pattern {
	var chain []*ast.OrPattern
	for next, ok := x, true; ok; next, ok = next.Left.(*ast.OrPattern) {
		chain = append(chain, next)
	}
	result, variables := p.alternative(chain[len(chain)-1].Left, want, mayRaise)
	t := p.ctx.Instance(want)
	for _, or := range slices.Backward(chain) {
		right, rightVariables := p.alternative(or.Right, want, mayRaise)
		if len(variables)+len(rightVariables) > 0 {
			p.requireSameVariables(or.Span, variables, rightVariables)
		}
		result = either(node(p.Env, or.Span, t), result, right)
	}
	p.setBound(variables, true)
	p.bound = append(p.bound, variables...)
	return result
}

// alternative checks one side of an or-pattern, and returns its variables without binding them.
func (p *patternChecker) alternative(x ast.Pattern, want *types.Type, mayRaise bool) (typed.Pattern, []Variable) {
	outer, opened, boundBefore := p.Pattern, p.opened, len(p.bound)
	p.ctx.Enter()
	p.Scope = p.ctx.Level
	result := p.pattern(x, want, mayRaise)
	p.ctx.Leave()
	variables := slices.Clone(p.bound[boundBefore:])
	if p.Env != outer.Env {
		for _, v := range variables {
			p.requireInScope(p.Env, v.Span, p.ctx.Level, v.Type)
		}
	}
	p.setBound(variables, false)
	p.Pattern, p.opened, p.bound = outer, opened, p.bound[:boundBefore]
	return result, variables
}

// either joins two patterns, of which one may be missing.
func either(n typed.Node, left, right typed.Pattern) typed.Pattern {
	switch {
	case left == nil:
		return right
	case right == nil:
		return left
	}
	return &typed.OrPattern{Node: n, Left: left, Right: right}
}

// requireInScope fails if t depends on a type or an equation that is not visible at level.
func (c *Checker) requireInScope(e *env.Env, span source.Span, level types.Level, t *types.Type) {
	if err := unify.CheckScopeEscape(e, level, t); err != nil {
		diag.Failf(span, "This pattern has type %s\n%s", printer.Type(e, t), printer.Explain(e, err))
	}
}

func (p *patternChecker) annotatedPattern(x *ast.ConstraintPattern, want *types.Type, mayRaise bool) typed.Pattern {
	if _, isPoly := x.Type.(*ast.PolyType); isPoly {
		return p.polymorphicPattern(x, want)
	}
	annotation := p.annotation(x.Type)
	t := p.ctx.Instance(annotation)
	requirePattern(p.Env, x.Span, t, p.ctx.Instance(want))
	inner := p.pattern(x.Pattern, annotation, mayRaise)
	if inner == nil {
		return nil
	}
	inner.Base().Type = t
	if p.written != nil {
		form := p.written[inner]
		form.annotations = append(form.annotations, scopedAnnotation{x.Type, p.scope()})
		p.written[inner] = form
	}
	return inner
}

// polymorphicPattern checks x : 'a. t. The pattern has the Poly type, and its variable the scheme.
func (p *patternChecker) polymorphicPattern(x *ast.ConstraintPattern, want *types.Type) typed.Pattern {
	poly, force := p.variables.Delayed(p.scope(), x.Type)
	p.deferred = append(p.deferred, force)
	requirePattern(p.Env, x.Span, poly, p.ctx.Instance(want))
	p.ctx.EnterAt(types.GenericLevel)
	_, scheme := p.ctx.InstancePoly(poly.Repr(), false, true)
	inner := p.value(x.Pattern, scheme)
	p.ctx.Leave()
	inner.Base().Type = poly
	return inner
}

// annotation translates a type in a pattern, with generic structure.
func (p *patternChecker) annotation(syntax ast.Type) *types.Type {
	p.ctx.Enter()
	t, force := p.variables.Delayed(p.scope(), syntax)
	p.leaveStructure(t)
	p.deferred = append(p.deferred, force)
	return t
}

// tieAnnotations unifies the type variables named in the pattern with those outside it.
func (p *patternChecker) tieAnnotations() {
	for _, force := range p.deferred {
		force()
	}
	p.deferred = nil
}

// patternFeatures says what may be in a pattern, before it is checked.
type patternFeatures struct {
	constructors, variants, modules bool
}

func (f *patternFeatures) add(x ast.Pattern) {
	switch x.(type) {
	case *ast.UnpackPattern:
		f.modules = true
	case *ast.TypePattern, *ast.VariantPattern:
		f.variants = true
	case *ast.ConstructPattern:
		f.constructors = true
	}
	eachSubpattern(x, f.add)
}

// eachSubpattern calls visit on the direct children of x.
func eachSubpattern(x ast.Pattern, visit func(ast.Pattern)) {
	var children []ast.Pattern
	var only ast.Pattern
	switch x := x.(type) {
	case *ast.VariantPattern:
		only = x.Arg
	case *ast.ConstructPattern:
		only = x.Arg
	case *ast.AliasPattern:
		only = x.Pattern
	case *ast.ConstraintPattern:
		only = x.Pattern
	case *ast.LazyPattern:
		only = x.Pattern
	case *ast.OpenPattern:
		only = x.Pattern
	case *ast.ExceptionPattern:
		only = x.Pattern
	case *ast.OrPattern:
		visit(x.Left)
		visit(x.Right)
	case *ast.RecordPattern:
		for _, field := range x.Fields {
			visit(field.Pattern)
		}
	case *ast.TuplePattern:
		children = x.Elems
	case *ast.ArrayPattern:
		children = x.Elems
	}
	if only != nil {
		visit(only)
	}
	for _, child := range children {
		visit(child)
	}
}

func (p *patternChecker) choice(want *types.Type) choice {
	return choice{checker: p.Checker, scope: p.scope(), e: p.Env, construct: "pattern", use: types.Read, want: expectation{typ: want}}
}
