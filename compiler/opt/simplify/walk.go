package simplify

import (
	"cmp"

	"caravan/compiler/ir"
	"caravan/compiler/opt/fold"
	"caravan/compiler/opt/policy"
	"caravan/compiler/opt/summary"
)

// simplifier builds the simplified copy of one function.
type simplifier struct {
	ir.Builder
	unit  *Unit
	owner *Function
	frame *frame
	// handler catches what the instruction being copied raises, and traits are those of its block.
	handler *label
	traits  blockTraits

	states    []varState
	tree      dominators
	edges     []edge
	available []available
	guesses   []guess
	reached   []bool
	// nearMisses are the results of calls that would have been inlined had they been seen to be taken apart.
	nearMisses []ir.Var
	// epoch is the current one of epochs, counted from 1.
	epoch  int32
	epochs []epoch
}

// frame is one body being copied: the function's own, or an inlined one.
type frame struct {
	*usage
	fn     *Function
	parent *frame
	depth  int
	// arguments are those of the inlined call.
	arguments []ir.Var
	// isLowered says that the body is as lowering left it; instance then says where its captured values went.
	isLowered bool
	instance  *instance
	values    []ir.Var
	labels    []label
	// result receives what the body returns, unless it is in tail position, and handler what it raises.
	result, handler *label
	resultUse       use
	inherited       blockTraits
	// unroll is how many more times a call of fn may be inlined inside this frame.
	unroll int
	caller *ir.Site
}

// useSource makes the frame copy what its function is made from.
func (fr *frame) useSource() {
	source := fr.fn.source
	fr.usage, fr.isLowered, fr.instance = source.usageOf(source.Body), source.state == lowered, fr.fn.instance
}

// Simplify replaces fn.Body with a simplified copy, which the caller must prune. The first time, it copies fn's source.
// It reports whether a call that was nearly worth inlining has since become so.
func (u *Unit) Simplify(fn *Function) (again bool) {
	s := &simplifier{}
	if n := len(u.idle); n > 0 {
		s, u.idle = u.idle[n-1], u.idle[:n-1]
	}
	root := &frame{fn: fn}
	if fn.Round == 0 && fn.source != nil {
		root.useSource()
	} else {
		root.usage = findUsage(fn.Body)
	}
	source := root.body
	f := ir.NewFunc(fn.Name)
	f.Vars = append(make([]ir.VarInfo, 0, len(source.Vars)+8), ir.VarInfo{})
	f.Results, f.Group, f.Site, f.NoPoll = source.Results, fn.Group, source.Site, source.NoPoll
	f.Inline, f.Specialise, f.Functor, f.Stub = fn.Inline, fn.Specialise, fn.Functor, fn.Stub
	*s = simplifier{Builder: *ir.NewBuilder(f), unit: u, owner: fn, states: s.states[:0], tree: s.tree.restarted(),
		edges: s.edges[:0], available: s.available[:0], epochs: s.epochs[:0], guesses: s.guesses, reached: s.reached}
	s.forgetMemory()
	s.walk(root, s.parameters(source))
	fn.Body = f
	fn.Round++
	u.idle = append(u.idle, s)
	return s.inspectsNearMiss()
}

// parameters declares the owner's parameters and returns the values of source's.
func (s *simplifier) parameters(source *ir.Func) []ir.Var {
	fn := s.owner
	values := make([]ir.Var, len(source.Params()))
	for i, p := range source.Params() {
		if p == source.Env && !fn.HasEnv {
			values[i] = s.Const(fn.instance.closureOf(fn))
			continue
		}
		fact := summary.Fact{VarInfo: ir.VarInfo{Kind: source.Kind(p)}}
		if i < len(fn.Params) && fn.Params[i] != (summary.Fact{}) {
			fact = fn.Params[i]
		} else if p == source.Env && fn.Group != nil {
			fact.Closure = fn.Name
		}
		param := s.Param(fact.Kind)
		if p == source.Env {
			s.Env = param
		}
		values[i] = s.learn(param, fact)
	}
	return values
}

// walk copies fr's body, with args as its parameters, from the block being built.
func (s *simplifier) walk(fr *frame, args []ir.Var) {
	body := fr.body
	fr.values, fr.labels = make([]ir.Var, len(body.Vars)), make([]label, len(body.Blocks))
	outerHandler, outerTraits := s.handler, s.traits
	fr.parent, s.frame = s.frame, fr
	for _, b := range body.Blocks {
		traits, params, instrs := fr.blocks[b.ID], b.Params, b.Instrs
		if traits&landingPad != 0 {
			params, instrs = []ir.Var{instrs[0].Dst}, instrs[1:]
		}
		if b.ID != 0 {
			args = s.arrive(&fr.labels[b.ID], func(i int) ir.Kind { return body.Kind(params[i]) }, traits&loopHeader != 0)
			if s.Block == nil {
				continue
			}
			if b.Cold && len(s.Block.Instrs) == 0 && s.Block.ID != 0 {
				s.Block.Cold = true
			}
		}
		for i, p := range params {
			fr.values[p] = args[i]
		}
		s.handler, s.traits = fr.handler, traits|fr.inherited
		tailCall := b.TailCall()
		for i := 0; i < len(instrs) && s.Block != nil; i++ {
			if b.Exit == ir.Catch && i == len(instrs)-1 {
				s.handler = &fr.labels[b.Succs[1].ID]
			}
			s.instr(&instrs[i], &instrs[i] == tailCall)
		}
		if s.Block != nil {
			s.exit(b)
		}
	}
	s.frame, s.handler, s.traits = fr.parent, outerHandler, outerTraits
}

