package types

import (
	"slices"
	"strings"
)

// Visibility is the state of a method in an object type.
type Visibility uint8

// A Private method may later become Public, or be Hidden for good.
const (
	Public Visibility = iota
	Private
	Hidden
)

// Presence is a unifiable Visibility.
type Presence struct {
	Visibility Visibility
	link       *Presence
}

// The two settled presences.
var (
	PublicMethod = &Presence{Visibility: Public}
	HiddenMethod = &Presence{Visibility: Hidden}
)

// NewPrivateMethod returns a presence that is not settled yet.
func NewPrivateMethod() *Presence { return &Presence{Visibility: Private} }

// Repr returns the presence that p has been unified with.
func (p *Presence) Repr() *Presence {
	for p.link != nil {
		p = p.link
	}
	return p
}

// DummyMethod names the private method that keeps the type of self open while its class is checked.
const DummyMethod = "*dummy method*"

// Method is one entry of an object type.
type Method struct {
	Name     string
	Presence *Presence
	Type     *Type
}

// Methods returns the methods of an Object or of a chain of fields, sorted by
// name, and the node that ends the chain.
func (t *Type) Methods() (methods []Method, rest *Type) {
	if t = t.Repr(); t.Kind == Object {
		t = t.Fields()
	}
	for ; t.Kind == Field; t = t.Rest() {
		methods = append(methods, Method{t.Name, t.Presence(), t.FieldType()})
	}
	slices.SortStableFunc(methods, func(a, b Method) int { return strings.Compare(a.Name, b.Name) })
	return methods, t
}

// ObjectRow returns the node that ends an Object or a chain of fields.
func (t *Type) ObjectRow() *Type {
	if t = t.Repr(); t.Kind == Object {
		t = t.Fields()
	}
	for t.Kind == Field {
		t = t.Rest()
	}
	return t
}

// IsOpenObject reports whether an object type may have further methods.
func (t *Type) IsOpenObject() bool {
	kind := t.ObjectRow().Kind
	return kind == Var || kind == Univar || kind == Constr
}

// Proxy returns the row variable of an open object or variant, which stands
// for the whole type in aliases and quantifiers, and otherwise t itself.
func (t *Type) Proxy() *Type {
	t = t.Repr()
	switch {
	case t.Kind == Variant && !t.Row().IsStatic():
		return t.Row().More
	case t.Kind == Object && t.IsOpenObject():
		return t.ObjectRow()
	}
	return t
}

// RowVariable returns the end of an object or variant type, and otherwise t itself.
func (t *Type) RowVariable() *Type {
	switch t = t.Repr(); t.Kind {
	case Object:
		return t.ObjectRow()
	case Variant:
		return t.Row().More
	}
	return t
}

// HasPrivateRow reports whether t is an object or variant type that ends in a private row's hidden type.
func (t *Type) HasPrivateRow() bool {
	end := t.RowVariable()
	return end != t.Repr() && end.Kind == Constr && IsRowName(end.Path.Name)
}
