package exprs

import (
	"slices"

	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/printer"
	"caravan/compiler/typing/unify"
)

func (p *patternChecker) construct(x *ast.ConstructPattern, want *types.Type) typed.Pattern {
	ch := p.choice(want)
	constructor := ch.constructor(x.Span, x.Name)
	if p.place != "" && len(constructor.Existentials) > 0 {
		diag.Failf(x.Span, "This binding is %s, so it cannot open the existential types of %s.\nUse a match instead.",
			p.place, constructor.Name)
	}
	p.hasGADT = p.hasGADT || constructor.Generalized

	arg := x.Arg
	var annotation ast.Type
	if annotated, ok := arg.(*ast.ConstraintPattern); ok && (len(x.Existentials) > 0 || constructor.Arity() > 1) {
		arg, annotation = annotated.Pattern, annotated.Type
	} else if len(x.Existentials) > 0 {
		diag.Failf(arg.Loc(), "This argument needs a type annotation that says where the named types occur.")
	}
	written := p.constructorArguments(x, constructor, arg)
	if constructor.Inline != nil {
		rejectAnnotatedRecord(x.Arg)
	}

	withEquations := constructor.Generalized && p.place == ""
	var argTypes []*types.Type
	if annotation == nil {
		argTypes = p.argumentTypes(x.Span, constructor, want, withEquations)
	} else {
		argTypes = p.annotatedArgumentTypes(x, annotation, constructor, want, withEquations)
	}
	args := make([]typed.Pattern, len(written))
	for i, arg := range written {
		args[i] = p.value(arg, argTypes[i])
	}
	result := &typed.ConstructPattern{Node: p.node(x.Span, want), Constructor: constructor, Args: args}
	if annotation != nil && p.written != nil {
		p.written[result] = writtenForm{keepsType: true}
	}
	return result
}

// constructorArguments splits arg into one pattern for each argument of the constructor.
func (p *patternChecker) constructorArguments(x *ast.ConstructPattern, constructor *types.Constructor, arg ast.Pattern) []ast.Pattern {
	var args []ast.Pattern
	tuple, isTuple := arg.(*ast.TuplePattern)
	_, isAny := arg.(*ast.AnyPattern)
	switch arity := constructor.Arity(); {
	case isTuple && (arity > 1 || x.Attrs.Has("explicit_arity")):
		args = tuple.Elems
	case isAny && arity == 0 && len(x.Existentials) == 0:
		p.reporter.Warnf(diag.WildcardArgToConstantConstr, arg.Loc(), "this constructor has no argument for _ to match.")
	case isAny && arity > 1:
		args = slices.Repeat([]ast.Pattern{arg}, arity)
	case arg != nil:
		args = []ast.Pattern{arg}
	}
	requireArity(x.Span, x.Name, constructor, len(args))
	if constructor.Kind == types.ExtensionTag && hasUnstableMessage(constructor) && (isConstant(arg) || isTuple && slices.ContainsFunc(tuple.Elems, isConstant)) {
		p.reporter.Warnf(diag.FragileLiteralPattern, arg.Loc(),
			"this exception's argument is meant for people and may change; match _ instead.")
	}
	return args
}

// hasUnstableMessage reports whether an exception is one of the standard ones that carry only a message.
func hasUnstableMessage(exception *types.Constructor) bool {
	path := exception.Extension
	standard := path.IsPredefined() || path.Kind == types.DotPath && path.Parent.Name == "Stdlib"
	return standard && slices.Contains([]string{
		"Failure", "Invalid_argument", "Sys_error", "Match_failure", "Assert_failure", "Undefined_recursive_module",
	}, path.Name)
}

func isConstant(pattern ast.Pattern) bool {
	_, ok := pattern.(*ast.ConstantPattern)
	return ok
}

func requireArity(span source.Span, name *ast.LongIdent, constructor *types.Constructor, given int) {
	if given != constructor.Arity() {
		diag.Failf(span, "The constructor %s takes %s, but is given %s",
			name, diag.Count(constructor.Arity(), "argument"), diag.Count(given, "argument"))
	}
}

const inlineRecordEscape = "An inline record is not a value of its own: only read its fields, or give it back to its constructor."

func rejectAnnotatedRecord(x ast.Pattern) {
	switch x := x.(type) {
	case *ast.OrPattern:
		rejectAnnotatedRecord(x.Left)
		rejectAnnotatedRecord(x.Right)
	case *ast.AliasPattern:
		rejectAnnotatedRecord(x.Pattern)
	case *ast.ConstraintPattern:
		diag.Failf(x.Span, inlineRecordEscape)
	}
}

// argumentTypes requires constructor to build a want, and returns the types of its arguments with generic structure.
func (p *patternChecker) argumentTypes(span source.Span, constructor *types.Constructor, want *types.Type, withEquations bool) []*types.Type {
	if !constructor.Generalized && want.Is(constructor.TypePath()) {
		if constructor.Arity() == 0 || len(want.Repr().Args) == 0 && isGround(constructor.Args) {
			return constructor.Args
		}
	}
	p.requireHead(span, constructor, want, withEquations)
	p.ctx.Enter()
	scrutinee := p.ctx.Instance(want)
	args, result, _ := p.InstanceConstructor(constructor)
	p.refine(span, result, scrutinee, withEquations)
	p.leaveConstructor(constructor, scrutinee, result, args)
	return args
}

