package types

import "strings"

// IdentKind says where an identifier is bound.
type IdentKind uint8

// The kinds of identifier.
const (
	LocalIdent  IdentKind = iota // bound in a program or a signature
	GlobalIdent                  // a compilation unit, under its global name
	PredefIdent                  // a predefined type, constructor or exception
)

// Ident is one binding of a name. Local and predefined identifiers are equal
// when they are the same pointer, global ones when they have the same name.
type Ident struct {
	Name string
	Kind IdentKind
	// Stamp orders the identifiers that one Context made. It is not an identity.
	Stamp int32
	// Scope is the lowest level of a type that may mention this identifier.
	Scope Level
	path  Path
}

// MakeIdent returns a new identifier. The checker uses Context.NewIdent instead.
func MakeIdent(kind IdentKind, name string, stamp int32, scope Level) *Ident {
	id := &Ident{Name: name, Kind: kind, Stamp: stamp, Scope: scope}
	id.path = Path{Kind: IdentPath, Ident: id, Name: name}
	return id
}

// Global returns the identifier of the unit with the given global name.
func Global(name string) *Ident { return MakeIdent(GlobalIdent, name, 0, LowestLevel) }

// Path returns the path that consists of id alone.
func (id *Ident) Path() *Path { return &id.path }

// Same reports whether two identifiers are the same binding.
func (id *Ident) Same(other *Ident) bool {
	return id == other || id.Kind == GlobalIdent && other.Kind == GlobalIdent && id.Name == other.Name
}

func (id *Ident) String() string { return id.Name }

// PathKind is the form of a Path.
type PathKind uint8

// The forms of path.
const (
	IdentPath           PathKind = iota // Ident
	DotPath                             // Parent.Name
	ApplyPath                           // Parent(Arg)
	InlineRecordPath                    // the record of constructor Name of the type Parent
	ExtensionRecordPath                 // the record of the extension constructor Parent
)

// Path is a resolved name. Paths are immutable; compare them with Same.
type Path struct {
	Kind PathKind
	// applications counts those in an ApplyPath as it would be written, which sharing can make exponentially many.
	applications int32
	Ident        *Ident
	Parent       *Path
	Arg          *Path
	// Name is the last component, of an IdentPath too.
	Name string
}

// Dot returns p.name.
func (p *Path) Dot(name string) *Path { return &Path{Kind: DotPath, Parent: p, Name: name} }

// Apply returns p(arg).
func (p *Path) Apply(arg *Path) *Path {
	count := min(1+p.applicationCount()+arg.applicationCount(), maxApplications)
	return &Path{Kind: ApplyPath, applications: count, Parent: p, Arg: arg, Name: arg.Name}
}

// maxApplications is the number of functor applications at which a path is too large to check.
const maxApplications = 100_000

func (p *Path) applicationCount() int32 {
	for p.Kind != IdentPath && p.Kind != ApplyPath {
		p = p.Parent
	}
	return p.applications
}

// InlineRecord returns the path of the inline record of a constructor of type p.
func (p *Path) InlineRecord(constructor string) *Path {
	return &Path{Kind: InlineRecordPath, Parent: p, Name: constructor}
}

// ExtensionRecord returns the path of the inline record of extension constructor p.
func (p *Path) ExtensionRecord() *Path {
	return &Path{Kind: ExtensionRecordPath, Parent: p, Name: p.Name}
}

// IsInlineRecord reports whether p names the inline record of some constructor.
func (p *Path) IsInlineRecord() bool { return p.Kind >= InlineRecordPath }

// Same reports whether two paths are written alike. It follows no aliases.
func (p *Path) Same(q *Path) bool {
	for p != q {
		switch {
		case p.Kind != q.Kind:
			return false
		case p.Kind == IdentPath:
			return p.Ident.Same(q.Ident)
		case p.Name != q.Name, p.Kind == ApplyPath && !p.Arg.Same(q.Arg):
			return false
		}
		p, q = p.Parent, q.Parent
	}
	return true
}

// Head returns the leftmost identifier of p.
func (p *Path) Head() *Ident {
	for p.Kind != IdentPath {
		p = p.Parent
	}
	return p.Ident
}

// Scope returns the highest scope among the identifiers of p.
func (p *Path) Scope() Level {
	scope := LowestLevel
	for ; p.Kind != IdentPath; p = p.Parent {
		if p.Kind == ApplyPath {
			scope = max(scope, p.Arg.Scope())
		}
	}
	return max(scope, p.Ident.Scope)
}

// Find returns the first identifier of p that satisfies wanted, or nil.
func (p *Path) Find(wanted func(*Ident) bool) *Ident {
	if p.Kind == IdentPath {
		if wanted(p.Ident) {
			return p.Ident
		}
		return nil
	}
	if id := p.Parent.Find(wanted); id != nil || p.Kind != ApplyPath {
		return id
	}
	return p.Arg.Find(wanted)
}

// Mentions reports whether one of ids occurs in p.
func (p *Path) Mentions(ids ...*Ident) bool {
	for _, id := range ids {
		if p.Find(id.Same) != nil {
			return true
		}
	}
	return false
}

// HasApply reports whether p contains a functor application.
func (p *Path) HasApply() bool { return p.applicationCount() > 0 }

func (p *Path) String() string {
	switch p.Kind {
	case IdentPath:
		return p.Name
	case ApplyPath:
		return p.Parent.String() + "(" + p.Arg.String() + ")"
	case ExtensionRecordPath:
		return p.Parent.String()
	default:
		return p.Parent.String() + "." + p.Name
	}
}

// RowSuffix ends the name of the hidden type that stands for a private row.
const RowSuffix = "#row"

// IsRowName reports whether name is that of a private row's hidden type.
func IsRowName(name string) bool { return strings.HasSuffix(name, RowSuffix) }

// PathMap associates values with paths, compared by Same. The zero value is empty.
type PathMap[V any] struct {
	byName map[string][]pathEntry[V]
}

type pathEntry[V any] struct {
	path  *Path
	value V
}

// Get returns the value of p.
func (m *PathMap[V]) Get(p *Path) (value V, ok bool) {
	for _, entry := range m.byName[p.bucket()] {
		if entry.path.Same(p) {
			return entry.value, true
		}
	}
	return value, false
}

// Put sets the value of p.
func (m *PathMap[V]) Put(p *Path, value V) {
	if m.byName == nil {
		m.byName = map[string][]pathEntry[V]{}
	}
	bucket := m.byName[p.bucket()]
	for i := range bucket {
		if bucket[i].path.Same(p) {
			bucket[i].value = value
			return
		}
	}
	m.byName[p.bucket()] = append(bucket, pathEntry[V]{p, value})
}

// bucket spreads the many paths that end in "t" by the module they are in.
func (p *Path) bucket() string {
	if p.Kind == DotPath && p.Name == "t" {
		return p.Parent.Name
	}
	return p.Name
}

// IsUnit reports whether p is the compilation unit with the given global name.
func (p *Path) IsUnit(name string) bool {
	return p.Kind == IdentPath && p.Ident.Kind == GlobalIdent && p.Name == name
}

// IsPredefined reports whether p is a predefined type or exception.
func (p *Path) IsPredefined() bool { return p.Kind == IdentPath && p.Ident.Kind == PredefIdent }
