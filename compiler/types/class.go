package types

import (
	"maps"
	"slices"
)

// ClassType is a *ClassSignature, a *ClassArrow or a *ClassConstr.
type ClassType interface {
	// Signature returns the body of the class type, under its parameters and names.
	Signature() *ClassSignature
}

// ClassSignature is the type of a class body.
type ClassSignature struct {
	// Self is the type of self, and SelfRow the end of its fields.
	Self, SelfRow *Type
	Vars          map[string]ClassVar
	Methods       map[string]ClassMethod
}

// ClassVar describes an instance variable.
type ClassVar struct {
	Mutable, Virtual bool
	Type             *Type
}

// ClassMethod describes a method.
type ClassMethod struct {
	// Private is nil for a public method, and otherwise the presence of its field in Self.
	Private *Presence
	Virtual bool
	Type    *Type
}

// ClassArrow is the type of a class that takes a parameter.
type ClassArrow struct {
	Label  Label
	Param  *Type
	Result ClassType
}

// ClassConstr is a named class type, together with its expansion.
type ClassConstr struct {
	Path *Path
	Args []*Type
	Body ClassType
}

// Signature returns s.
func (s *ClassSignature) Signature() *ClassSignature { return s }

// Signature returns the body of the result.
func (a *ClassArrow) Signature() *ClassSignature { return a.Result.Signature() }

// Signature returns the body of the expansion.
func (c *ClassConstr) Signature() *ClassSignature { return c.Body.Signature() }

// VarNames returns the names of the instance variables, sorted.
func (s *ClassSignature) VarNames() []string { return slices.Sorted(maps.Keys(s.Vars)) }

// MethodNames returns the names of the methods, sorted.
func (s *ClassSignature) MethodNames() []string { return slices.Sorted(maps.Keys(s.Methods)) }

// EachClassType calls visit on every type in class.
func EachClassType(class ClassType, visit func(*Type)) {
	MapClassType(class, nil, func(t *Type) *Type {
		visit(t)
		return t
	})
}

// MapClassType rebuilds a class type with its paths and types replaced. A nil path function keeps the paths.
func MapClassType(class ClassType, path func(*Path) *Path, typ func(*Type) *Type) ClassType {
	switch class := class.(type) {
	case *ClassArrow:
		return &ClassArrow{class.Label, typ(class.Param), MapClassType(class.Result, path, typ)}
	case *ClassConstr:
		mapped := &ClassConstr{class.Path, MapTypes(class.Args, typ), MapClassType(class.Body, path, typ)}
		if path != nil {
			mapped.Path = path(class.Path)
		}
		return mapped
	}
	sig := class.Signature()
	mapped := &ClassSignature{typ(sig.Self), typ(sig.SelfRow), map[string]ClassVar{}, map[string]ClassMethod{}}
	for _, name := range sig.VarNames() {
		v := sig.Vars[name]
		v.Type = typ(v.Type)
		mapped.Vars[name] = v
	}
	for _, name := range sig.MethodNames() {
		m := sig.Methods[name]
		m.Type = typ(m.Type)
		mapped.Methods[name] = m
	}
	return mapped
}

// ClassDecl describes a class. In a signature it is followed by a
// ClassTypeDecl and a TypeDecl of the same name.
type ClassDecl struct {
	Info
	Params   []*Type
	Variance []Variance
	Type     ClassType
	// Path names the type of the class's objects.
	Path *Path
	// New is the type of "new c", or nil for a virtual class.
	New *Type
}

// ClassTypeDecl describes a class type. In a signature it is followed by a TypeDecl of the same name.
type ClassTypeDecl struct {
	Info
	Params   []*Type
	Variance []Variance
	Type     ClassType
	// Path names the type of the objects.
	Path *Path
	// Open is the abbreviation #c.
	Open *TypeDecl
}

// ClassScope is the class body or immediate object whose methods are being checked.
type ClassScope struct {
	Sig *ClassSignature
	// Self is the identifier through which methods and initialisers reach the object.
	Self *Ident
	// Vars holds the identifier of each instance variable, inherited ones included.
	Vars map[string]*Ident
	// Ancestors holds the signature of each class inherited under a name.
	Ancestors map[*Ident]*ClassSignature
	// Sealed says that a call on self may no longer declare a new method.
	Sealed bool
}
