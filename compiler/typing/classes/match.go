package classes

import (
	"fmt"
	"strings"

	"caravan/compiler/ast"
	"caravan/compiler/source"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/printer"
	"caravan/compiler/typing/unify"
)

// MatchClasses returns why got does not satisfy want, or "" if it does.
func (*Checker) MatchClasses(e *env.Env, got, want *types.ClassDecl) string {
	if got.New == nil && want.New != nil {
		return "The class is virtual, and must be declared so"
	}
	return matchDeclarations(e, got.Params, got.Type, want.Params, want.Type)
}

// MatchClassTypes returns why got does not satisfy want, or "" if it does.
func (*Checker) MatchClassTypes(e *env.Env, got, want *types.ClassTypeDecl) string {
	return matchDeclarations(e, got.Params, got.Type, want.Params, want.Type)
}

// matchDeclarations requires equal type parameters and members, since they define types, and a more general constructor.
func matchDeclarations(e *env.Env, gotParams []*types.Type, got types.ClassType, wantParams []*types.Type, want types.ClassType) string {
	if reason := matchShapes(got.Signature(), want.Signature(), true); reason != "" {
		return reason
	}
	if len(gotParams) != len(wantParams) {
		return "The number of type parameters differs"
	}
	m := matcher{e, unify.NewEquality(e)}
	if reason := m.selves(got.Signature(), want.Signature()); reason != "" {
		return reason
	}
	for i := range gotParams {
		if reason := m.part(fmt.Sprint("Type parameter ", i+1), gotParams[i], wantParams[i]); reason != "" {
			return reason
		}
		// Passing the parameters as arguments keeps the constructor's use of them in step.
		label := types.Label{Kind: ast.Labelled, Name: "*"}
		got = &types.ClassArrow{Label: label, Param: gotParams[i], Result: got}
		want = &types.ClassArrow{Label: label, Param: wantParams[i], Result: want}
	}
	if reason := m.members(got.Signature(), want.Signature()); reason != "" {
		return reason
	}
	return matchTypes(e, got, want)
}

// matchTypes returns why a class of type got cannot be given the type want, or "".
func matchTypes(e *env.Env, got, want types.ClassType) string {
	if reason := matchShapes(got.Signature(), want.Signature(), false); reason != "" {
		return reason
	}
	_, want = instance(e.Ctx.At(unify.SubjectLevel), nil, want)
	want = e.Ctx.DuplicateClassType(want)
	_, got = instance(e.Ctx.Generic(), nil, got)
	m := matcher{e, unify.NewGenerality(e, true)}
	if reason := m.selves(got.Signature(), want.Signature()); reason != "" {
		return reason
	}
	for {
		gotArrow, gotTakes := unnamed(got).(*types.ClassArrow)
		wantArrow, wantTakes := unnamed(want).(*types.ClassArrow)
		if !gotTakes && !wantTakes {
			return m.members(got.Signature(), want.Signature())
		}
		if gotTakes != wantTakes || gotArrow.Label != wantArrow.Label {
			return "The classes do not take the same parameters"
		}
		if reason := m.part("A parameter", gotArrow.Param, wantArrow.Param); reason != "" {
			return reason
		}
		got, want = gotArrow.Result, wantArrow.Result
	}
}

// matchShapes compares the names and attributes of the members. If strict, a private method may not become public.
func matchShapes(got, want *types.ClassSignature, strict bool) string {
	var problems []string
	complain := func(applies bool, format, name string) {
		if applies {
			problems = append(problems, fmt.Sprintf(format, name))
		}
	}
	for _, name := range want.MethodNames() {
		has, found := got.Methods[name]
		wanted := want.Methods[name]
		complain(!found, "The method %s is missing", name)
		complain(found && has.Private == nil && wanted.Private != nil, "The method %s is public, but is required to be private", name)
		complain(strict && has.Private != nil && wanted.Private == nil, "The method %s is private, but is required to be public", name)
		complain(has.Virtual && !wanted.Virtual, "The method %s is virtual, and must be declared so", name)
	}
	for _, name := range got.MethodNames() {
		_, shown := want.Methods[name]
		complain(!shown && got.Methods[name].Private == nil, "The method %s is public, so it must be listed", name)
		complain(!shown && got.Methods[name].Virtual, "The method %s is virtual, so it must be listed", name)
	}
	for _, name := range want.VarNames() {
		has, found := got.Vars[name]
		complain(!found, "The instance variable %s is missing", name)
		complain(found && !has.Mutable && want.Vars[name].Mutable, "The instance variable %s is required to be mutable, and is not", name)
		complain(has.Virtual && !want.Vars[name].Virtual, "The instance variable %s is virtual, and must be declared so", name)
	}
	for _, name := range got.VarNames() {
		_, shown := want.Vars[name]
		complain(!shown && got.Vars[name].Virtual, "The instance variable %s is virtual, so it must be listed", name)
	}
	return strings.Join(problems, "\n")
}

// relation is a comparison of several pairs of types.
type relation interface {
	Assume(got, want *types.Type)
	Check(got, want *types.Type) *unify.Error
}

type matcher struct {
	env *env.Env
	relation
}

func (m matcher) part(what string, got, want *types.Type) string {
	if err := m.Check(got, want); err != nil {
		return printer.Mismatch(m.env, source.Span{}, err, what+" has type", "but it should have type").Text
	}
	return ""
}

// selves identifies the two types of self; their methods are compared as members.
func (m matcher) selves(got, want *types.ClassSignature) string {
	m.Assume(got.Self, want.Self)
	return m.part("The rest of self", got.SelfRow, want.SelfRow)
}

func (m matcher) members(got, want *types.ClassSignature) string {
	for _, name := range want.MethodNames() {
		if reason := m.part("The method "+name, got.Methods[name].Type, want.Methods[name].Type); reason != "" {
			return reason
		}
	}
	for _, name := range want.VarNames() {
		if reason := m.part("The instance variable "+name, got.Vars[name].Type, want.Vars[name].Type); reason != "" {
			return reason
		}
	}
	return ""
}
