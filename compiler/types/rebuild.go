package types

// Map returns the abbreviation with its arguments replaced. It accepts nil.
func (a *Abbreviation) Map(image func(*Type) *Type) *Abbreviation {
	if a == nil {
		return nil
	}
	return &Abbreviation{a.Path, MapTypes(a.Args, image)}
}

// Map returns a row that ends in more, with its types replaced. If tied is set
// its Either fields are decided with those of r. If fixed is not, it is flexible.
func (r *Row) Map(image func(*Type) *Type, more *Type, tied, fixed bool) *Row {
	mapped := &Row{Cases: make([]Case, len(r.Cases)), More: more, Closed: r.Closed}
	if fixed {
		mapped.Fixed = r.Fixed
	}
	for i, c := range r.Cases {
		field := c.Field.Repr()
		switch {
		case field.Kind == Either:
			field = field.WithConjuncts(MapTypes(field.Conjuncts, image))
			if !tied {
				field.outcome = &outcome{}
			}
			if r.Fixed != NotFixed {
				field.Matched = fixed
			}
		case field.Arg != nil:
			field = PresentField(image(field.Arg))
		}
		mapped.Cases[i] = Case{c.Tag, field}
	}
	mapped.Name = r.Name.Map(image)
	return mapped
}

// MapDecl returns d with all its types replaced.
func MapDecl(d *TypeDecl, image func(*Type) *Type) *TypeDecl {
	mapped := *d
	mapped.Params = MapTypes(d.Params, image)
	if d.Constructors != nil {
		mapped.Constructors = make([]*ConstructorDecl, len(d.Constructors))
		constructors := make([]ConstructorDecl, len(d.Constructors))
		for i, c := range d.Constructors {
			constructors[i] = c.Map(image)
			mapped.Constructors[i] = &constructors[i]
		}
	}
	mapped.Labels = mapLabels(d.Labels, image)
	if d.Manifest != nil {
		mapped.Manifest = image(d.Manifest)
	}
	return &mapped
}

// Map returns the constructor with all its types replaced.
func (c *ConstructorDecl) Map(image func(*Type) *Type) ConstructorDecl {
	mapped := *c
	mapped.Args, mapped.Record = MapTypes(c.Args, image), mapLabels(c.Record, image)
	if c.Result != nil {
		mapped.Result = image(c.Result)
	}
	return mapped
}

func mapLabels(labels []*LabelDecl, image func(*Type) *Type) []*LabelDecl {
	if labels == nil {
		return nil
	}
	mapped, storage := make([]*LabelDecl, len(labels)), make([]LabelDecl, len(labels))
	for i, label := range labels {
		storage[i] = *label
		storage[i].Type = image(label.Type)
		mapped[i] = &storage[i]
	}
	return mapped
}

// MapTypes returns the image of each of list.
func MapTypes(list []*Type, image func(*Type) *Type) []*Type {
	if len(list) == 0 {
		return nil
	}
	mapped := make([]*Type, len(list))
	for i, t := range list {
		mapped[i] = image(t)
	}
	return mapped
}
