package unify

import (
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
)

// eraser copies types without mentioning some identifiers, by expanding abbreviations.
type eraser struct {
	env    *env.Env
	erased func(*types.Ident) bool
	// stuck is an identifier that could not be erased. While it is set, copies are worthless.
	stuck    *types.Ident
	copies   types.Map[*types.Type]
	variants types.Map[*types.Type]
}

func (r *eraser) mention(p *types.Path) *types.Ident {
	return p.Find(r.erased)
}

func (r *eraser) erase(t *types.Type) *types.Type { return r.copy(t, false) }

// copy sees through private abbreviations at the head of t if private is set.
func (r *eraser) copy(t *types.Type, private bool) *types.Type {
	if t = t.Repr(); t.Kind == types.Var || t.Kind == types.Univar || r.stuck != nil {
		return t
	}
	if known, _ := r.copies.Get(t); known != nil {
		return known
	}
	ctx := r.env.Ctx
	fresh := ctx.Generic().Shell(t)
	fresh.Scope = t.Scope
	r.copies.Put(t, fresh)
	switch t.Kind {
	case types.Constr:
		r.stuck = r.mention(t.Path)
	case types.Package:
		if r.mention(t.Path) != nil {
			fresh.Path = r.env.NormalizeModuleTypePath(t.Path)
			r.stuck = r.mention(fresh.Path)
		}
	case types.Object:
		if name := t.Abbreviation(); name != nil && r.mention(name.Path) == nil {
			fresh.InitAbbreviation(name.Map(r.erase))
		}
	case types.Variant:
		r.variant(t, fresh)
	}
	for i, arg := range t.Args {
		fresh.Args[i] = r.erase(arg)
	}
	if stuck := r.stuck; stuck != nil && t.Kind == types.Constr {
		if expansion := tryStep(r.env, t, private); expansion != nil {
			r.stuck = nil
			ctx.Link(fresh, r.copy(expansion, private))
			if r.stuck == nil && fresh.Repr() == fresh {
				r.stuck = stuck
			}
		}
	}
	if r.stuck != nil {
		r.copies.Put(t, nil)
	}
	return fresh
}

func (r *eraser) variant(t, fresh *types.Type) {
	row := *t.Row()
	fresh.InitRow(t.Row())
	if known, _ := r.variants.Get(row.More); known != nil {
		r.env.Ctx.Link(fresh, known)
		return
	}
	r.variants.Put(row.More, fresh)
	if row.Name != nil && r.mention(row.Name.Path) != nil {
		row.Name = nil
	}
	more := r.env.Ctx.Generic().NewNil()
	if !row.IsStatic() {
		more = r.erase(row.More)
	}
	fresh.InitRow(row.Map(r.erase, more, true, true))
	if r.stuck != nil {
		r.variants.Put(row.More, nil)
	}
}

// Nondep returns a generic copy of t that mentions no erased identifier, or else the one that it cannot do without.
func Nondep(e *env.Env, erased func(*types.Ident) bool, t *types.Type) (*types.Type, *types.Ident) {
	r := eraser{env: e, erased: erased}
	t = r.erase(t)
	return t, r.stuck
}

// NondepDecl is Nondep for a declaration. If covariant, it may make the type private or abstract to succeed.
func NondepDecl(e *env.Env, erased func(*types.Ident) bool, covariant bool, d *types.TypeDecl) (*types.TypeDecl, *types.Ident) {
	r := eraser{env: e, erased: erased}
	params := types.MapTypes(d.Params, r.erase)
	if r.stuck != nil {
		return nil, r.stuck
	}
	definition := *d
	definition.Manifest, definition.LocallyAbstract, definition.ExpansionScope = nil, false, types.LowestLevel
	result := types.MapDecl(&definition, r.erase)
	if r.stuck != nil && covariant {
		r.stuck, result.Params = nil, params
		result.Kind, result.Constructors, result.Labels, result.Unboxed = types.AbstractType, nil, nil, false
		result.Layout = types.RecordLayout{}
	}
	if d.Manifest == nil || r.stuck != nil {
		return result, r.stuck
	}
	if result.Manifest = r.erase(d.Manifest); r.stuck != nil && covariant {
		r.stuck = nil
		if result.Manifest = r.copy(d.Manifest, true); r.stuck != nil {
			result.Manifest = nil
			return result, nil
		}
		result.Private = true
	}
	result.Private = result.Private || r.stuck == nil && result.Manifest.HasPrivateRow()
	return result, r.stuck
}

// NondepExtension is Nondep for an extension constructor.
func NondepExtension(e *env.Env, erased func(*types.Ident) bool, x *types.Extension) (*types.Extension, *types.Ident) {
	r := eraser{env: e, erased: erased}
	extended := r.erase(e.Ctx.Generic().NewConstr(x.TypePath, x.TypeParams...)).Repr()
	if r.stuck == nil && extended.Kind != types.Constr {
		r.stuck = r.mention(x.TypePath)
	}
	result := &types.Extension{ConstructorDecl: x.Map(r.erase), TypePath: extended.Path, TypeParams: extended.Args, Private: x.Private}
	return result, r.stuck
}

func (r *eraser) classType(class types.ClassType) types.ClassType {
	switch class := class.(type) {
	case *types.ClassArrow:
		return &types.ClassArrow{Label: class.Label, Param: r.erase(class.Param), Result: r.classType(class.Result)}
	case *types.ClassConstr:
		if r.mention(class.Path) != nil {
			return r.classType(class.Body)
		}
		return &types.ClassConstr{Path: class.Path, Args: types.MapTypes(class.Args, r.erase), Body: r.classType(class.Body)}
	}
	return types.MapClassType(class, nil, r.erase)
}

// NondepClass is Nondep for a class.
func NondepClass(e *env.Env, erased func(*types.Ident) bool, d *types.ClassDecl) (*types.ClassDecl, *types.Ident) {
	r, result := eraser{env: e, erased: erased}, *d
	result.Params, result.Type = types.MapTypes(d.Params, r.erase), r.classType(d.Type)
	if d.New != nil {
		result.New = r.erase(d.New)
	}
	return &result, r.stuck
}

// NondepClassType is Nondep for a class type.
func NondepClassType(e *env.Env, erased func(*types.Ident) bool, d *types.ClassTypeDecl) (*types.ClassTypeDecl, *types.Ident) {
	r, result := eraser{env: e, erased: erased}, *d
	result.Params, result.Type = types.MapTypes(d.Params, r.erase), r.classType(d.Type)
	result.Open = types.MapDecl(d.Open, r.erase)
	return &result, r.stuck
}