// isGround reports whether ts are plainly without variables, so that they need no instance.
func isGround(ts []*types.Type) bool {
	for _, t := range ts {
		if t = t.Repr(); t.Kind != types.Constr && t.Kind != types.Tuple || t.Shared() || !isGround(t.Args) {
			return false
		}
	}
	return true
}

// requireHead keeps a GADT constructor from adding an equation about the scrutinee's type constructor itself.
func (p *patternChecker) requireHead(span source.Span, constructor *types.Constructor, want *types.Type, withEquations bool) {
	if !constructor.Generalized {
		return
	}
	params := p.Env.FindType(constructor.TypePath()).Params
	head := p.ctx.NewConstr(constructor.TypePath(), p.ctx.Instances(params)...)
	p.refine(span, head, p.ctx.Instance(want), withEquations && p.AllowRecursive)
}

func (p *patternChecker) leaveConstructor(constructor *types.Constructor, scrutinee, result *types.Type, args []*types.Type) {
	if len(constructor.Existentials) > 0 {
		// Were these generalised, one existential type would stand for a family of them.
		for _, v := range unify.FreeVars(nil, result) {
			if v.Level > p.Scope {
				p.ctx.SetLevel(v, p.Scope)
			}
		}
	}
	p.leaveStructure(scrutinee, result)
	for _, arg := range args {
		p.ctx.GeneralizeStructure(arg)
	}
}

// A namedExistential is a name from C (type a) (x : t). It abbreviates a variable until that is known.
type namedExistential struct {
	ident   *types.Ident
	meaning *types.Type
}

// annotatedArgumentTypes is argumentTypes for arguments under one annotation, which may name existential types.
func (p *patternChecker) annotatedArgumentTypes(x *ast.ConstructPattern, syntax ast.Type, constructor *types.Constructor, want *types.Type, withEquations bool) []*types.Type {
	p.requireHead(x.Span, constructor, want, withEquations)
	p.ctx.Enter()
	scrutinee := p.ctx.Instance(want)
	instantiate := p.InstanceConstructor
	if len(x.Existentials) > 0 {
		instantiate = p.ctx.InstanceConstructor
	}
	args, result, existentials := instantiate(constructor)
	named := make([]namedExistential, len(x.Existentials))
	for i, name := range x.Existentials {
		named[i] = namedExistential{p.ctx.NewScopedIdent(name.Text, p.Scope), p.ctx.NewVar()}
		p.declare(named[i].ident, named[i].meaning)
	}
	annotation := p.annotation(syntax)
	p.refine(x.Span, result, scrutinee, withEquations)
	if len(args) == 1 {
		requirePattern(p.Env, syntax.Loc(), p.ctx.Instance(annotation), args[0])
		args = []*types.Type{p.ctx.Instance(annotation)}
	} else {
		requirePattern(p.Env, syntax.Loc(), p.ctx.Instance(annotation), p.ctx.NewTuple(args...))
		args = unify.Expand(p.Env, p.ctx.Instance(annotation)).Args
	}
	if len(named) > 0 {
		p.nameExistentials(syntax.Loc(), annotation, named, existentials)
	}
	p.leaveConstructor(constructor, scrutinee, result, args)
	return args
}

// declare binds, or rebinds, a type of the pattern's scope. It is abstract if manifest is nil.
func (p *patternChecker) declare(ident *types.Ident, manifest *types.Type) {
	decl := unify.NewAbstractType(manifest, types.LowestLevel, types.Defined)
	p.Env = p.Env.Add(ident, decl)
	if p.opened != nil {
		p.opened = p.opened.Add(ident, decl)
	}
	p.ctx.ForgetExpansions()
}

// nameExistentials gives each of the constructor's existentials to one name. The other names must
// stand for distinct types that this constructor's equations introduced.
func (p *patternChecker) nameExistentials(span source.Span, annotation *types.Type, named []namedExistential, existentials []*types.Type) {
	var taken []*types.Ident
	for _, n := range named {
		taken = append(taken, n.ident)
	}
	for _, existential := range existentials {
		i := slices.IndexFunc(named, func(n namedExistential) bool { return existential.Is(n.ident.Path()) })
		if i < 0 {
			diag.Failf(span, "The type %s leaves an existential type of the constructor without a name", printer.Type(p.Env, annotation))
		}
		p.declare(named[i].ident, nil)
		requirePattern(p.Env, span, existential, named[i].meaning)
		named = slices.Delete(named, i, i+1)
	}
	for _, n := range named {
		t := unify.Expand(p.Env, n.meaning)
		var problem string
		switch {
		case t.Kind != types.Constr || t.Path.Kind != types.IdentPath || len(t.Args) > 0:
			problem = "is not abstract"
		case slices.Contains(taken, t.Path.Ident):
			problem = "has a name already"
		case t.Path.Ident.Scope != p.Scope || t.Path.Ident.Stamp < n.ident.Stamp:
			problem = "was introduced earlier"
		}
		if problem != "" {
			diag.Failf(span, "%s must name a new type that this constructor introduces,\nbut the annotation makes it %s, which %s.",
				n.ident, printer.Type(p.Env, t), problem)
		}
		taken = append(taken, t.Path.Ident)
		p.declare(n.ident, p.ctx.Duplicate(t))
	}
}
