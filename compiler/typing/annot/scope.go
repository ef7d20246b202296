// Package annot turns type expressions into types, and keeps the scope of their named variables.
package annot

import (
	"maps"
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

// Scope holds the named type variables of the phrase being checked.
type Scope struct {
	ctx       *types.Context
	variables map[string]*types.Type
	// level is where the variables live, so that only the whole phrase generalises them.
	level types.Level
}

// NewScope returns a scope without variables.
func NewScope(ctx *types.Context) *Scope {
	s := &Scope{ctx: ctx}
	s.Reset()
	return s
}

// Reset forgets all variables. New ones belong to the definition that is about to be entered.
func (s *Scope) Reset() { s.variables, s.level = nil, s.ctx.Level+1 }

// Narrow starts a scope at the current level, whose new variables restore forgets.
func (s *Scope) Narrow() (restore func()) {
	outer := *s
	s.variables, s.level = maps.Clone(s.variables), s.ctx.Level
	return func() { *s = outer }
}

func (s *Scope) declare(name string) *types.Type {
	if s.variables == nil {
		s.variables = map[string]*types.Type{}
	}
	s.variables[name] = s.ctx.At(s.level).NewNamedVar(name)
	return s.variables[name]
}

func checkVariableName(name string, span source.Span) {
	if strings.HasPrefix(name, "_") {
		diag.Failf(span, "The name '%s starts with an underscore, which is kept for the weak variables in messages", name)
	}
}

// Param returns the variable that a declaration's parameter binds.
func (s *Scope) Param(_ *env.Env, param ast.Type) *types.Type {
	variable, named := param.(*ast.VarType)
	if !named {
		return s.ctx.At(s.level).NewNamedVar("_")
	}
	checkVariableName(variable.Name, variable.Span)
	if s.variables[variable.Name] != nil {
		diag.Failf(variable.Span, "Another parameter of this type has the same name")
	}
	return s.declare(variable.Name)
}

// Type translates a type expression. If closed, it may have no wildcard and no variable that is not in scope.
func (s *Scope) Type(e *env.Env, syntax ast.Type, closed bool) *types.Type {
	return s.TypeWith(e, syntax, closed, nil)
}

// TypeWith is Type under explicitly quantified variables.
func (s *Scope) TypeWith(e *env.Env, syntax ast.Type, closed bool, univars Univars) *types.Type {
	x := translator{Scope: s, env: e, closed: closed, univars: slices.Clip(univars)}
	t := x.translate(syntax)
	if closed && x.quantifies && unify.HasFreeUnivars(e, t) {
		diag.Failf(syntax.Loc(), "In this type, an alias takes a universal variable out of its scope")
	}
	x.tie(x.share())
	x.fixQuantifiedRows(t)
	return t
}

// Delayed translates a type expression whose variables are tied to those of the scope only when force is called.
func (s *Scope) Delayed(e *env.Env, syntax ast.Type) (t *types.Type, force func()) {
	x := translator{Scope: s, env: e}
	s.ctx.Enter()
	t = x.translate(syntax)
	x.fixQuantifiedRows(t)
	shared := x.share()
	s.ctx.Leave()
	s.ctx.Generalize(t)
	return s.ctx.Instance(t), func() { x.tie(shared) }
}

// Method translates the type of a method to a Poly that binds the variables that are not in scope.
func (s *Scope) Method(e *env.Env, syntax ast.Type) *types.Type {
	x := translator{Scope: s, env: e, universal: true}
	s.ctx.Enter()
	t := x.translate(syntax)
	x.tie(x.share())
	s.ctx.Leave()
	s.ctx.Generalize(t)
	univars := s.promote(nil, x.implicit)
	x.quantifies = true
	x.fixQuantifiedRows(t)
	return s.ctx.Instance(s.ctx.Generic().NewPoly(t, univars...))
}

// Scheme translates the type of a value in a signature, with all its variables generalised.
func (s *Scope) Scheme(e *env.Env, syntax ast.Type) *types.Type {
	s.Reset()
	s.ctx.Enter()
	var univars Univars
	body := syntax
	if poly, ok := syntax.(*ast.PolyType); ok {
		univars, body = s.NewUnivars(poly.Vars), poly.Body
	}
	t := s.TypeWith(e, body, univars != nil, univars)
	s.ctx.Leave()
	s.ctx.Generalize(t)
	s.InstanceUnivars(e, syntax.Loc(), univars)
	return t
}

// Univars is the variables of an explicit quantifier, while its body is translated.
type Univars []*univar

type univar struct {
	name     string
	variable *types.Type
	// rows are the anonymous row variables of the types that mention the variable, and are quantified with it.
	rows []*rowContext
}

// NewUnivars returns fresh variables for a quantifier.
func (s *Scope) NewUnivars(names []ast.Name) (univars Univars) {
	for _, name := range names {
		univars = append(univars, &univar{name: name.Text, variable: s.ctx.NewNamedVar(name.Text)})
	}
	return univars
}

// CheckUnivars checks that the variables are still general once their definition is left, and makes them Univar nodes.
func (s *Scope) CheckUnivars(e *env.Env, span source.Span, univars Univars) (bound []*types.Type) {
	for _, u := range univars {
		s.ctx.Generalize(u.variable)
	}
	for _, u := range univars {
		v := u.variable.Proxy()
		if v.Kind != types.Var || !v.IsGeneric() {
			reason := "here it has to be " + printer.Type(e, v)
			switch v.Kind {
			case types.Var:
				reason = "it is also used outside the type that quantifies it"
			case types.Univar:
				reason = "here it has to equal another variable"
			}
			diag.Failf(span, "The variable '%s is declared to stand for any type,\nbut %s.", u.name, reason)
		}
		bound = s.promote(bound, []*types.Type{v})
	}
	for _, u := range univars {
		for _, row := range u.rows {
			if row.end != nil {
				bound = s.promote(bound, []*types.Type{row.end})
			}
		}
	}
	return bound
}

// InstanceUnivars is CheckUnivars, but leaves the variables as they are.
func (s *Scope) InstanceUnivars(e *env.Env, span source.Span, univars Univars) {
	for _, v := range s.CheckUnivars(e, span, univars) {
		s.ctx.Replace(v, s.ctx.NewNamedVar(v.Name))
	}
}

// promote turns the generic variables among candidates into Univar nodes, and appends them to bound.
func (s *Scope) promote(bound, candidates []*types.Type) []*types.Type {
	for _, v := range candidates {
		if v = v.Repr(); v.Kind == types.Var && v.IsGeneric() {
			s.ctx.Replace(v, s.ctx.NewUnivar(v.Name))
			bound = append(bound, v)
		}
	}
	return bound
}

// mention is a named variable of one type expression, and the variable of the scope that it stands for.
type mention struct {
	name          string
	span          source.Span
	local, shared *types.Type
}

// share lowers the named variables of the expression to the level of the scope, and finds or declares each there.
func (x *translator) share() (shared []mention) {
	for _, m := range x.mentions {
		m.shared = x.variables[m.name]
		if x.universal && m.shared == nil || x.quantifies && unify.HasFreeUnivars(x.env, m.local) {
			continue
		}
		if !x.tryLowering(m.local) {
			continue // it names something that is local to a part of the phrase
		}
		if m.shared == nil {
			if x.closed && m.local.IsVar() {
				var names []string
				for name := range x.variables {
					names = append(names, "'"+name)
				}
				diag.Fail(diag.Errorf(m.span, "The variable '%s is not a parameter of the type being defined.", m.name).
					WithHint(diag.DidYouMean("'"+m.name, names)))
			}
			m.shared = x.declare(m.name)
		}
		shared = append(shared, m)
	}
	return shared
}

func (x *translator) tryLowering(t *types.Type) bool {
	snapshot := x.ctx.Snapshot()
	defer x.ctx.Release(snapshot)
	if unify.UpdateLevel(x.env, x.level, t) == nil {
		return true
	}
	x.ctx.Backtrack(snapshot)
	return false
}

func (x *translator) tie(mentions []mention) {
	for _, m := range mentions {
		if err := unify.Unify(x.env, m.local, m.shared); err != nil {
			diag.Fail(printer.Mismatch(x.env, m.span, err, "This is the type", "but here it must have the form"))
		}
	}
}

// fixQuantifiedRows makes rigid the variants of t that end in a univar.
func (x *translator) fixQuantifiedRows(t *types.Type) {
	if !x.quantifies {
		return
	}
	var seen types.Set
	t.Walk(&seen, func(t *types.Type) bool {
		if t.Kind == types.Variant && t.Row().More.Kind == types.Univar {
			row := *t.Row()
			row.Fixed = types.FixedUnivar
			x.ctx.SetRow(t, row.Map(func(t *types.Type) *types.Type { return t }, row.More, true, true))
		}
		return true
	})
}