// value returns the built function's variable for one of the body being copied.
func (s *simplifier) value(v ir.Var) ir.Var {
	fr := s.frame
	if fr.values[v] == ir.NoVar {
		fr.values[v] = s.Const(fr.body.Vars[v])
	}
	return s.refined(fr.values[v])
}

func (s *simplifier) values(vars []ir.Var) []ir.Var {
	values := s.Operands(vars...)
	for i, v := range values {
		values[i] = s.value(v)
	}
	return values
}

// site returns the position of a copied instruction, with the calls that it has been inlined through.
func (fr *frame) site(site *ir.Site) *ir.Site {
	if site == nil || fr.caller == nil {
		return cmp.Or(site, fr.caller)
	}
	return &ir.Site{Scope: site.Scope, Ordinal: site.Ordinal, Caller: fr.site(site.Caller)}
}

// emit appends an instruction, with an edge to the handler if it needs one, and returns its first result.
func (s *simplifier) emit(in ir.Instr, results ...ir.Kind) ir.Var {
	first := s.Emit(in, results...)
	s.noteDefinition(first, len(results))
	if !in.HasEffect() || in.Op == ir.OpTrace {
		return first
	}
	s.noteEffect(&in)
	if s.handler != nil && in.MayRaise() {
		from := s.Block
		next, pad := s.newBlock(from.ID), s.newBlock(from.ID)
		from.Exit, from.Succs, next.Cold = ir.Catch, []*ir.Block{next, pad}, from.Cold
		s.Block = pad
		s.link(s.handler, edge{from: pad, args: s.Operands(s.Emit(ir.Instr{Op: ir.OpCaught}, ir.Value))})
		s.resume(next)
	}
	return first
}

func (s *simplifier) noteDefinition(first ir.Var, count int) {
	for i := range ir.Var(count) {
		state := s.state(first + i)
		state.block, state.index = s.Block.ID, int32(len(s.Block.Instrs))
	}
}

func (s *simplifier) exit(b *ir.Block) {
	fr, args := s.frame, s.values(b.Args)
	switch b.Exit {
	case ir.Unreachable:
		s.Unreachable()
	case ir.Return:
		s.give(args)
	case ir.Raise:
		if fr.handler == nil {
			s.Raise(args[0])
		} else {
			s.leave(fr.handler, args)
		}
	case ir.Jump:
		s.jump(b.Succs[0], args)
	case ir.Catch:
		s.jump(b.Succs[0], nil)
	default:
		s.test(b, args[0])
	}
}

// give returns from the body being copied.
func (s *simplifier) give(results []ir.Var) {
	if s.frame.result == nil {
		s.Return(results...)
	} else {
		s.leave(s.frame.result, results)
	}
}

func (s *simplifier) jump(to *ir.Block, args []ir.Var) {
	fr := s.frame
	if to.Exit != ir.Return || len(to.Instrs) > 0 || len(args) == 0 {
		s.leave(&fr.labels[to.ID], args)
		return
	}
	// Each way out gets its own return, so that what it returns stays visible.
	for i, p := range to.Params {
		fr.values[p] = args[i]
	}
	s.give(s.values(to.Args))
}

func (s *simplifier) test(b *ir.Block, v ir.Var) {
	folds := s.unit.Does(policy.Branches)
	if info := s.Vars[v]; folds && info.Form == ir.Number {
		s.jump(fold.Target(b, info.Bits), nil)
		return
	}
	from, fr := s.Block, s.frame
	arm := func(to *ir.Block, outcome int64, isOnly bool) *ir.Block {
		e := edge{from: s.newBlock(from.ID)}
		if isOnly && folds {
			e.tested, e.outcome = v, s.Int(outcome)
		}
		e.from.Cold = from.Cold
		s.link(&fr.labels[to.ID], e)
		return e.from
	}
	if b.Exit == ir.Branch {
		yes, no := b.Succs[0], b.Succs[1]
		if def := s.definition(v); def != nil && def.Op == ir.OpXor && s.Vars[def.Args[1]] == ir.IntConst(1) {
			v, yes, no = def.Args[0], no, yes
		}
		s.Branch(v, arm(yes, 1, true), arm(no, 0, true))
		return
	}
	ways := make(map[*ir.Block]int, len(b.Succs))
	for _, succ := range b.Succs {
		ways[succ]++
	}
	arms, built := make([]*ir.Block, len(b.Succs)), make(map[*ir.Block]*ir.Block, len(ways))
	for i, succ := range b.Succs {
		if built[succ] == nil && i < len(b.Cases) {
			built[succ] = arm(succ, b.Cases[i], ways[succ] == 1)
		} else if built[succ] == nil {
			built[succ] = arm(succ, 0, false)
		}
		arms[i] = built[succ]
	}
	s.Switch(v, b.Cases, arms)
}
