package passes

import (
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/opt/fold"
	"caravan/compiler/opt/policy"
)

// web is a set of block parameters that pass values to one another, and so must be held in the same way.
type web struct {
	params  []*webParam
	sources []source
	shape   shape
	// variant says that the values differ in shape; shape then has as many parts as the widest.
	variant bool
	// Where constructors have places of their own, offsets has the first for each tag, and reads the one for each read.
	offsets map[int64]int
	reads   map[ir.Var]int
	// keepsOriginal adds a last part: the value that came in, or a marker once an unshared one has replaced it.
	keepsOriginal bool
	// guarded says that a value which enters a loop of float records is not sure to be one.
	guarded bool
	chosen  bool
}

type webParam struct {
	v     ir.Var
	block *ir.Block
	web   *web
	uses  []access // the exit's has no instruction
	parts []ir.Var
}

// source is a value that enters a web.
type source struct {
	fold.Value
	from *ir.Block
	to   *webParam
}

type unboxer struct {
	*definitions
	graph  *ir.Graph
	params []*webParam // by variable
	// kept counts the uses of each variable that do more than look inside it.
	kept  []int32
	homes []int32
}

// Unbox replaces block parameters that get freshly boxed numbers, blocks or closures with their contents.
func Unbox(f *ir.Func, context *Context) (changed bool) {
	// Each step opens one more level of nested values.
	for depth := 0; depth < maxNesting && unboxOnce(f, context); depth++ {
		changed = true
	}
	return changed
}

const maxNesting = 8

func unboxOnce(f *ir.Func, context *Context) bool {
	if !hasJoinParams(f) {
		return false
	}
	u := &unboxer{definitions: define(f, context)}
	if !slices.ContainsFunc(f.Blocks, u.passesFresh) {
		return false
	}
	u.graph = ir.NewGraph(f)
	found := false
	webs := u.findWebs()
	for _, w := range webs {
		w.chosen = u.findShape(w) && u.isSafe(w)
		if found = found || w.chosen; w.chosen && w.variant {
			u.separateConstructors(w)
		}
	}
	if found {
		u.rewrite()
		Prune(f, context)
	}
	return found || context.Does(policy.Unpack) && slices.ContainsFunc(webs, u.deferToReturns)
}

func (u *unboxer) passesFresh(b *ir.Block) bool {
	return b.Exit == ir.Jump && slices.ContainsFunc(b.Args, func(v ir.Var) bool {
		return u.instrs[v] != nil && u.instrs[v].Op.Allocates()
	})
}

func (u *unboxer) findWebs() (webs []*web) {
	f := u.f
	u.params, u.kept = make([]*webParam, len(f.Vars)), make([]int32, len(f.Vars))
	for _, b := range f.Blocks[1:] {
		for _, v := range b.Params {
			if f.Kind(v).MayPoint() {
				p := &webParam{v: v, block: b}
				p.web = &web{params: []*webParam{p}}
				u.params[v] = p
				webs = append(webs, p.web)
			}
		}
	}
	u.homes = f.Homes()
	for _, b := range f.Blocks {
		for in, v := range b.Operands() {
			if !onlyInspects(in) {
				u.kept[*v]++
			}
			if p := u.params[*v]; p != nil && (in != nil || b.Exit != ir.Jump) {
				p.uses = append(p.uses, access{b, in})
			}
		}
		if b.Exit != ir.Jump {
			continue
		}
		for i, arg := range b.Args {
			switch from, to := u.params[arg], u.params[b.Succs[0].Params[i]]; {
			case from != nil && to != nil:
				unite(from.web, to.web)
			case from != nil:
				from.uses = append(from.uses, access{b, nil})
			case to != nil:
				to.web.sources = append(to.web.sources, source{u.Describe(arg), b, to})
			}
		}
	}
	return slices.DeleteFunc(webs, func(w *web) bool { return len(w.params) == 0 })
}

func onlyInspects(in *ir.Instr) bool { return in != nil && in.Op.Inspects() }

func unite(a, b *web) {
	if a == b {
		return
	}
	if len(a.params) < len(b.params) {
		a, b = b, a
	}
	for _, p := range b.params {
		p.web = a
	}
	a.params, a.sources, b.params = append(a.params, b.params...), append(a.sources, b.sources...), nil
}

func (u *unboxer) isFresh(s source) bool {
	return s.Def != nil && shapeOf(u, s.Value).op != ir.OpInvalid
}

func (u *unboxer) findShape(w *web) bool {
	for _, s := range w.sources {
		if u.isFresh(s) && w.shape.op == ir.OpInvalid {
			w.shape = shapeOf(u, s.Value)
		}
	}
	if w.shape.op == ir.OpInvalid {
		return false
	}
	for _, s := range w.sources {
		other := shapeOf(u, s.Value)
		switch {
		case other == w.shape, other.op == ir.OpInvalid && s.Kind != ir.Int && !s.IsKnown():
		case w.shape.op == ir.OpAlloc && fitsVariant(s.Value, other):
			w.variant, w.shape.parts = true, max(w.shape.parts, other.parts)
		case s.Form != ir.Number:
			return false
		}
	}
	if w.variant && slices.ContainsFunc(w.sources, func(s source) bool { return !fitsVariant(s.Value, shapeOf(u, s.Value)) }) {
		return false
	}
	if w.shape.op == ir.OpBox {
		return u.context.Does(policy.Unbox)
	}
	return u.context.Does(policy.Unpack) && w.shape.parts <= maxParts
}

