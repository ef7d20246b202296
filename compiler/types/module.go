package types

import (
	"maps"
	"slices"
	"sync"
)

// ModuleType is a *Signature, a *Functor, a *NamedModuleType or an *Alias. All are immutable.
type ModuleType interface{ isModuleType() }

// NamedModuleType refers to a module type by its path.
type NamedModuleType struct{ Path *Path }

// Alias is the type of a module that is known to be the one at Path.
type Alias struct{ Path *Path }

// Functor is the type of a functor.
type Functor struct {
	// Param is nil if the parameter has no name.
	Param *Ident
	// ParamType is nil for a generative functor.
	ParamType ModuleType
	Result    ModuleType
}

// Signature is a sequence of items, which may be computed on first use.
type Signature struct {
	once    sync.Once
	compute func() []Item
	items   []Item

	indexOnce sync.Once
	index     *Index
}

func (*NamedModuleType) isModuleType() {}
func (*Alias) isModuleType()           {}
func (*Functor) isModuleType()         {}
func (*Signature) isModuleType()       {}

// NewSignature returns the signature with the given items.
func NewSignature(items []Item) *Signature { return &Signature{items: items} }

// LazySignature returns a signature whose items are computed when they are first needed.
func LazySignature(compute func() []Item) *Signature { return &Signature{compute: compute} }

// Items returns the items, which the caller must not change.
func (s *Signature) Items() []Item {
	s.once.Do(func() {
		if s.compute != nil {
			s.items, s.compute = s.compute(), nil
		}
	})
	return s.items
}

// Decl is a *Value, *TypeDecl, *Extension, *ModuleDecl, *ModuleTypeDecl, *ClassDecl or *ClassTypeDecl.
type Decl interface{ Common() *Info }

// ModuleDecl describes a module.
type ModuleDecl struct {
	Info
	Type ModuleType
}

// ModuleTypeDecl describes a module type, which is abstract if Type is nil.
type ModuleTypeDecl struct {
	Info
	Type ModuleType
}

// RecStatus places an item in its group of recursive definitions, or of extension constructors.
type RecStatus uint8

// The places.
const (
	NotRec RecStatus = iota
	RecFirst
	RecNext
)

// Item is one binding of a signature.
type Item struct {
	Ident *Ident
	Decl  Decl
	Rec   RecStatus
	// Hidden marks an item that is bound but not exported, as by "open struct ... end".
	Hidden bool
	// Absent marks a module alias that takes no field at run time.
	Absent bool
}

// Namespace returns the namespace in which the item is bound.
func (item *Item) Namespace() Namespace { return NamespaceOf(item.Decl) }

// AppearsInPaths reports whether a type or a module type can mention the item.
func (item *Item) AppearsInPaths() bool {
	ns := item.Namespace()
	return ns != ValueNames && ns != ConstructorNames
}

// HasField reports whether the item takes a field of its module's block.
// Fields are numbered in the order of the items.
func (item *Item) HasField() bool {
	switch decl := item.Decl.(type) {
	case *Value:
		return decl.Kind != PrimitiveValue
	case *ModuleDecl:
		return !item.Absent
	case *Extension, *ClassDecl:
		return true
	}
	return false
}

// Unit is the interface of a compilation unit, or a namespace of units. It may be shared between goroutines.
type Unit struct {
	// Name is the global name, such as Stdlib__List.
	Name      string
	Signature *Signature
	Alerts    []Alert
	// Namespace says that no file and no code is behind the unit: it holds only aliases.
	Namespace bool
}

// NewNamespace returns a unit whose members are aliases, given as a map from member name to global name.
func NewNamespace(name string, members map[string]string) *Unit {
	items := make([]Item, 0, len(members))
	for i, member := range slices.Sorted(maps.Keys(members)) {
		items = append(items, Item{
			Ident:  MakeIdent(LocalIdent, member, int32(i), LowestLevel),
			Decl:   &ModuleDecl{Type: &Alias{Global(members[member]).Path()}},
			Absent: true,
		})
	}
	return &Unit{Name: name, Signature: NewSignature(items), Namespace: true}
}
