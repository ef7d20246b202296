package types

// Builder makes nodes at one level.
type Builder struct {
	nodes *nodeSource
	Level Level
}

// nodeSource numbers nodes and allocates them in batches.
type nodeSource struct {
	lastID int32
	budget Budget
	// excess is what all budgets have spent beyond the ordinary. unitLimit bounds it, unless that is zero.
	excess, unitLimit int
	free              []Type
	slots             []*Type
}

const batchSize = 64

// SharedBuilder returns a builder of generic nodes that no Context will change,
// for types that several units use at once. Builders should differ in their
// seeds, which only serve to spread nodes over hash tables.
func SharedBuilder(seed uint32) Builder {
	return Builder{&nodeSource{lastID: -int32(seed>>2) - 1<<29}, GenericLevel}
}

func (b Builder) node(kind Kind) *Type {
	nodes := b.nodes
	if len(nodes.free) == 0 {
		nodes.spend(batchSize)
		nodes.free = make([]Type, batchSize)
	}
	t := &nodes.free[0]
	nodes.free = nodes.free[1:]
	nodes.lastID++
	t.Kind, t.Level, t.id = kind, b.Level, nodes.lastID
	return t
}

// list returns room for n children.
func (b Builder) list(n int) []*Type {
	nodes := b.nodes
	if n == 0 {
		return nil
	}
	if n > len(nodes.slots) {
		nodes.slots = make([]*Type, max(n, 2*batchSize))
	}
	list := nodes.slots[:n:n]
	nodes.slots = nodes.slots[n:]
	return list
}

func (b Builder) parent(kind Kind, children ...*Type) *Type {
	t := b.node(kind)
	t.Args = b.list(len(children))
	copy(t.Args, children)
	return t
}

// NewVar returns a fresh variable.
func (b Builder) NewVar() *Type { return b.node(Var) }

// NewVars returns n fresh variables.
func (b Builder) NewVars(n int) []*Type {
	vars := b.list(n)
	for i := range vars {
		vars[i] = b.NewVar()
	}
	return vars
}

// NewNamedVar returns a fresh variable that prints as 'name.
func (b Builder) NewNamedVar(name string) *Type {
	t := b.node(Var)
	t.Name = name
	return t
}

// NewUnivar returns a variable for a Poly to bind.
func (b Builder) NewUnivar(name string) *Type {
	t := b.node(Univar)
	t.Name = name
	return t
}

// NewArrow returns a function type whose labels are known.
func (b Builder) NewArrow(label Label, param, result *Type) *Type {
	t := b.parent(Arrow, param, result)
	t.labelKind, t.Name = label.Kind, label.Name
	return t
}

// NewGuessedArrow returns a function type that was inferred from an application.
func (b Builder) NewGuessedArrow(label Label, param, result *Type) *Type {
	t := b.NewArrow(label, param, result)
	t.Guessed = true
	return t
}

// NewTuple returns a product type.
func (b Builder) NewTuple(elements ...*Type) *Type { return b.parent(Tuple, elements...) }

// NewConstr returns a type constructor applied to args.
func (b Builder) NewConstr(path *Path, args ...*Type) *Type {
	t := b.parent(Constr, args...)
	t.Path = path
	return t
}

// NewObject returns an object type with a chain of fields; name may be nil.
func (b Builder) NewObject(fields *Type, name *Abbreviation) *Type {
	t := b.parent(Object, fields)
	if name != nil {
		t.extra = &extra{abbreviation: name}
	}
	return t
}

var publicExtra = &extra{presence: PublicMethod}

// NewField returns a chain of fields that starts with the given method.
func (b Builder) NewField(name string, presence *Presence, method, rest *Type) *Type {
	t := b.parent(Field, method, rest)
	t.Name, t.extra = name, presenceExtra(presence)
	return t
}

func presenceExtra(presence *Presence) *extra {
	if presence == PublicMethod {
		return publicExtra
	}
	return &extra{presence: presence}
}

// NewFields returns a chain of the given methods, followed by rest.
func (b Builder) NewFields(methods []Method, rest *Type) *Type {
	for i := len(methods) - 1; i >= 0; i-- {
		rest = b.NewField(methods[i].Name, methods[i].Presence, methods[i].Type, rest)
	}
	return rest
}

// NewNil returns the end of a closed object or variant.
func (b Builder) NewNil() *Type { return b.node(Nil) }

// NewVariant returns a polymorphic variant type. It sorts row.Cases in place.
func (b Builder) NewVariant(row *Row) *Type {
	SortCases(row.Cases)
	t := b.node(Variant)
	t.extra = &extra{row: row}
	return t
}

// NewRowReplacement returns an end for a row that turns it into row, which must have all its tags.
func (b Builder) NewRowReplacement(row *Row) *Type {
	t := b.node(Variant)
	t.extra = &extra{row: row, replaces: true}
	return t
}

// NewPoly returns body quantified over univars, of which there may be none.
func (b Builder) NewPoly(body *Type, univars ...*Type) *Type {
	t := b.node(Poly)
	t.Args = b.list(1 + len(univars))
	t.Args[0] = body
	copy(t.Args[1:], univars)
	return t
}

// NewPackage returns the type of a first-class module. The names must be sorted.
func (b Builder) NewPackage(moduleType *Path, names []string, args []*Type) *Type {
	t := b.parent(Package, args...)
	t.Path, t.extra = moduleType, &extra{names: names}
	return t
}

// Define gives stub, a variable that was made only to close a cycle, the form of t.
func Define(stub, t *Type) {
	id, level, scope := stub.id, stub.Level, stub.Scope
	*stub = *t
	stub.id, stub.Level, stub.Scope = id, level, scope
}

// Shell returns a new node of the same form as t, whose Args the caller must
// fill in. A Variant or a named Object is finished by InitRow or InitAbbreviation.
func (b Builder) Shell(t *Type) *Type {
	shell := b.node(t.Kind)
	shell.labelKind, shell.Guessed, shell.Path, shell.Name = t.labelKind, t.Guessed, t.Path, t.Name
	shell.Args = b.list(len(t.Args))
	if t.Kind == Field || t.Kind == Package {
		shell.extra = t.extra
	}
	return shell
}

// InitRow finishes the Shell of a Variant.
func (t *Type) InitRow(row *Row) { t.extra = &extra{row: row} }

// InitAbbreviation finishes the Shell of an Object.
func (t *Type) InitAbbreviation(name *Abbreviation) { t.extra = &extra{abbreviation: name} }
