package decls

import (
	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
)

// groupUses holds back the uses that the types of a group make of each other,
// so that they count only once the user itself is used.
type groupUses struct {
	current int
	// mentions is nil if unused types are not reported.
	mentions [][]int
}

func newGroupUses(e *env.Env, size int) *groupUses {
	if !e.Reporter.Enabled(diag.UnusedTypeDeclaration) {
		return &groupUses{}
	}
	return &groupUses{mentions: make([][]int, size)}
}

// inside returns the usage of a member as its own group sees it.
func (u *groupUses) inside(member int) *types.Usage {
	if u.mentions == nil {
		return nil
	}
	return &types.Usage{Intercept: func(types.Use) { u.mentions[u.current] = append(u.mentions[u.current], member) }}
}

func (u *groupUses) track(e *env.Env, group []Member, syntax []*ast.TypeDecl) {
	for i, member := range group {
		if types.IsRowName(member.Ident.Name) {
			continue
		}
		saved := e.Reporter.Enter(syntax[i].Attrs)
		e.Track(member.Ident.Name, member.Decl)
		excuseComponents(e.Reporter, member.Decl, syntax[i])
		e.Reporter.Restore(saved)
		if u.mentions == nil {
			continue
		}
		release := func() {
			for _, other := range u.mentions[i] {
				group[other].Decl.Usage.Mark(types.Read)
			}
		}
		if usage := member.Decl.Usage; usage != nil {
			usage.Intercept = func(use types.Use) {
				usage.Intercept = nil
				usage.Mark(use)
				release()
			}
		} else {
			defer release()
		}
	}
}

// excuseComponents counts as used each constructor or label whose own attributes turn its warning off.
func excuseComponents(r *diag.Reporter, decl *types.TypeDecl, syntax *ast.TypeDecl) {
	excuse := func(w diag.Warning, attrs ast.Attributes, usage *types.Usage) {
		defer r.Restore(r.Enter(attrs))
		if !r.Enabled(w) {
			usage.Mark(types.Exported)
		}
	}
	for i, constructor := range syntax.Constructors {
		excuse(diag.UnusedConstructor, constructor.Attrs, decl.Constructors[i].Usage)
	}
	for i, label := range syntax.Labels {
		excuse(diag.UnusedField, label.Attrs, decl.Labels[i].Usage)
	}
}
