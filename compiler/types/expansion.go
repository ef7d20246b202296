package types

// Expansion remembers that Origin, an application of Decl, was expanded to Body.
//
// The constructors inside Body inherit the entry, so a chain of parents lists
// the abbreviations being unfolded. Meeting one of them again closes a cycle,
// which keeps the unfolding of recursive abbreviations finite.
type Expansion struct {
	Decl         *TypeDecl
	Origin, Body *Type
	// Version identifies the type declarations that were in scope.
	Version int32

	epoch int32
	// oldest is the lowest stamp at the head of a path in the chain. It cuts most searches short.
	oldest int32
	parent *Expansion
	holder extra
}

// Expand copies params and the manifest of decl at the level of origin, a
// Constr, and remembers the result. If args is not nil it replaces params,
// which must then be distinct variables.
func (c *Context) Expand(origin *Type, decl *TypeDecl, args []*Type) (params []*Type, e *Expansion) {
	c.Spend(nodesPerExpansion)
	e = &Expansion{Decl: decl, Origin: origin, parent: c.chain(origin), epoch: c.epoch}
	e.holder.expansion = e
	if e.parent != nil && e.parent.Origin == origin {
		e.parent = e.parent.parent
	}
	if e.oldest = origin.Path.Head().Stamp; e.parent != nil {
		e.oldest = min(e.oldest, e.parent.oldest)
	}
	k := copier{Builder: c.At(origin.Level), unfolding: e}
	params, e.Body = k.apply(decl.Params, decl.Manifest, args)
	if !origin.Shared() {
		origin.extra = &e.holder
	}
	return params, e
}

func (c *Context) chain(t *Type) *Expansion {
	if t.extra == nil || t.extra.expansion.epoch != c.epoch {
		return nil
	}
	return t.extra.expansion
}

// enclosing returns the node whose unfolding has led back to path, if it may be used at level.
func (e *Expansion) enclosing(path *Path, level Level) *Type {
	for ; e != nil && e.oldest <= path.Head().Stamp; e = e.parent {
		if e.Origin.Path != nil && e.Origin.Path.Same(path) {
			if origin := e.Origin.Repr(); origin.Level <= level {
				return origin
			}
			break
		}
	}
	return nil
}

// Remembered returns the last expansion of t as an application of decl, or nil.
func (c *Context) Remembered(t *Type, decl *TypeDecl) *Expansion {
	if e := c.chain(t); e != nil && e.Origin == t && e.Decl == decl && e.usableAt(t.Level) {
		return e
	}
	return nil
}

// RememberedConstant returns an expansion given to ShareExpansion that suits t, or nil.
func (c *Context) RememberedConstant(t *Type, decl *TypeDecl, version int32) *Expansion {
	if e := c.constants[decl]; e != nil && e.epoch == c.epoch && e.Version == version && e.usableAt(t.Level) {
		return e
	}
	return nil
}

// ShareExpansion offers e, of an abbreviation without parameters, to the other uses of that abbreviation.
func (c *Context) ShareExpansion(e *Expansion, version int32) {
	if c.constants == nil {
		c.constants = map[*TypeDecl]*Expansion{}
	}
	e.Version, c.constants[e.Decl] = version, e
}

// usableAt refuses a body that has since been linked to another abbreviation, which might lead back here.
func (e *Expansion) usableAt(level Level) bool {
	body := e.Body.Repr()
	if body.Kind == Constr && body != e.Body && (e.Body.Kind != Constr || !body.Path.Same(e.Body.Path)) {
		return false
	}
	return body.Level != GenericLevel || level == GenericLevel
}

// ForgetExpansions drops every remembered expansion.
func (c *Context) ForgetExpansions() { c.epoch++ }

// Descend starts meeting the constraints of an abbreviation, and Ascend must follow. Ill-founded
// constraints nest without end, so past a limit it returns false until all have been left.
func (c *Context) Descend() bool {
	const maxNesting = 1000
	c.nesting++
	c.tooNested = c.tooNested || c.nesting > maxNesting
	return !c.tooNested
}

// Ascend ends what Descend started.
func (c *Context) Ascend() {
	c.nesting--
	c.tooNested = c.tooNested && c.nesting > 0
}
