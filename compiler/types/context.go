package types

// Context is the mutable state of checking one unit: the current level, the
// counters and the undo trail. It is used by one goroutine.
//
// Its constructors make nodes at the current level; At and Generic choose another.
type Context struct {
	Builder
	// NonGenLevel is the level of variables that a class definition may not generalise.
	NonGenLevel Level
	saved       []savedLevels
	lastStamp   int32
	nodes       nodeSource

	trail []change
	// trailFrom is the newest node at the last snapshot. Changes to newer ones need no undoing.
	trailFrom int32
	// undoneFields counts the links of row fields that have been taken back.
	undoneFields int
	epoch        int32
	// nesting counts the expansions whose constraints are being met, and tooNested says that it reached the limit.
	nesting   int
	tooNested bool
	// constants holds the expansions of abbreviations without parameters, which all their uses share.
	constants map[*TypeDecl]*Expansion
}

type savedLevels struct{ current, nonGen Level }

// NewContext returns the state for a new unit.
func NewContext() *Context {
	c := &Context{}
	c.Builder = Builder{nodes: &c.nodes}
	return c
}

// At returns a builder of nodes at the given level.
func (c *Context) At(level Level) Builder { return Builder{&c.nodes, level} }

// Generic returns a builder of generic nodes.
func (c *Context) Generic() Builder { return c.At(GenericLevel) }

// Enter starts a definition whose type may be generalised after Leave.
func (c *Context) Enter() {
	c.EnterClass()
	c.NonGenLevel = c.Level
}

// EnterClass is Enter, but leaves NonGenLevel as it is.
func (c *Context) EnterClass() {
	c.saved = append(c.saved, savedLevels{c.Level, c.NonGenLevel})
	c.Level++
}

// EnterAt is Enter with a chosen level.
func (c *Context) EnterAt(level Level) {
	c.Enter()
	c.Level, c.NonGenLevel = level, level
}

// RaiseNonGen sets NonGenLevel to the current level until the matching Leave.
func (c *Context) RaiseNonGen() { c.EnterAt(c.Level) }

// Leave restores the levels from before the matching Enter.
func (c *Context) Leave() { c.LeaveTo(len(c.saved) - 1) }

// Depth returns the number of definitions entered and not left.
func (c *Context) Depth() int { return len(c.saved) }

// LeaveTo leaves definitions until Depth is depth, as is needed after an error.
func (c *Context) LeaveTo(depth int) {
	if depth < len(c.saved) {
		c.Level, c.NonGenLevel = c.saved[depth].current, c.saved[depth].nonGen
		c.saved = c.saved[:depth]
	}
}

// NewScope raises the current level, until the enclosing Leave, and returns it.
// No type that exists already can come to mention an identifier of that scope.
func (c *Context) NewScope() Level {
	c.Level++
	c.NonGenLevel = c.Level
	return c.Level
}

// NewIdent returns a fresh identifier for a value, or for anything else that is
// bound inside a signature and so has no scope to escape from.
func (c *Context) NewIdent(name string) *Ident { return c.NewScopedIdent(name, LowestLevel) }

// NewScopedIdent returns a fresh identifier that types below the level scope may not mention.
func (c *Context) NewScopedIdent(name string, scope Level) *Ident {
	c.nodes.spend(nodesPerIdent)
	c.lastStamp++
	return MakeIdent(LocalIdent, name, c.lastStamp, scope)
}

// Rename returns a fresh identifier with the name and scope of id.
func (c *Context) Rename(id *Ident) *Ident { return c.NewScopedIdent(id.Name, id.Scope) }

// LastStamp returns the stamp of the newest identifier. Those made from now on have higher ones.
func (c *Context) LastStamp() int32 { return c.lastStamp }

// NodeCount returns the number of type nodes made so far.
func (c *Context) NodeCount() int { return int(c.nodes.lastID) }
