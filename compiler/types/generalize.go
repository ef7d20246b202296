package types

// Generalize makes generic every node of t above the current level.
func (c *Context) Generalize(t *Type) {
	c.ForgetExpansions()
	c.generalize(t.Repr())
}

func (c *Context) generalize(t *Type) {
	if t.Level > c.Level && t.Level != GenericLevel {
		c.SetLevel(t, GenericLevel)
		t.EachChild(c.generalize)
	}
}

// GeneralizeDecl generalises all the types of d.
func (c *Context) GeneralizeDecl(d *TypeDecl) { d.EachType(c.Generalize) }

// GeneralizeStructure makes the structure of t generic and lowers its variables
// to the current level, so that each use gets its own copy of what is known.
func (c *Context) GeneralizeStructure(t *Type) {
	c.ForgetExpansions()
	c.generalizeStructure(t.Repr())
}

func (c *Context) generalizeStructure(t *Type) {
	switch {
	case t.Level <= c.Level || t.Level == GenericLevel:
	case t.Kind == Var:
		c.SetLevel(t, c.Level)
	default:
		c.SetLevel(t, GenericLevel)
		t.EachChild(c.generalizeStructure)
	}
}

// GeneralizeSpine makes generic the structure of t down to its variables, objects and variants.
func (c *Context) GeneralizeSpine(t *Type) {
	if t = t.Repr(); t.Level < c.Level || t.Level == GenericLevel {
		return
	}
	switch t.Kind {
	case Arrow, Tuple, Package, Constr, Poly:
		c.ForgetExpansions()
		c.SetLevel(t, GenericLevel)
		t.EachChild(c.GeneralizeSpine)
	}
}

// Parents maps each node reachable from roots to the nodes that point to it, and lists the nodes.
func Parents(roots ...*Type) (parents *Map[[]*Type], nodes []*Type) {
	parents = new(Map[[]*Type])
	var seen Set
	for _, root := range roots {
		root.Walk(&seen, func(t *Type) bool {
			nodes = append(nodes, t)
			t.EachChild(func(child *Type) {
				known, _ := parents.Get(child)
				parents.Put(child, append(known, t))
			})
			return true
		})
	}
	return parents, nodes
}

// GeneralizeOnly makes variable generic, with the nodes of roots that lead to it or to
// something generic already. Their other nodes are lowered to the current level.
func (c *Context) GeneralizeOnly(variable *Type, roots ...*Type) {
	c.ForgetExpansions()
	parents, nodes := Parents(roots...)
	var raised Set
	var raise func(*Type)
	raise = func(t *Type) {
		if t.Level <= c.Level || !raised.Add(t) {
			return
		}
		c.SetLevel(t, GenericLevel)
		above, _ := parents.Get(t)
		for _, parent := range above {
			raise(parent)
		}
		if t.Kind == Variant {
			raise(t.Row().More)
		}
	}
	for _, t := range nodes {
		if t.Level == GenericLevel || t.Same(variable) {
			raise(t)
		}
	}
	for _, t := range nodes {
		if t.Level != GenericLevel && t.Level > c.Level {
			c.SetLevel(t, c.Level)
		}
	}
}
