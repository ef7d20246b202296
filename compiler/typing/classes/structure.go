package classes

import (
	"slices"
	"strings"

	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/annot"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/exprs"
	"caravan/compiler/typing/printer"
	"caravan/compiler/typing/unify"
)

// A body is an object ... end being checked. A first pass declares all its
// members, so that the second can check methods that call each other in any order.
type body struct {
	*Checker
	setting setting
	result  *typed.ClassStructure
	sig     *types.ClassSignature
	// building is the scope of what runs before the object exists: initial values and parents.
	// running is the scope of methods and initialisers. Both grow with the fields.
	building, running *env.Env

	methods, variables members
	// code checks the methods and initialisers.
	code []func()
}

// members records which names have a definition, and which have one in this very body.
type members struct {
	kind          string
	warning       diag.Warning
	concrete, own map[string]bool
}

func newMembers(kind string, warning diag.Warning) members {
	return members{kind, warning, map[string]bool{}, map[string]bool{}}
}

func (c *Checker) structure(e *env.Env, s setting, span source.Span, syntax *ast.ClassStructure) *typed.ClassStructure {
	defer c.reporter.Restore(c.reporter.State)
	outerState, sig := c.reporter.State, newSignature(c.ctx)
	scope := &types.ClassScope{
		Sig: sig, Self: c.ctx.NewIdent("self"), Sealed: !s.virtual,
		Vars: map[string]*types.Ident{}, Ancestors: map[*types.Ident]*types.ClassSignature{},
	}
	b := &body{
		Checker: c, setting: s, result: &typed.ClassStructure{Scope: scope, IsValue: true}, sig: sig, building: e, running: e,
		methods: newMembers("method", diag.MethodOverride), variables: newMembers("instance variable", diag.InstanceVariableOverride),
	}
	if s.what != immediateObject {
		keepOpen(e, s, sig)
	}
	b.bindSelf(syntax.Self)
	for _, field := range syntax.Fields {
		if floating, ok := field.(*ast.AttributeItem); ok {
			c.reporter.Apply(floating.Attribute)
		} else {
			b.declare(field)
		}
	}
	refuseVirtuals(s, span, sig)
	catchUp(e, s, span, sig)
	if s.what == immediateObject {
		b.close(span)
	}
	b.generalizeSpines()
	for _, check := range b.code {
		check()
	}
	c.reporter.Restore(outerState)
	if exposed := catchUp(e, s, span, sig); len(exposed) > 0 {
		c.reporter.Warnf(diag.ImplicitPublicMethods, span, "the way that self is used makes these private methods public: %s.", strings.Join(exposed, " "))
	}
	return b.result
}

// bind adds a name that only methods and initialisers may use.
func (b *body) bind(id *types.Ident, value *types.Value) {
	value.Class = b.result.Scope
	b.running = b.running.AddValue(id, value)
	b.building = b.building.AddValue(id, &types.Value{Kind: types.UnavailableValue, Type: value.Type})
}

func (b *body) bindSelf(pattern ast.Pattern) {
	t := b.ctx.NewVar()
	_, names := b.exprs.CheckPattern(b.building, "the self of a class", pattern, t)
	requireSelf(b.building, pattern.Loc(), t, b.sig)
	b.bind(b.ctx.NewIdent(exprs.SelfName), &types.Value{Kind: types.SelfValue, Type: b.sig.Self})
	for _, name := range names {
		value := &types.Value{Info: types.Info{Span: name.Span}, Kind: types.SelfValue, Type: name.Type}
		if warning := diag.UnusedVarStrict; name.Ident.Name[0] != '_' {
			if name.IsAlias {
				warning = diag.UnusedVar
			}
			value.Usage = b.running.TrackAs(warning, name.Span, "the variable "+name.Ident.Name+" is never used.")
		}
		b.bind(name.Ident, value)
	}
}

// close ends the type of an immediate object.
func (b *body) close(span source.Span) {
	fields, end := unify.Expand(b.building, b.sig.Self).Methods()
	if slices.ContainsFunc(fields, func(m types.Method) bool { return m.Name == types.DummyMethod }) {
		diag.Failf(span, "This object has type %s\nwhich is also that of self in an enclosing class, and subclasses may add methods to that.",
			printer.Type(b.building, b.sig.Self))
	}
	if end.Kind == types.Var {
		b.ctx.Link(end, b.ctx.At(end.Level).NewNil())
	}
}

// generalizeSpines gives each call on self its own copy of what is known of the method's type.
func (b *body) generalizeSpines() {
	for _, name := range b.sig.MethodNames() {
		m := b.sig.Methods[name]
		original := m.Type
		b.ctx.GeneralizeSpine(original)
		m.Type = b.ctx.GenericInstance(original)
		b.sig.Methods[name] = m
		// The levels were as low as this a moment ago, so nothing can escape.
		_ = unify.UpdateLevel(b.building, b.ctx.Level, original)
	}
}

func (b *body) declare(syntax ast.ClassField) {
	defer b.reporter.Restore(b.reporter.Enter(syntax.Attributes()))
	switch syntax := syntax.(type) {
	case *ast.InheritField:
		b.inherit(syntax)
	case *ast.ValField:
		b.variable(syntax)
	case *ast.MethodField:
		b.method(syntax)
	case *ast.ConstraintField:
		b.constrain(b.building, syntax.Span, syntax.Left, syntax.Right)
	case *ast.InitializerField:
		field := &typed.InitializerField{}
		b.result.Fields = append(b.result.Fields, field)
		b.later(func(e *env.Env) { field.Body = b.exprs.Expect(e, syntax.Expr, b.ctx.NewConstr(types.UnitPath)) })
	case *ast.ExtensionItem:
		diag.Fail(annot.ExtensionError(syntax.Extension, syntax.Span))
	}
}

