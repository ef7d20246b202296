package types

// InstancePoly returns the body of a Poly with fresh variables for its univars.
// If fixed is set, the rows that they end stay rigid.
func (b Builder) InstancePoly(poly *Type, fixed, keepNames bool) (vars []*Type, body *Type) {
	k := copier{Builder: b}
	return k.openPoly(poly.Repr(), fixed, keepNames)
}

func (k *copier) openPoly(poly *Type, fixed, keepNames bool) (vars []*Type, body *Type) {
	if len(poly.Univars()) == 0 {
		return nil, k.copy(poly.Body())
	}
	o := polyOpener{rest: *k, withUnivars: WithFreeUnivars(poly.Body()), fixed: fixed}
	vars = k.NewVars(len(poly.Univars()))
	for i, univar := range poly.Univars() {
		if keepNames {
			vars[i].Name = univar.Repr().Name
		}
		o.copies.Put(univar.Repr(), vars[i])
	}
	body = o.copy(poly.Body())
	*k = o.rest
	return vars, body
}

// polyOpener copies the nodes that mention univars, whatever their level, and instantiates the rest.
type polyOpener struct {
	rest        copier
	withUnivars *Set
	copies      Map[*Type]
	fixed       bool
}

func (o *polyOpener) copy(t *Type) *Type {
	if t = t.Repr(); !o.withUnivars.Has(t) {
		return o.rest.copy(t)
	}
	return o.separate(t)
}

// separate copies t even if it has no univars, as the end of a copied row must not be shared.
func (o *polyOpener) separate(t *Type) *Type {
	if known, ok := o.copies.Get(t); ok {
		return known
	}
	if end := t.RowVariable(); t.Kind == Var || t.Kind == Variant && end.Kind == Var && end.Level != GenericLevel {
		return o.rest.copy(t)
	}
	fresh := o.rest.Shell(t)
	fresh.Scope = t.Scope
	o.copies.Put(t, fresh)
	for i, arg := range t.Args {
		if t.Kind == Field && i == 1 || t.Kind == Poly && i > 0 {
			fresh.Args[i] = o.separate(arg.Repr())
		} else {
			fresh.Args[i] = o.copy(arg)
		}
	}
	switch t.Kind {
	case Object:
		fresh.InitAbbreviation(t.Abbreviation().Map(o.copy))
	case Variant:
		row := t.Row()
		fixed := o.fixed && (row.More.Kind == Var || row.More.Kind == Univar)
		fresh.InitRow(row.Map(o.copy, o.separate(row.More), false, fixed))
	}
	return fresh
}

// WithFreeUnivars returns the nodes of root in which some Univar occurs outside the Poly that binds it.
func WithFreeUnivars(root *Type) *Set {
	open := new(Set)
	parents, nodes := Parents(root)
	for _, univar := range nodes {
		if univar.Kind != Univar {
			continue
		}
		var seen Set
		for pending := []*Type{univar}; len(pending) > 0; {
			t := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			if seen.Add(t) && !t.Binds(univar) {
				open.Add(t)
				above, _ := parents.Get(t)
				pending = append(pending, above...)
			}
		}
	}
	return open
}

// Binds reports whether t is a Poly that binds univar.
func (t *Type) Binds(univar *Type) bool { return t.Kind == Poly && Contains(t.Univars(), univar) }
