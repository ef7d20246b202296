package types

// change is one entry of the undo trail: the earlier state of a node, or a way to restore something else.
type change struct {
	node         *Type
	link         *Type
	level, scope Level
	undo         func()
}

// Snapshot is a state that Backtrack can return to.
type Snapshot struct {
	length    int
	trailFrom int32
}

// Snapshot records the present state of all types. It need not be released.
func (c *Context) Snapshot() Snapshot {
	s := Snapshot{len(c.trail), c.trailFrom}
	c.trailFrom = max(1, c.nodes.lastID)
	return s
}

// Backtrack undoes every change since s to the nodes that existed then. It may be repeated.
func (c *Context) Backtrack(s Snapshot) {
	for i := len(c.trail) - 1; i >= s.length; i-- {
		if change := &c.trail[i]; change.undo != nil {
			change.undo()
		} else {
			change.node.link, change.node.Level, change.node.Scope = change.link, change.level, change.scope
		}
	}
	c.trail = c.trail[:min(s.length, len(c.trail))]
	c.ForgetExpansions()
}

// Release gives up s and all later snapshots, which spares the recording of further changes.
func (c *Context) Release(s Snapshot) {
	if c.trailFrom = s.trailFrom; s.trailFrom == 0 {
		c.trail = c.trail[:0]
	}
}

// DropSnapshots frees the trail. No earlier snapshot may be used afterwards.
func (c *Context) DropSnapshots() {
	clear(c.trail)
	c.trail, c.trailFrom = c.trail[:0], 0
}

// OnBacktrack arranges for undo to run if the present moment is undone.
func (c *Context) OnBacktrack(undo func()) {
	if c.trailFrom > 0 {
		c.trail = append(c.trail, change{undo: undo})
	}
}

// record saves the state of t before a change, and reports whether t may change at all.
func (c *Context) record(t *Type) bool {
	if t.Shared() {
		return false
	}
	if t.id <= c.trailFrom {
		c.trail = append(c.trail, change{node: t, link: t.link, level: t.Level, scope: t.Scope})
	}
	return true
}

// Link makes t stand for target. Linking shared structure has no effect.
func (c *Context) Link(t, target *Type) {
	t, target = t.Repr(), target.Repr()
	if t == target {
		return
	}
	if !c.record(t) {
		if t.Kind == Var {
			panic("types: a variable of a loaded interface was unified without being instantiated")
		}
		return
	}
	t.link = target
	if t.rank == target.rank && !target.Shared() {
		target.rank++
	}
	if t.Kind == Var && target.Kind == Var && t.Name != "" && (target.Name == "" || t.Level < target.Level) {
		c.SetName(target, t.Name)
	}
}

// Unlink takes back a Link of t, so that a failed unification shows both types.
func (c *Context) Unlink(t *Type) {
	if c.record(t) {
		t.link = nil
	}
}

// SetLevel sets the level of the node t.
func (c *Context) SetLevel(t *Type, level Level) {
	if t.Level != level && c.record(t) {
		t.Level = level
	}
}

// SetScope sets the scope of the node t.
func (c *Context) SetScope(t *Type, scope Level) {
	if t.Scope != scope && c.record(t) {
		t.Scope = scope
	}
}

// rewrite prepares for a change to the form of t, and reports whether it may be made.
func (c *Context) rewrite(t *Type) bool {
	if !t.Shared() && t.id <= c.trailFrom {
		before := *t
		c.OnBacktrack(func() { *t = before })
	}
	return !t.Shared()
}

// Replace gives the node t the form of model, and keeps its level and scope.
func (c *Context) Replace(t, model *Type) {
	if c.rewrite(t) {
		Define(t, model)
	}
}

// SetName names a variable.
func (c *Context) SetName(t *Type, name string) {
	if c.rewrite(t) {
		t.Name = name
	}
}

// ConfirmArrow records that the labels of a Guessed arrow are known.
func (c *Context) ConfirmArrow(t *Type) {
	if t.Guessed && c.rewrite(t) {
		t.Guessed = false
	}
}

// SetRow replaces the row of a Variant.
func (c *Context) SetRow(t *Type, row *Row) {
	if c.rewrite(t) {
		t.extra = &extra{row: row, replaces: t.extra.replaces}
	}
}

// SetAbbreviation replaces the name of an Object; name may be nil.
func (c *Context) SetAbbreviation(t *Type, name *Abbreviation) {
	if c.rewrite(t) {
		t.InitAbbreviation(name)
	}
}

// LinkField decides the Either field f.
func (c *Context) LinkField(f, decided *RowField) {
	outcome := f.Repr().outcome
	c.OnBacktrack(func() {
		outcome.field = nil
		c.undoneFields++
	})
	outcome.field, outcome.undone = decided, &c.undoneFields
}

// LinkPresence settles the Private presence p.
func (c *Context) LinkPresence(p, target *Presence) {
	if p, target = p.Repr(), target.Repr(); p != target {
		c.OnBacktrack(func() { p.link = nil })
		p.link = target
	}
}
