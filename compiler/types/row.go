package types

import (
	"slices"
	"strings"
)

// Row describes a polymorphic variant type. It is immutable: unification
// extends it by linking More to another Variant.
type Row struct {
	// Cases is sorted by tag.
	Cases []Case
	// More is a Var, a Univar, a private row's Constr, or Nil.
	More *Type
	// Closed says that no tag outside Cases is allowed.
	Closed bool
	// Fixed says why the row cannot be extended or narrowed.
	Fixed Fixedness
	Name  *Abbreviation
}

// Fixedness is the reason for which a row is rigid.
type Fixedness uint8

// The reasons.
const (
	NotFixed      Fixedness = iota
	FixedPrivate            // a private row type
	FixedUnivar             // universally quantified
	FixedAbstract           // made a locally abstract type by a GADT match
	FixedRigid              // held rigid during a comparison
)

// Case is one tag of a row.
type Case struct {
	Tag   string
	Field *RowField
}

// FieldKind is the state of a tag in a row.
type FieldKind uint8

// The states of a tag.
const (
	Absent  FieldKind = iota
	Present           // in the lower bound
	Either            // in the upper bound only
)

// RowField says whether a tag is in a row and what it carries. Call Repr before reading it.
type RowField struct {
	Kind FieldKind
	// Arg is the argument of a Present tag, or nil.
	Arg *Type
	// Constant says that an Either tag is used without an argument.
	Constant bool
	// Conjuncts are the types that the argument of an Either tag must all have.
	Conjuncts []*Type
	// Matched says that an Either tag comes from a pattern.
	Matched bool
	outcome *outcome
}

// outcome records what became of an Either field.
type outcome struct {
	field *RowField
	// shortcut stands for the chain from field, as long as the count in undone stays at shortcutAt.
	shortcut   *RowField
	shortcutAt int
	undone     *int
}

// AbsentField is the field of a tag that is not in a row.
var AbsentField = &RowField{Kind: Absent}

// PresentField returns the field of a tag that is present; arg may be nil.
func PresentField(arg *Type) *RowField { return &RowField{Kind: Present, Arg: arg} }

// EitherField returns the field of a tag that may be present.
func EitherField(constant bool, conjuncts []*Type, matched bool) *RowField {
	return &RowField{Kind: Either, Constant: constant, Conjuncts: conjuncts, Matched: matched, outcome: &outcome{}}
}

// IsDecided reports whether something has been linked to the Either field f since it was a representative.
func (f *RowField) IsDecided() bool { return f.outcome.field != nil }

// WithConjuncts returns an Either field that will be decided together with f.
func (f *RowField) WithConjuncts(conjuncts []*Type) *RowField {
	twin := *f
	twin.Conjuncts = conjuncts
	return &twin
}

// SameOutcome reports whether two Either fields are decided together.
func (f *RowField) SameOutcome(g *RowField) bool { return f.outcome == g.outcome }

// Repr returns the current state of f, with the conjuncts gathered on the way there.
func (f *RowField) Repr() *RowField {
	if f.Kind != Either || !f.IsDecided() {
		return f
	}
	next := f.outcome.field
	if o := f.outcome; next.Kind == Either && next.IsDecided() {
		if o.shortcut != nil && o.shortcutAt == *o.undone {
			next = o.shortcut
		}
		next = next.Repr()
		o.shortcut, o.shortcutAt = next, *o.undone
	}
	switch {
	case len(f.Conjuncts) == 0:
	case next.Kind == Either:
		return next.WithConjuncts(slices.Concat(f.Conjuncts, next.Conjuncts))
	case next.Arg != nil:
		return PresentField(f.Conjuncts[0])
	}
	return next
}

// SortCases puts cases in the order that a Row requires.
func SortCases(cases []Case) {
	if !slices.IsSortedFunc(cases, compareCases) {
		slices.SortStableFunc(cases, compareCases)
	}
}

func compareCases(a, b Case) int { return strings.Compare(a.Tag, b.Tag) }

// Row returns the row of a Variant with all its extensions merged in. Its More is a representative.
func (t *Type) Row() *Row {
	first, last := t.extra, t.extra
	more := last.row.More.Repr()
	if more == last.row.More && more.Kind != Variant {
		return first.ownRow()
	}
	for ; more.Kind == Variant; more = last.row.More.Repr() {
		if last = more.extra; last.replaces {
			first = last
		}
	}
	cases := first.ownRow().Cases
	for x := first; x != last; {
		x = x.row.More.Repr().extra
		cases = mergeCases(cases, x.row.Cases)
	}
	return &Row{Cases: cases, More: more, Closed: last.row.Closed, Fixed: last.row.Fixed, Name: last.row.Name}
}

func mergeCases(as, bs []Case) []Case {
	if len(as) < len(bs) {
		as, bs = bs, as
	}
	if len(bs) == 0 {
		return as
	}
	merged := make([]Case, 0, len(as)+len(bs))
	for _, b := range bs {
		before, _ := slices.BinarySearchFunc(as, b, compareCases)
		merged, as = append(append(merged, as[:before]...), b), as[before:]
	}
	return append(merged, as...)
}

// Field returns the current state of a tag.
func (r *Row) Field(tag string) *RowField {
	if field := r.Mention(tag); field != nil {
		return field.Repr()
	}
	return AbsentField
}

// Mention returns the field of a tag as the row lists it, or nil.
func (r *Row) Mention(tag string) *RowField {
	if i, found := slices.BinarySearchFunc(r.Cases, Case{Tag: tag}, compareCases); found {
		return r.Cases[i].Field
	}
	return nil
}

// IsStatic reports whether the set of tags is known exactly.
func (r *Row) IsStatic() bool {
	return r.Closed && !slices.ContainsFunc(r.Cases, func(c Case) bool { return c.Field.Repr().Kind == Either })
}

// Fixedness returns why the row is rigid, taking its end into account.
func (r *Row) Fixedness() Fixedness {
	if r.Fixed != NotFixed {
		return r.Fixed
	}
	switch r.More.Repr().Kind {
	case Univar:
		return FixedUnivar
	case Constr:
		return FixedAbstract
	}
	return NotFixed
}

// EachType calls visit on the arguments of the tags and of the name, but not on More.
func (r *Row) EachType(visit func(*Type)) {
	for _, c := range r.Cases {
		field := c.Field.Repr()
		if field.Arg != nil {
			visit(field.Arg.Repr())
		}
		for _, conjunct := range field.Conjuncts {
			visit(conjunct.Repr())
		}
	}
	if r.Name != nil {
		for _, arg := range r.Name.Args {
			visit(arg.Repr())
		}
	}
}

// HashTag returns the integer that represents a variant tag or a method name at run time.
func HashTag(name string) int32 {
	var hash uint32
	for i := range len(name) {
		hash = 223*hash + uint32(name[i])
	}
	return int32(hash<<1) >> 1
}
