package unify

import (
	"slices"

	"caravan/compiler/types"
)

// Error says where two types differ. A nil *Error is success.
type Error struct {
	// Trace leads from the whole types down to the parts that clash.
	Trace  []Pair
	Reason Reason
}

// Pair is two types that were compared.
type Pair struct{ Got, Want *types.Type }

// Side is one of the two types in a comparison.
type Side uint8

// The sides.
const (
	First Side = iota
	Second
)

func (s Side) other() Side { return 1 - s }

// ReasonKind is the cause of a failure.
type ReasonKind uint8

// The causes, with the fields of Reason that each uses.
const (
	Clash             ReasonKind = iota
	Cyclic                       // the variable Type occurs in Other
	ConstructorEscape            // Path
	ModuleTypeEscape             // Path
	UnivarEscape                 // Type
	EquationEscape               // Type is ambiguous outside the scope of an equation
	SelfEscape
	SelfClosed
	BadConstraint  // the arguments of an abbreviation do not meet its constraints
	MissingMethod  // Side lacks Names[0]
	AbstractRow    // of Side
	MethodMismatch // Names[0]
	PrivateMethod  // Names[0] is public and may not become private
	MissingTags    // Side does not allow Names
	FixedRow       // Side is rigid, so it cannot take Names, or be closed if there are none
	OpenRow        // Side is open and the other is not
	TagMismatch    // Names[0]
	NoCommonTag
	SameHash // Names
	LabelMismatch
	TooDeep
)

// Reason is the cause of a failure.
type Reason struct {
	Kind        ReasonKind
	Side        Side
	Names       []string
	Type, Other *types.Type
	Path        *types.Path
}

func (*Error) Error() string { return "the types are not compatible" }

func clash() *Error { return &Error{} }

func failure(kind ReasonKind, side Side, names ...string) *Error {
	return &Error{Reason: Reason{Kind: kind, Side: side, Names: names}}
}

func escape(kind ReasonKind, t *types.Type) *Error {
	return &Error{Reason: Reason{Kind: kind, Type: t, Path: t.Path}}
}

// within records that the failure arose while comparing got and want. The trace is built backwards; see done.
func (err *Error) within(got, want *types.Type) *Error {
	if err != nil {
		err.Trace = append(err.Trace, Pair{got, want})
	}
	return err
}

// under names the method or tag under which an unexplained failure arose.
func (err *Error) under(kind ReasonKind, name string) *Error {
	if err != nil && err.Reason.Kind == Clash {
		err.Reason = Reason{Kind: kind, Names: []string{name}}
	}
	return err
}

// done puts the trace in order, as the failure leaves the package.
func (err *Error) done() *Error {
	if err != nil {
		slices.Reverse(err.Trace)
	}
	return err
}

func refuseIf(incompatible bool) *Error {
	if incompatible {
		return clash()
	}
	return nil
}
