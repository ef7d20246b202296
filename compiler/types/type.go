package types

import "caravan/compiler/ast"

// Level is the depth of the let that owns a type, or the scope of a name.
type Level = int32

// The extreme levels. A node at GenericLevel is copied by instantiation.
const (
	LowestLevel  Level = 0
	GenericLevel Level = 100_000_000
)

// Kind is the form of a Type.
type Kind uint8

// The forms of type, with the fields that each uses.
const (
	Var     Kind = iota // Name, which may be empty
	Arrow               // Label(), Param(), Result(), Guessed
	Tuple               // Args
	Constr              // Path, Args
	Object              // Fields(), Abbreviation()
	Field               // Name, Presence(), FieldType(), Rest()
	Nil                 // the end of a closed object or variant
	Variant             // Row()
	Univar              // Name; bound by an enclosing Poly
	Poly                // Body(), Univars()
	Package             // Path; ConstraintNames() pairs with Args
)

// Label is the label of a function's parameter.
type Label = ast.ArgLabel

// Type is a node of a type graph. Call Repr before reading it, and on every
// child. Change it only through a Context.
type Type struct {
	Kind      Kind
	labelKind ast.LabelKind
	// Guessed marks an arrow inferred from an application, whose labels may not commute.
	Guessed bool
	// rank bounds the chains of links that end here, when their direction was free.
	rank  uint8
	Level Level
	// Scope is the lowest level that the node may take, set by GADT equations.
	Scope Level
	id    int32
	link  *Type
	// Args holds the children, except those of a row or an object's abbreviation.
	Args  []*Type
	Path  *Path
	Name  string
	extra *extra
}

// extra holds the rarer parts of a node. It is replaced, never written.
type extra struct {
	row *Row
	// replaces says that row, at the end of another, lists that one's tags too.
	replaces bool
	// logged, if set, has the cases of row, which are filled in when they are first needed.
	logged       *loggedRow
	presence     *Presence
	abbreviation *Abbreviation
	names        []string
	expansion    *Expansion
}

// Abbreviation is a name under which an object or variant type may be printed
// and compared. For an object, Args[0] is the row variable.
type Abbreviation struct {
	Path *Path
	Args []*Type
}

// Repr returns the node that t has been unified with. It skips hidden methods.
func (t *Type) Repr() *Type {
	if t.link == nil && t.Kind != Field {
		return t
	}
	return t.follow()
}

func (t *Type) follow() *Type {
	for {
		switch {
		case t.link != nil:
			t = t.link
		case t.Kind == Field && t.Presence().Visibility == Hidden:
			t = t.Args[1]
		default:
			return t
		}
	}
}

// Same reports whether t and u are the same node after unification.
func (t *Type) Same(u *Type) bool { return t.Repr() == u.Repr() }

// Shared reports whether t belongs to a loaded interface or is predefined.
func (t *Type) Shared() bool { return t.id < 0 }

// OlderThan reports whether t was made before u.
func (t *Type) OlderThan(u *Type) bool { return t.id < u.id }

// Outranks reports whether linking u to t, and not t to u, keeps chains of links short.
func (t *Type) Outranks(u *Type) bool {
	if t.rank == u.rank || t.Shared() || u.Shared() {
		return t.OlderThan(u)
	}
	return t.rank > u.rank
}

// IsVar reports whether t stands for a type variable.
func (t *Type) IsVar() bool { return t.Repr().Kind == Var }

// IsGeneric reports whether t is at the generic level.
func (t *Type) IsGeneric() bool { return t.Repr().Level == GenericLevel }

// Is reports whether t is, without expansion, an application of the constructor p.
func (t *Type) Is(p *Path) bool {
	t = t.Repr()
	return t.Kind == Constr && t.Path.Same(p)
}

// Label returns the label of an Arrow.
func (t *Type) Label() Label { return Label{Kind: t.labelKind, Name: t.Name} }

// Param returns the parameter of an Arrow: an option type if the label is optional.
func (t *Type) Param() *Type { return t.Args[0].Repr() }

// Result returns the result of an Arrow.
func (t *Type) Result() *Type { return t.Args[1].Repr() }

// Fields returns the chain of Field nodes of an Object.
func (t *Type) Fields() *Type { return t.Args[0].Repr() }

// Abbreviation returns the #c name of an Object, or nil.
func (t *Type) Abbreviation() *Abbreviation {
	if t.extra == nil {
		return nil
	}
	return t.extra.abbreviation
}

// Presence returns the visibility of a Field.
func (t *Type) Presence() *Presence { return t.extra.presence.Repr() }

// FieldType returns the method type of a Field.
func (t *Type) FieldType() *Type { return t.Args[0].Repr() }

// Rest returns what follows a Field.
func (t *Type) Rest() *Type { return t.Args[1].Repr() }

// Body returns the body of a Poly.
func (t *Type) Body() *Type { return t.Args[0].Repr() }

// Univars returns the variables that a Poly binds.
func (t *Type) Univars() []*Type { return t.Args[1:] }

// ConstraintNames returns the sorted, dotted names of the types that a Package constrains.
func (t *Type) ConstraintNames() []string { return t.extra.names }

// EachChild calls visit on the representative of every child of t.
func (t *Type) EachChild(visit func(*Type)) {
	for _, arg := range t.Args {
		visit(arg.Repr())
	}
	switch t.Kind {
	case Variant:
		row := t.Row()
		row.EachType(visit)
		visit(row.More)
	case Object:
		if name := t.Abbreviation(); name != nil {
			for _, arg := range name.Args {
				visit(arg.Repr())
			}
		}
	}
}

// Walk calls visit once on each node reachable from t and not yet in seen,
// parents first. It skips the children of a node for which visit returns false.
func (t *Type) Walk(seen *Set, visit func(*Type) bool) {
	t = t.Repr()
	if seen.Add(t) && visit(t) {
		t.EachChild(func(child *Type) { child.Walk(seen, visit) })
	}
}

// Contains reports whether t is, after unification, one of list.
func Contains(list []*Type, t *Type) bool {
	for _, member := range list {
		if member.Same(t) {
			return true
		}
	}
	return false
}
