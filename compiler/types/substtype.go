package types

import "strings"

// substituter applies a Subst to types that share variables. Its copies are
// generic, but it keeps the variables, which may still be unified.
type substituter struct {
	*Subst
	copies   Map[*Type]
	variants *Map[*Type]
}

func (s *substituter) copy(t *Type) *Type {
	t = t.Repr()
	isVariable := t.Kind == Var || t.Kind == Univar
	if known, ok := s.copies.Get(t); ok {
		return known
	}
	if isVariable && !t.Shared() || t.Kind == Field && t.Name == DummyMethod && t.Level != GenericLevel {
		return t
	}
	b := s.ctx.Generic()
	if t.HasPrivateRow() && t.RowVariable().Path.Kind == DotPath {
		// Outside its module a private row type is known by its name.
		end := t.RowVariable()
		named := b.NewConstr(end.Path.Parent.Dot(strings.TrimSuffix(end.Path.Name, RowSuffix)), end.Args...)
		stub := b.NewVar()
		s.copies.Put(t, stub)
		stub.link = s.copy(named)
		return stub
	}
	var to replacement
	switch t.Kind {
	case Variant:
		return s.variant(t)
	case Constr:
		if to = s.find(typePaths, t.Path); to.body != nil {
			stub := b.NewVar()
			s.copies.Put(t, stub)
			if applied := b.Substitute(to.params, to.body, MapTypes(t.Args, s.copy)); applied != stub {
				stub.link = applied
			}
			return stub
		}
	}
	fresh := b.Shell(t)
	fresh.Scope = t.Scope
	s.copies.Put(t, fresh)
	for i, arg := range t.Args {
		fresh.Args[i] = s.copy(arg)
	}
	switch t.Kind {
	case Constr:
		if fresh.Path = to.path; to.path == nil {
			fresh.Path = s.prefixOf(t.Path)
		}
	case Package:
		fresh.Path = s.ModuleTypePath(t.Path)
	case Object:
		fresh.InitAbbreviation(s.rename(t.Abbreviation().Map(s.copy)))
	}
	return fresh
}

// rename substitutes in the path of a fresh abbreviation, or drops it if that is no longer a path.
func (s *substituter) rename(name *Abbreviation) *Abbreviation {
	if name == nil || s.find(typePaths, name.Path).body != nil {
		return nil
	}
	name.Path = s.TypePath(name.Path)
	return name
}

func (s *substituter) variant(t *Type) *Type {
	row := t.Row()
	if s.variants == nil {
		s.variants = new(Map[*Type])
	}
	if known, ok := s.variants.Get(row.More); ok {
		return known
	}
	b := s.ctx.Generic()
	fresh := b.Shell(t)
	fresh.Scope = t.Scope
	fresh.InitRow(row)
	s.copies.Put(t, fresh)
	s.variants.Put(row.More, fresh)

	separate := row.More.Level == GenericLevel || row.More.Kind == Constr || row.IsStatic()
	more, copied := s.copies.Get(row.More)
	switch {
	case copied:
	case separate && row.More.Kind == Var:
		more = b.Shell(row.More)
		s.copies.Put(row.More, more)
	default:
		more = s.copy(row.More)
	}
	mapped := row.Map(s.copy, more, !separate, true)
	mapped.Name = s.rename(mapped.Name)
	fresh.InitRow(mapped)
	return fresh
}

// Type substitutes in t.
func (s *Subst) Type(t *Type) *Type {
	k := substituter{Subst: s}
	return k.copy(t)
}

// Duplicate returns a generic copy of the structure of t, with the same variables.
func (c *Context) Duplicate(t *Type) *Type { return c.NewSubst().Type(t) }

// Value substitutes in v.
func (s *Subst) Value(v *Value) *Value {
	result := *v
	result.Type = s.Type(v.Type)
	return &result
}

// TypeDecl substitutes in d.
func (s *Subst) TypeDecl(d *TypeDecl) *TypeDecl {
	k := substituter{Subst: s}
	result := MapDecl(d, k.copy)
	result.LocallyAbstract, result.ExpansionScope = false, LowestLevel
	return result
}

// Extension substitutes in x.
func (s *Subst) Extension(x *Extension) *Extension {
	k := substituter{Subst: s}
	params := MapTypes(x.TypeParams, k.copy)
	return &Extension{x.Map(k.copy), s.TypePath(x.TypePath), params, x.Private}
}

// Class substitutes in d.
func (s *Subst) Class(d *ClassDecl) *ClassDecl {
	k, result := substituter{Subst: s}, *d
	result.Params, result.Path = MapTypes(d.Params, k.copy), s.TypePath(d.Path)
	result.Type = MapClassType(d.Type, s.TypePath, k.copy)
	if d.New != nil {
		result.New = k.copy(d.New)
	}
	return &result
}

// ClassTypeDecl substitutes in d.
func (s *Subst) ClassTypeDecl(d *ClassTypeDecl) *ClassTypeDecl {
	k, result := substituter{Subst: s}, *d
	result.Params, result.Path = MapTypes(d.Params, k.copy), s.TypePath(d.Path)
	result.Type = MapClassType(d.Type, s.TypePath, k.copy)
	result.Open = MapDecl(d.Open, k.copy)
	return &result
}

// DuplicateClassType is Duplicate for a class type.
func (c *Context) DuplicateClassType(class ClassType) ClassType {
	k := substituter{Subst: c.NewSubst()}
	return MapClassType(class, nil, k.copy)
}
