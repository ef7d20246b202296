package types

import "caravan/compiler/source"

// Info is what every declaration carries beside its meaning.
type Info struct {
	// Span is zero for a declaration from another unit.
	Span   source.Span
	Alerts []Alert
	// Usage is shared by all copies of the declaration. It is nil if uses are not tracked.
	Usage *Usage
}

// Common returns the Info of a declaration.
func (i *Info) Common() *Info { return i }

// Alert is an [@alert] or [@deprecated] attribute.
type Alert struct{ Kind, Message string }

// Use is a set of ways in which a declaration has been used.
type Use uint8

// The ways. Values, types and modules are only ever Read or Exported.
const (
	Read            Use = 1 << iota // named, matched or projected
	Constructed                     // used to build a value
	Mutated                         // assigned to
	Exported                        // required by a signature
	ExportedPrivate                 // required by a signature that makes it private
)

// Usage gathers the uses of a declaration, for the warnings about unused ones.
type Usage struct {
	Uses Use
	// Intercept, if set, receives uses in place of Uses: a recursive definition does not use itself.
	Intercept func(Use)
}

// Mark records a use. It does nothing on a nil Usage.
func (u *Usage) Mark(use Use) {
	switch {
	case u == nil:
	case u.Intercept != nil:
		u.Intercept(use)
	default:
		u.Uses |= use
	}
}

// ValueKind says how a value is reached at run time.
type ValueKind uint8

// The kinds of value.
const (
	RegularValue   ValueKind = iota
	PrimitiveValue           // an external, which takes no field of its module
	InstanceVariable
	SelfValue
	AncestorValue // bound by inherit ... as
	// UnavailableValue hides a name that an instance variable's initialiser may not use.
	UnavailableValue
)

// Value describes a value.
type Value struct {
	Info
	Type      *Type
	Kind      ValueKind
	Primitive *Primitive
	// Operation is what a let is known to have bound. A specification never has one, since other values may meet it.
	Operation Operation
	// Doubtful says that an earlier error may have left Type less precise than it should be.
	Doubtful bool
	// Mutable applies to an InstanceVariable.
	Mutable bool
	// Class is the class body that binds an InstanceVariable, SelfValue or AncestorValue.
	Class *ClassScope
}

// NativeRepr is how an external takes an argument or gives its result.
type NativeRepr uint8

// The representations.
const (
	AsValue NativeRepr = iota
	UnboxedFloat
	UnboxedInt32
	UnboxedInt64
	UnboxedNativeint
	UntaggedInt
)

// Primitive describes an external.
type Primitive struct {
	// Name starts with % for a primitive of the compiler.
	Name string
	// NativeName is the second name of the declaration, or empty.
	NativeName string
	Arity      int
	NoAlloc    bool
	// Params has Arity entries.
	Params []NativeRepr
	Result NativeRepr
}

// DeclKind is the form of a type's definition.
type DeclKind uint8

// The forms of definition.
const (
	AbstractType DeclKind = iota
	VariantType
	RecordType
	OpenType
)

// AbstractOrigin says why a type is abstract.
type AbstractOrigin uint8

// The reasons.
const (
	Defined      AbstractOrigin = iota
	BeingChecked                // stands in for a recursive definition under way
	Existential                 // introduced by a pattern
)

// TypeDecl describes a type constructor. Its types are generic.
type TypeDecl struct {
	Info
	Params []*Type
	Kind   DeclKind
	Origin AbstractOrigin
	// Manifest is the type that this one abbreviates or re-exports, or nil.
	Manifest *Type
	Private  bool

	Constructors []*ConstructorDecl
	Labels       []*LabelDecl
	// Layout applies to a RecordType.
	Layout RecordLayout
	// Unboxed says that a VariantType is represented by its only argument.
	Unboxed bool
	// UnboxedByDefault says that the type could be unboxed, and no attribute says whether it is.
	UnboxedByDefault bool
	Immediacy        Immediacy

	// Variance has an entry for each parameter, and so has Separability unless it is nil (all DeeplySeparable).
	Variance     []Variance
	Separability []Separability

	// LocallyAbstract marks a type that GADT matching may add equations to.
	LocallyAbstract bool
	// ExpansionScope is the scope of the equation that gave the type its Manifest.
	ExpansionScope Level
}

// Arity returns the number of parameters.
func (d *TypeDecl) Arity() int { return len(d.Params) }

// IsTransparent reports whether d is an abbreviation that anyone may see through.
func (d *TypeDecl) IsTransparent() bool {
	return d.Manifest != nil && (!d.Private || d.Kind != AbstractType || d.Manifest.HasPrivateRow())
}

// IsPlainAbbreviation reports whether expanding d is just substituting its arguments: it is transparent and
// fully checked, has no constraints, and is not a GADT equation.
func (d *TypeDecl) IsPlainAbbreviation() bool {
	return d.IsTransparent() && !d.LocallyAbstract && d.Manifest.IsGeneric() && ArePlainParams(d.Params)
}

// IsUnboxed reports whether d is an [@@unboxed] variant or record.
func (d *TypeDecl) IsUnboxed() bool {
	return d.Kind == VariantType && d.Unboxed || d.Kind == RecordType && d.Layout.Kind == UnboxedRecord
}

// EachType calls visit on the parameters, the manifest and the types in the definition.
func (d *TypeDecl) EachType(visit func(*Type)) {
	for _, param := range d.Params {
		visit(param)
	}
	if d.Manifest != nil {
		visit(d.Manifest)
	}
	for _, constructor := range d.Constructors {
		constructor.EachType(visit)
	}
	for _, label := range d.Labels {
		visit(label.Type)
	}
}

// RecordKind is the run-time form of a record.
type RecordKind uint8

// The forms of record.
const (
	BoxedRecord     RecordKind = iota // a block of tag 0
	FloatRecord                       // a block of unboxed floats
	UnboxedRecord                     // its only field
	InlineRecord                      // the block of its constructor, of tag Tag
	ExtensionRecord                   // the block of the constructor Extension, which takes field 0
)

// RecordLayout is the run-time representation of a record.
type RecordLayout struct {
	Kind RecordKind
	// Inlined says that the record belongs to a constructor, whatever its Kind.
	Inlined   bool
	Tag       int
	Extension *Path
}

// LabelDecl is a field in the definition of a record.
type LabelDecl struct {
	Info
	Name    string
	Mutable bool
	// Type is a Poly if the field is polymorphic.
	Type *Type
}

// ConstructorDecl is a constructor in the definition of a variant or an extension.
type ConstructorDecl struct {
	Info
	Name string
	Args []*Type
	// Record replaces Args for an inline record.
	Record []*LabelDecl
	// Result is nil unless the constructor has GADT syntax.
	Result *Type
}

// IsConstant reports whether the constructor takes no argument.
func (c *ConstructorDecl) IsConstant() bool { return len(c.Args) == 0 && len(c.Record) == 0 }

// ArgTypes returns the types of the arguments, or of the fields of the inline record.
func (c *ConstructorDecl) ArgTypes() []*Type {
	if c.Record == nil {
		return c.Args
	}
	args := make([]*Type, len(c.Record))
	for i, label := range c.Record {
		args[i] = label.Type
	}
	return args
}

// EachType calls visit on the arguments and the result.
func (c *ConstructorDecl) EachType(visit func(*Type)) {
	for _, arg := range c.ArgTypes() {
		visit(arg)
	}
	if c.Result != nil {
		visit(c.Result)
	}
}

// Extension describes an exception or another extension constructor.
type Extension struct {
	ConstructorDecl
	TypePath   *Path
	TypeParams []*Type
	Private    bool
}