// later queues the checking of code, in the scope and with the warning settings of this place.
func (b *body) later(check func(*env.Env)) {
	e, state := b.running, b.reporter.State
	b.code = append(b.code, func() {
		b.reporter.Restore(state)
		b.ctx.RaiseNonGen()
		check(e)
		b.ctx.Leave()
	})
}

func (b *body) inherit(syntax *ast.InheritField) {
	s := b.setting.inherited()
	s.what = "class"
	field := &typed.InheritField{Class: b.classExpr(b.building, s, syntax.Class)}
	parent := field.Class.Base().Type
	inherit(b.building, s, syntax.Span, b.sig, parent, true)
	b.result.Fields, b.result.IsValue = append(b.result.Fields, field), false

	from := parent.Signature()
	methods := b.methods.inherit(from.MethodNames(), func(name string) bool { return from.Methods[name].Virtual })
	variables := b.variables.inherit(from.VarNames(), func(name string) bool { return from.Vars[name].Virtual })
	if syntax.Override && len(methods)+len(variables) == 0 {
		diag.Failf(syntax.Span, "inherit! promises to override something, but this class replaces no method or instance variable.")
	}
	if !syntax.Override {
		b.warnOverridden(syntax.Span, &b.methods, methods)
		b.warnOverridden(syntax.Span, &b.variables, variables)
	}
	for _, name := range from.VarNames() {
		b.bindVariable(name)
	}
	if name := syntax.As.Text; name != "" {
		field.Ancestor = b.ctx.NewIdent(name)
		b.result.Scope.Ancestors[field.Ancestor] = from
		value := &types.Value{Info: types.Info{Span: syntax.As.Span}, Kind: types.AncestorValue, Type: b.sig.Self}
		if name[0] != '_' {
			value.Usage = b.running.TrackAs(diag.UnusedAncestor, syntax.Span, "the ancestor "+name+" is never used.")
		}
		b.bind(field.Ancestor, value)
	}
}

// inherit records the definitions among names, and returns those that replace another.
func (m *members) inherit(names []string, isVirtual func(string) bool) (overridden []string) {
	for _, name := range slices.DeleteFunc(names, isVirtual) {
		if m.concrete[name] {
			overridden = append(overridden, name)
		}
		m.concrete[name] = true
	}
	return overridden
}

func (b *body) warnOverridden(span source.Span, m *members, names []string) {
	if len(names) > 0 {
		b.reporter.Warnf(m.warning, span, "this class replaces earlier %ss: %s. Write inherit! if that is meant.", m.kind, strings.Join(names, " "))
	}
}

// define records a definition in this body.
func (b *body) define(span source.Span, m *members, name string, override bool) {
	switch {
	case m.own[name]:
		diag.Failf(span, "This object defines the %s %s twice", m.kind, name)
	case override && !m.concrete[name]:
		diag.Failf(span, "The ! promises to override, but there is no earlier %s %s", m.kind, name)
	case !override && m.concrete[name]:
		b.reporter.Warnf(m.warning, span, "this replaces the inherited %s %s. Add ! to its keyword if that is meant.", m.kind, name)
	}
	m.own[name], m.concrete[name] = true, true
}

func (b *body) bindVariable(name string) {
	id, v := b.result.Scope.Vars[name], b.sig.Vars[name]
	if id == nil {
		id = b.ctx.NewIdent(name)
		b.result.Scope.Vars[name] = id
	}
	b.bind(id, &types.Value{Kind: types.InstanceVariable, Type: v.Type, Mutable: v.Mutable})
}

func (b *body) variable(syntax *ast.ValField) {
	field := &typed.ValField{Name: syntax.Name.Text}
	v := types.ClassVar{Mutable: syntax.Mutable, Virtual: syntax.Virtual != nil}
	if v.Virtual {
		v.Type = b.vars.Type(b.building, syntax.Virtual, false)
	} else {
		b.define(syntax.Span, &b.variables, field.Name, syntax.Override)
		field.Value = b.exprs.Infer(b.building, syntax.Expr)
		v.Type = field.Value.Base().Type
	}
	addVariable(b.building, syntax.Span, b.sig, field.Name, v, true)
	if b.result.Scope.Vars[field.Name] == nil {
		b.bindVariable(field.Name)
	}
	b.result.Fields = append(b.result.Fields, field)
	b.result.IsValue = b.result.IsValue && !v.Mutable && (v.Virtual || exprs.IsValue(field.Value))
}

func (b *body) method(syntax *ast.MethodField) {
	e, name := b.building, syntax.Name.Text
	if syntax.Virtual != nil {
		addMethod(e, syntax.Span, b.sig, name, method{syntax.Private, true, b.methodType(e, syntax.Virtual)})
		return
	}
	b.define(syntax.Span, &b.methods, name, syntax.Override)
	definition, t := syntax.Expr.(*ast.PolyExpr), b.ctx.NewVar()
	if definition.Type != nil {
		t = b.methodType(e, definition.Type)
	}
	addMethod(e, syntax.Span, b.sig, name, method{syntax.Private, false, t})
	if t.IsVar() {
		requireMember(e, syntax.Span, "method "+name, b.ctx.NewPoly(b.ctx.NewVar()), t)
	}
	if t = t.Repr(); t.Kind == types.Poly {
		_, declared := b.ctx.InstancePoly(t, false, false)
		requireMember(e, syntax.Span, "method "+name, b.exprs.Approximate(e, definition.Body), declared)
	}
	field := &typed.MethodField{Name: name}
	b.result.Fields = append(b.result.Fields, field)
	b.later(func(e *env.Env) { field.Body = b.exprs.Expect(e, definition, b.sig.Methods[name].Type) })
}