// answers reports whether a use of one of w's parameters can do without the value itself.
func (u *unboxer) answers(w *web, use access) bool {
	in := use.instr
	switch {
	case in == nil:
		return w.variant && (use.block.Exit == ir.Branch || use.block.Exit == ir.Switch)
	case in.Op == ir.OpCompare:
		other := u.f.Vars[in.Args[1]]
		return w.variant && ir.Cond(in.Imm) <= ir.Ne && other.Form == ir.Number && other.Bits >= 0
	case in.Op == ir.OpIsInt, in.Op == ir.OpBlockTag:
		return w.variant || w.shape.op == ir.OpAlloc && !slices.ContainsFunc(w.sources, func(s source) bool { return s.Kind == ir.Int })
	}
	return w.shape.partRead(u.f, in) >= 0
}

// isSafe reports whether every source can be taken apart, and every escaping value rebuilt at no loss.
func (u *unboxer) isSafe(w *web) bool {
	existing, shared, immediate, saves := false, false, false, false
	for _, s := range w.sources {
		switch {
		case u.isFresh(s):
			shared, saves = shared || !u.isUnshared(s), saves || u.isUnshared(s) && u.isInWebLoop(w, s.from)
		case s.Kind == ir.Int:
			immediate = true
		case s.IsKnown():
			shared = true
		case u.hasShape(s, w.shape):
			existing = true
		case w.shape.op == ir.OpBox && s.Form == ir.Variable:
			existing, w.shape.tentative = true, true
		case w.shape.partKind() == ir.Float && w.shape.op == ir.OpAlloc && u.graph.IsHeader(s.to.block.ID) && !u.graph.InLoop(s.from.ID, s.to.block.ID):
			existing, w.guarded = true, true
		default:
			return false
		}
	}
	var escapes []access
	inspected, loops := false, false
	for _, p := range w.params {
		loops = loops || u.graph.IsHeader(p.block.ID)
		for _, use := range p.uses {
			switch {
			case w.guarded && w.shape.partRead(u.f, use.instr) < 0:
				return false
			case u.answers(w, use):
				inspected = true
			case w.shape.op == ir.OpBox && !w.shape.tentative && !immediate && u.context.relays(use.instr, p.v):
			case w.variant || immediate || u.repeats(use.block, p.block) || use.instr == nil && use.block.Exit == ir.Jump:
				return false
			default:
				escapes = append(escapes, use)
			}
		}
	}
	if len(escapes) == 0 {
		return true
	}
	w.keepsOriginal = w.shape.tentative
	if w.shape.op != ir.OpBox {
		w.keepsOriginal = existing || shared
		return (saves || inspected && !w.keepsOriginal) && u.escapesOnce(w, escapes)
	}
	if w.shape.tentative {
		return loops && !slices.ContainsFunc(escapes, func(use access) bool { return u.isInWebLoop(w, use.block) && !use.block.Cold })
	}
	if existing {
		// The old box could have served, so a new one must pay for itself, and must not be compared with the old.
		return loops && !slices.ContainsFunc(escapes, func(use access) bool {
			return isIdentityTest(use.instr) || u.isInWebLoop(w, use.block) && !use.block.Cold
		})
	}
	return inspected || loops || !shared
}

// isUnshared reports whether a source is made only to enter the web, once.
func (u *unboxer) isUnshared(s source) bool {
	return u.isFresh(s) && u.kept[s.Var] == 1 && !u.repeats(s.from, u.f.Blocks[u.homes[s.Var]])
}

// repeats reports whether b can run more than once for each run of earlier.
func (u *unboxer) repeats(b, earlier *ir.Block) bool {
	loop := u.graph.Loop[b.ID]
	return loop != ir.NoLoop && !u.graph.InLoop(earlier.ID, loop)
}

func (u *unboxer) isInWebLoop(w *web, b *ir.Block) bool {
	for loop := u.graph.Loop[b.ID]; loop != ir.NoLoop; loop = u.graph.Outer[loop] {
		if slices.ContainsFunc(u.f.Blocks[loop].Params, func(v ir.Var) bool { return u.params[v] != nil && u.params[v].web == w }) {
			return true
		}
	}
	return false
}

// escapesOnce reports whether no value of w would be rebuilt twice, which would give it two identities.
func (u *unboxer) escapesOnce(w *web, escapes []access) bool {
	if !slices.ContainsFunc(escapes, func(use access) bool { return use.instr != nil || len(use.block.Args) > 1 }) {
		return true
	}
	return len(escapes) == 1 && !u.isInWebLoop(w, escapes[0].block)
}

func isIdentityTest(in *ir.Instr) bool {
	return in != nil && (in.Op == ir.OpCompare || in.Op == ir.OpOpaque || in.Op.IsCall() && in.Flags&ir.FlagPure == 0)
}

// hasShape reports whether a value that was not made here is sure to have shape s.
func (u *unboxer) hasShape(from source, s shape) bool {
	if s.op == ir.OpBox && (from.Kind == ir.Kind(s.imm) || u.f.Kind(from.to.v) == ir.Kind(s.imm)) {
		return true
	}
	if s.op == ir.OpClosure && (from.Var == u.f.Env && u.f.Name == s.sym ||
		from.DefinedBy(ir.OpCapture) && u.context.Captured(from.Def.Sym, from.Def.Imm) == s.sym) {
		return true
	}
	for _, read := range certainReads(from.to.block) {
		if part := s.partRead(u.f, &read); part >= 0 && read.Args[0] == from.to.v && read.Flags&ir.FlagTentative == 0 && (part == s.parts-1 || read.Sym != "") && read.Sym == s.sym {
			return true
		}
	}
	return false
}
