package emit

import (
	"caravan/compiler/ir"
	"caravan/compiler/source"
)

// Function is a function under construction.
type Function struct {
	ir.Builder
	Unit *Unit
	// Prefix starts the names of what is defined here, and Scope numbers its sites.
	Prefix ir.Symbol
	Scope  *Scope
	// Span is the source of the calls, allocations and raises that are emitted next.
	Span source.Span

	// Reach, if set, may supply a value of an enclosing function, so that it is not captured. It returns NoVar to decline.
	Reach func(Ref) ir.Var

	group    *Group
	depth    int // of nesting
	place    int // in the group
	siteSpan source.Span
	// outerStation is the nearest enclosing function that may receive a bundle, and lastReach the depth of the nearest with a Reach.
	outerStation *Function
	lastReach    int
	// opened is the block that Place made last, and openedBy the edges into it.
	opened   *ir.Block
	openedBy []edge
	caught   map[ir.Var]bool
	// callEnds are the blocks that make the calls of the last ChooseCall.
	callEnds []*ir.Block
	// contents holds the number in each box that the function makes.
	contents map[ir.Var]ir.Var
}

func (u *Unit) newFunction(name ir.Symbol, scope *Scope) *Function {
	f := &Function{Builder: *ir.NewBuilder(ir.NewFunc(name)), Unit: u, Prefix: name, Scope: scope}
	u.out.Funcs = append(u.out.Funcs, f.Func)
	return f
}

// Finish completes a function whose blocks have all ended.
func (f *Function) Finish(result ir.Kind) {
	if f.Env != ir.NoVar {
		f.Blocks[0].Params = append(f.Blocks[0].Params, f.Env)
	}
	f.Results = []ir.Kind{result}
	f.Tidy()
	if f.contents != nil {
		f.dropUnusedBoxes()
	}
}

// Locate gives the instructions that follow the site of Span.
func (f *Function) Locate() {
	switch {
	case f.Span.IsZero():
		f.At = nil
	case f.At == nil || f.Span != f.siteSpan || f.At.Scope != f.Scope.name:
		f.At, f.siteSpan = f.Unit.newSite(f.Scope, f.Span), f.Span
	}
}

// Ref is a value as any function inside the one that defined it can reach it. The zero Ref is absent.
type Ref struct {
	owner  *Function
	global *ir.Global
	v      ir.Var
	// bundle stands in for v in a block that owner has yet to make.
	bundle *bundle
}

// Ref returns a reference to one of f's variables.
func (f *Function) Ref(v ir.Var) Ref { return Ref{owner: f, v: v} }

// Self returns a reference to f's own closure, for use inside its group.
func (f *Function) Self() Ref { return f.Ref(f.Env) }

// Through returns r as it is reached through a global that holds the same value, and so is never captured.
func (r Ref) Through(global *ir.Global) Ref {
	r.global = global
	return r
}

// IsZero reports whether r is absent.
func (r Ref) IsZero() bool { return r.owner == nil }

// IsLocal reports whether r is neither a global nor a constant.
func (r Ref) IsLocal() bool { return r.global == nil && !r.owner.IsConst(r.v) }

// Kind returns the kind of r's value.
func (r Ref) Kind() ir.Kind { return r.owner.Kind(r.v) }

// Depth counts the functions around the one that defined r.
func (r Ref) Depth() int { return r.owner.depth }

// Depth counts the functions around f.
func (f *Function) Depth() int { return f.depth }

// SetGlobal initialises a global and returns a reference to it.
func (f *Function) SetGlobal(global *ir.Global, v ir.Var) Ref {
	f.Emit(ir.Instr{Op: ir.OpSetGlobal, Sym: global.Name, Args: f.Operands(v)})
	return f.Ref(v).Through(global)
}

// GetGlobal reads a global.
func (f *Function) GetGlobal(name ir.Symbol, kind ir.Kind) ir.Var {
	return f.Emit(ir.Instr{Op: ir.OpGetGlobal, Sym: name}, kind)
}

// Use returns the value of r, capturing it if it belongs to an enclosing function.
func (f *Function) Use(r Ref) ir.Var {
	if r.bundle != nil {
		if r.owner == f {
			return f.Tuple(r.bundle.values(f)...)
		}
		return f.capture(r, ir.Value)
	}
	info := r.owner.Vars[r.v]
	switch {
	case r.owner == f && (r.global == nil || r.v == f.Env):
		return r.v
	case info.Form != ir.Variable:
		return f.Const(info)
	case r.v == r.owner.Env && r.owner.group == f.group:
		return f.OpImm(ir.OpSibling, int64(r.owner.place-f.place), ir.Value, f.Env)
	case r.global != nil:
		return f.GetGlobal(r.global.Name, info.Kind)
	}
	if f.Reach != nil {
		if v := f.Reach(r); v != ir.NoVar {
			return v
		}
	}
	return f.capture(r, info.Kind)
}

func (f *Function) capture(r Ref, kind ir.Kind) ir.Var {
	if b := f.bundleFor(r); b != nil {
		return f.Field(f.Use(b.ref), b.place(r), kind)
	}
	after := int32(len(f.group.members) - 1 - f.place)
	return f.Emit(ir.Instr{Op: ir.OpCapture, Imm: int64(f.group.captured.place(r)), Aux: after, Args: f.Operands(f.Env)}, kind)
}

// Group is a set of functions that share one closure.
type Group struct {
	parent   *Function
	members  []*Function
	names    []ir.Symbol
	captured refSet
	bundles  map[int]*bundle // by stride
}

// NewGroup starts a closure that f will make.
func (f *Function) NewGroup() *Group { return &Group{parent: f} }

// Add adds a function to the group. All must be added before any gets its body.
func (g *Group) Add(name ir.Symbol, scope *Scope, span source.Span) *Function {
	f := g.parent.Unit.newFunction(name, scope)
	f.group, f.place, f.Env, f.Span = g, len(g.members), f.NewVar(ir.Value), span
	f.nestIn(g.parent)
	f.Locate()
	f.Site = f.At
	g.members, g.names = append(g.members, f), append(g.names, name)
	return f
}

// IsClosed reports whether the members have captured nothing.
func (g *Group) IsClosed() bool { return len(g.captured.refs) == 0 }

// Close makes the closure, once every member is finished.
func (g *Group) Close() Closures {
	f := g.parent
	captured := g.captured.values(f)
	for _, member := range g.members {
		member.Group = g.names
	}
	closure := ir.Instr{Op: ir.OpClosure, Sym: g.names[0], Args: captured, Site: g.members[0].Site}
	return Closures(f.Emit(closure, make([]ir.Kind, len(g.members))...))
}

// Closures are the values of a group's members.
type Closures ir.Var

// Of returns the value of one member.
func (c Closures) Of(member *Function) ir.Var { return ir.Var(c) + ir.Var(member.place) }

// Closure makes a function on its own, named after the current definition. body adds the parameters and ends every block.
func (f *Function) Closure(name string, body func(inner *Function)) ir.Var {
	group := f.NewGroup()
	inner := group.Add(f.Unit.Unique(f.Prefix, name), f.Scope, f.Span)
	body(inner)
	inner.Finish(ir.Value)
	return group.Close().Of(inner)
}
