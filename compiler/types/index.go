package types

import (
	"iter"
	"maps"
)

// Namespace is a kind of name. Names of different kinds do not hide each other.
type Namespace uint8

// The namespaces.
const (
	ValueNames Namespace = iota
	TypeNames
	ConstructorNames
	FieldNames
	ModuleNames
	ModuleTypeNames
	ClassNames
	ClassTypeNames
	NamespaceCount
)

func (ns Namespace) String() string {
	return [...]string{
		"value", "type constructor", "constructor", "record field", "module", "module type", "class", "class type",
	}[ns]
}

// NamespaceOf returns the namespace in which decl is bound.
func NamespaceOf(decl Decl) Namespace {
	switch decl.(type) {
	case *Value:
		return ValueNames
	case *TypeDecl:
		return TypeNames
	case *Extension:
		return ConstructorNames
	case *ModuleDecl:
		return ModuleNames
	case *ModuleTypeDecl:
		return ModuleTypeNames
	case *ClassDecl:
		return ClassNames
	}
	return ClassTypeNames
}

// EachPart calls visit on the name of each constructor or field that decl defines, if it is a type.
func EachPart(decl Decl, visit func(ns Namespace, name string, part int)) {
	if decl, ok := decl.(*TypeDecl); ok {
		for i, constructor := range decl.Constructors {
			visit(ConstructorNames, constructor.Name, i)
		}
		for i, label := range decl.Labels {
			visit(FieldNames, label.Name, i)
		}
	}
}

// Index finds the members of a signature by name. Member number i is item i;
// the constructors and fields of its types are numbered after all the items.
type Index struct {
	Members []Member
	names   [NamespaceCount]map[string]int32
	// binders holds the items that a path can mention.
	binders map[*Ident]bool
}

// Member is an item of a signature, or a constructor or field of one.
type Member struct {
	// Item is the number of the item, and Part that of the constructor or field in it.
	Item, Part int32
	// Shadowed is the number of the previous member of the same name, or NoMember.
	Shadowed int32
}

// NoMember is the number of a member that does not exist.
const NoMember = -1

// Index returns the index of s, which is made once, however many units use it.
func (s *Signature) Index() *Index {
	s.indexOnce.Do(func() { s.index = newIndex(s.Items()) })
	return s.index
}

func newIndex(items []Item) *Index {
	x := &Index{Members: make([]Member, len(items)), binders: map[*Ident]bool{}}
	bind := func(ns Namespace, name string, number int32) {
		if x.names[ns] == nil {
			x.names[ns] = map[string]int32{}
		}
		x.Members[number].Shadowed = x.Find(ns, name)
		x.names[ns][name] = number
	}
	x.names[ValueNames] = make(map[string]int32, len(items))
	for i := range int32(len(items)) {
		item := &items[i]
		x.Members[i].Item = i
		bind(NamespaceOf(item.Decl), item.Ident.Name, i)
		if item.AppearsInPaths() {
			x.binders[item.Ident] = true
		}
		EachPart(item.Decl, func(ns Namespace, name string, part int) {
			x.Members = append(x.Members, Member{Item: i, Part: int32(part)})
			bind(ns, name, int32(len(x.Members)-1))
		})
	}
	return x
}

// Find returns the number of the last member called name, or NoMember.
func (x *Index) Find(ns Namespace, name string) int32 {
	if number, found := x.names[ns][name]; found {
		return number
	}
	return NoMember
}

// Names yields the names of one kind, in no order.
func (x *Index) Names(ns Namespace) iter.Seq[string] { return maps.Keys(x.names[ns]) }
