package types

// Expansion remembers that Origin, an application of Decl, was expanded to Body.
//
// The constructors inside Body inherit the entry, so a chain of Parents lists
// the abbreviations being unfolded. Meeting one of them again closes a cycle,
// which keeps the unfolding of recursive abbreviations finite.
type Expansion struct {
	Decl         *TypeDecl
	Origin, Body *Type
	Path         *Path
	Parent       *Expansion
	epoch        int32
	holder       extra
}

// NewExpansion returns an entry for origin that continues the chain it has now.
func (c *Context) NewExpansion(origin *Type, decl *TypeDecl) *Expansion {
	e := &Expansion{Decl: decl, Origin: origin, Path: origin.Path, Parent: c.Expansions(origin), epoch: c.epoch}
	e.holder.expansion = e
	return e
}

// Expansions returns the chain of a Constr, or nil.
func (c *Context) Expansions(t *Type) *Expansion {
	var e *Expansion
	if t.shared {
		e = c.sharedExpansions[t]
	} else if t.extra != nil {
		e = t.extra.expansion
	}
	if e == nil || !c.Remembers(e) {
		return nil
	}
	return e
}

// Remembers reports whether e was made since the last ForgetExpansions.
func (c *Context) Remembers(e *Expansion) bool { return e.epoch == c.epoch }

// SetExpansions sets the chain of a Constr; e may be nil.
func (c *Context) SetExpansions(t *Type, e *Expansion) {
	switch {
	case t.shared:
		if c.sharedExpansions == nil {
			c.sharedExpansions = map[*Type]*Expansion{}
		}
		c.sharedExpansions[t] = e
	case e == nil:
		t.extra = nil
	default:
		t.extra = &e.holder
	}
}

// ForgetExpansions drops every remembered expansion.
func (c *Context) ForgetExpansions() { c.epoch++ }
