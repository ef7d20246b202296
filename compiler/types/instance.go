package types

// copier instantiates the generic nodes of types, keeping their sharing.
type copier struct {
	Builder
	copies Map[*Type]
	// variants maps a row's end to the copy of its variant, for several nodes may stand for one row.
	variants *Map[*Type]
	// unfolding is set while an abbreviation is expanded.
	unfolding *Expansion
	partial   *partialCopy
	keepNames bool
}

// partialCopy replaces what is not generic by fresh variables.
type partialCopy struct {
	withUnivars *Set
	keepLevels  bool
}

func (k *copier) copy(t *Type) *Type {
	t = t.Repr()
	if t.Level != GenericLevel {
		switch {
		case k.partial == nil:
			return t
		case k.partial.withUnivars.Has(t):
		case k.partial.keepLevels:
			return Builder{k.nodes, t.Level}.NewVar()
		default:
			return k.NewVar()
		}
	}
	if known, ok := k.copies.Get(t); ok {
		return known
	}
	if t.Kind == Variant {
		return k.variant(t)
	}
	if t.Kind == Constr && k.unfolding != nil {
		if origin := k.unfolding.enclosing(t.Path, k.Level); origin != nil {
			return origin
		}
	}
	fresh := k.Shell(t)
	fresh.Scope = t.Scope
	k.copies.Put(t, fresh)
	for i, arg := range t.Args {
		fresh.Args[i] = k.copy(arg)
	}
	switch {
	case t.Kind == Var && !k.keepNames:
		fresh.Name = ""
	case t.Kind == Constr && k.unfolding != nil:
		fresh.extra = &k.unfolding.holder
	case t.Kind == Object && k.partial == nil && t.Abbreviation() != nil:
		fresh.InitAbbreviation(t.Abbreviation().Map(k.copy))
	}
	return fresh
}

func (k *copier) variant(t *Type) *Type {
	row := t.Row()
	if k.variants == nil {
		k.variants = new(Map[*Type])
	}
	if known, ok := k.variants.Get(row.More); ok {
		return known
	}
	fresh := k.Shell(t)
	fresh.Scope = t.Scope
	fresh.InitRow(row)
	k.copies.Put(t, fresh)
	k.variants.Put(row.More, fresh)

	keep := row.More.Level != GenericLevel && k.partial == nil
	more, copied := k.copies.Get(row.More)
	switch {
	case copied:
	case row.More.Kind == Constr || row.More.Kind == Nil:
		more = k.copy(row.More)
	case keep:
		more = row.More
	default:
		more = k.Shell(row.More)
	}
	if k.partial != nil && !k.partial.keepLevels && row.Closed && row.Fixed == NotFixed &&
		!row.IsStatic() && !k.partial.withUnivars.Has(t) {
		// A pattern learns nothing from an upper bound, so the copy is open.
		open := &Row{More: row.More}
		for _, c := range row.Cases {
			if c.Field.Repr().Kind != Either {
				open.Cases = append(open.Cases, c)
			}
		}
		row, more = open, k.NewVar()
	}
	k.copies.Put(row.More, more)
	mapped := row.Map(k.copy, more, keep, true)
	if more.Kind == Constr && mapped.Fixed == NotFixed {
		mapped.Fixed = FixedAbstract
	}
	fresh.InitRow(mapped)
	return fresh
}

func (k *copier) list(list []*Type) []*Type {
	copies := k.Builder.list(len(list))
	for i, t := range list {
		copies[i] = k.copy(t)
	}
	return copies
}

// apply copies a parameterised type. If args is not nil it replaces params, which must be distinct generic variables.
func (k *copier) apply(params []*Type, body *Type, args []*Type) ([]*Type, *Type) {
	for i, arg := range args {
		k.copies.Put(params[i].Repr(), arg.Repr())
	}
	if args == nil {
		args = k.list(params)
	}
	return args, k.copy(body)
}

// ArePlainParams reports whether params are distinct generic variables, so that they constrain nothing.
func ArePlainParams(params []*Type) bool {
	var seen Set
	for _, param := range params {
		if param = param.Repr(); param.Kind != Var || param.Level != GenericLevel || !seen.Add(param) {
			return false
		}
	}
	return true
}

// Substitute returns an instance of body with args for params, which must be plain.
func (b Builder) Substitute(params []*Type, body *Type, args []*Type) *Type {
	k := copier{Builder: b}
	_, body = k.apply(params, body, args)
	return body
}

// Instance returns t with its generic nodes replaced by fresh ones.
func (b Builder) Instance(t *Type) *Type {
	if t = t.Repr(); t.Level != GenericLevel {
		return t
	}
	k := copier{Builder: b}
	return k.copy(t)
}

// Instances instantiates several types that share variables.
func (b Builder) Instances(list []*Type) []*Type {
	k := copier{Builder: b}
	return k.list(list)
}

// Instantiator returns a function that instantiates types that share variables.
func (b Builder) Instantiator(keepNames bool) func(*Type) *Type {
	return (&copier{Builder: b, keepNames: keepNames}).copy
}

// GenericInstance returns a fresh copy of t that is still generic.
func (c *Context) GenericInstance(t *Type) *Type { return c.Generic().Instance(t) }

// PartialInstance is Instance, but what is not generic becomes a fresh variable,
// at its own level if keepLevels is set.
func (b Builder) PartialInstance(t *Type, keepLevels bool) *Type {
	k := copier{Builder: b, partial: &partialCopy{WithFreeUnivars(t), keepLevels}}
	return k.copy(t)
}

// InstanceParameterized instantiates a type together with its parameters.
func (b Builder) InstanceParameterized(params []*Type, body *Type) ([]*Type, *Type) {
	k := copier{Builder: b}
	return k.apply(params, body, nil)
}

// InstanceDecl instantiates all the types of d together.
func (b Builder) InstanceDecl(d *TypeDecl) *TypeDecl { return MapDecl(d, b.Instantiator(false)) }

// GenericInstanceDecl returns a fresh copy of d that is still generic.
func (c *Context) GenericInstanceDecl(d *TypeDecl) *TypeDecl { return c.Generic().InstanceDecl(d) }

// InstanceConstructor instantiates a constructor. Its existentials become variables.
func (b Builder) InstanceConstructor(c *Constructor) (args []*Type, result *Type, existentials []*Type) {
	k := copier{Builder: b}
	existentials, result = k.list(c.Existentials), k.copy(c.Result)
	return k.list(c.Args), result, existentials
}

// InstanceField instantiates a record's field, and opens it as InstancePoly does if it is polymorphic.
func (b Builder) InstanceField(f *RecordField, fixed bool) (vars []*Type, field, record *Type) {
	k := copier{Builder: b}
	if t := f.Type.Repr(); t.Kind == Poly {
		vars, field = k.openPoly(t, fixed, false)
	} else {
		field = k.copy(t)
	}
	return vars, field, k.copy(f.Record)
}
