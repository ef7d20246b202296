// Package ast is the surface syntax tree of OCaml 5.3.
//
// The parser removes some sugar: operators and a.(i) become applications of identifiers, list
// literals become "::" and "[]" constructors, true, false and () are constructors, and punned
// fields and labels are spelled out. Optional children are nil when absent.
package ast

import "caravan/compiler/source"

// Node is embedded in every tree node.
type Node struct {
	Span  source.Span
	Attrs Attributes
}

// Loc returns the node's extent.
func (n *Node) Loc() source.Span { return n.Span }

// Attributes returns the attributes attached to the node.
func (n *Node) Attributes() Attributes { return n.Attrs }

// Base returns the embedded Node.
func (n *Node) Base() *Node { return n }

// Syntax is any tree node.
type Syntax interface {
	Loc() source.Span
	Attributes() Attributes
	Base() *Node
}

// Name is a located identifier. For a module binder written "_", Text is empty.
type Name struct {
	Text string
	Span source.Span
}

// LongIdent is a possibly qualified name, in one of three shapes:
//
//	x          Name
//	Prefix.x   Prefix and Name
//	Prefix(Arg) Prefix and Arg
type LongIdent struct {
	Prefix *LongIdent
	Arg    *LongIdent
	Name   string
	Span   source.Span
}

// NewLongIdent returns the dotted name made of components.
func NewLongIdent(span source.Span, components ...string) *LongIdent {
	var id *LongIdent
	for _, name := range components {
		id = &LongIdent{Prefix: id, Name: name, Span: span}
	}
	return id
}

// IsSimple reports whether the name is unqualified.
func (id *LongIdent) IsSimple() bool { return id.Prefix == nil }

// IsApply reports whether the name is a functor application.
func (id *LongIdent) IsApply() bool { return id.Arg != nil }

func (id *LongIdent) String() string { return string(id.appendTo(nil)) }

func (id *LongIdent) appendTo(text []byte) []byte {
	switch {
	case id.IsApply():
		return append(id.Arg.appendTo(append(id.Prefix.appendTo(text), '(')), ')')
	case id.Prefix != nil:
		text = append(id.Prefix.appendTo(text), '.')
	}
	return append(text, id.Name...)
}

// LabelKind says how an argument is passed.
type LabelKind uint8

// The kinds of argument label.
const (
	NoLabel  LabelKind = iota
	Labelled           // ~name
	Optional           // ?name
)

// ArgLabel is the label of an argument or parameter. The zero value is no label.
type ArgLabel struct {
	Kind LabelKind
	Name string
}

func (l ArgLabel) String() string { return [...]string{"", "~", "?"}[l.Kind] + l.Name }

// ConstantKind classifies literals.
type ConstantKind uint8

// The kinds of literal.
const (
	IntConstant ConstantKind = iota
	CharConstant
	StringConstant
	FloatConstant
)

// Constant is a literal. Numbers are not yet checked for range.
type Constant struct {
	Kind ConstantKind
	// Suffix is a number's modifier letter ('l', 'L', 'n', or one the type checker refuses), or 0.
	Suffix byte
	// Text is a number as written (with its sign, base prefix and underscores, without Suffix),
	// a string's decoded bytes, or a character's one byte.
	Text string
}

// Attribute is [@name payload], in any of its three strengths.
type Attribute struct {
	Span    source.Span
	Name    Name
	Payload Payload
}

// Extension is [%name payload].
type Extension struct {
	Name    Name
	Payload Payload
}

// PayloadKind says which fields of a Payload are in use.
type PayloadKind uint8

// The kinds of payload.
const (
	StructurePayload PayloadKind = iota // also the empty payload
	SignaturePayload
	TypePayload
	PatternPayload
)

// Payload is the argument of an attribute or extension.
type Payload struct {
	Kind      PayloadKind
	Structure Structure
	Signature Signature
	Type      Type
	Pattern   Pattern
	Guard     Expr
}

// Expr returns the payload's sole expression, or nil if it has another shape.
func (p *Payload) Expr() Expr {
	if len(p.Structure) == 1 {
		if item, ok := p.Structure[0].(*EvalItem); ok {
			return item.Expr
		}
	}
	return nil
}

// StringLiteral returns the payload's value if it is one string literal.
func (p *Payload) StringLiteral() (string, bool) {
	if literal, ok := p.Expr().(*ConstantExpr); ok && literal.Value.Kind == StringConstant {
		return literal.Value.Text, true
	}
	return "", false
}

// Is reports whether the attribute is the built-in one called name or "ocaml."+name.
func (a *Attribute) Is(name string) bool {
	const prefix = "ocaml."
	text := a.Name.Text
	return text == name || len(text) > len(prefix) && text[:len(prefix)] == prefix && text[len(prefix):] == name
}

// Attributes lists a node's attributes in source order.
type Attributes []*Attribute

// Find returns the first built-in attribute called name, or nil.
func (attrs Attributes) Find(name string) *Attribute {
	for _, a := range attrs {
		if a.Is(name) {
			return a
		}
	}
	return nil
}

// Has reports whether the built-in attribute called name is present.
func (attrs Attributes) Has(name string) bool { return attrs.Find(name) != nil }
