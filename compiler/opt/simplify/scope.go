package simplify

import (
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/opt/fold"
)

// varState is what is known of a variable of the function being built.
type varState struct {
	block, index int32 // its instruction; index is one more than its place, or 0 for a parameter
	// equals is a constant that a test has shown it to be, wherever the block equalsIn dominates.
	equals   ir.Var
	equalsIn int32
	// available starts the list of the instructions that have it as their first operand.
	available int32
	// closure is the function that it runs if applied.
	closure *Function
	// holds is the function of the closure that it was made with in its field heldAt.
	holds  *Function
	heldAt int
}

// label collects the edges into a block that has not been built yet.
type label struct {
	first, last int32 // in simplifier.edges, plus one
	dominator   int32
	header      *ir.Block // the built block, once a loop has been entered
}

// edge is a built block that waits for its exit.
type edge struct {
	from        *ir.Block
	args        []ir.Var
	epoch, next int32
	// tested is known to equal outcome on this edge.
	tested, outcome ir.Var
}

func (s *simplifier) state(v ir.Var) *varState {
	for int(v) >= len(s.states) {
		s.states = append(s.states, varState{})
	}
	return &s.states[v]
}

// Describe returns what is known of a variable of the function being built.
func (s *simplifier) Describe(v ir.Var) fold.Value {
	v = s.refined(v)
	return fold.Value{VarInfo: s.Vars[v], Var: v, Def: s.definition(v)}
}

// Data returns static data, or nil if its contents are not known.
func (s *simplifier) Data(name ir.Symbol) *ir.Data { return s.unit.Data(name) }

func (s *simplifier) definition(v ir.Var) *ir.Instr {
	if state := s.state(v); state.index != 0 {
		return &s.Blocks[state.block].Instrs[state.index-1]
	}
	return nil
}

func (s *simplifier) refined(v ir.Var) ir.Var {
	if state := s.state(v); state.equals != ir.NoVar && s.tree.dominates(state.equalsIn) {
		return state.equals
	}
	return v
}

func (s *simplifier) variable(value fold.Value) ir.Var {
	if value.Var == ir.NoVar {
		return s.Const(value.VarInfo)
	}
	return value.Var
}

func (s *simplifier) newBlock(dominator int32) *ir.Block {
	s.tree.add(dominator)
	return s.NewBlock()
}

// resume goes on building at the end of b.
func (s *simplifier) resume(b *ir.Block) {
	s.Block = b
	s.tree.moveTo(b.ID)
}

// link adds an edge to a label, from the block being built or from a new block that it dominates.
func (s *simplifier) link(to *label, e edge) {
	if to.header != nil {
		e.from.Exit, e.from.Args, e.from.Succs = ir.Jump, e.args, []*ir.Block{to.header}
		return
	}
	e.epoch = s.epoch
	s.edges = append(s.edges, e)
	if to.first == 0 {
		to.first, to.dominator = int32(len(s.edges)), e.from.ID
	} else {
		s.edges[to.last-1].next = int32(len(s.edges))
		to.dominator = s.tree.common(to.dominator)
	}
	to.last = int32(len(s.edges))
}

// leave ends the block being built with an edge to a label.
func (s *simplifier) leave(to *label, args []ir.Var) {
	s.link(to, edge{from: s.Block, args: args})
	s.Block = nil
}

// arrive goes on building at a label, whose parameters are promised the given kinds. It returns their values, and
// leaves no block to build if nothing leads there.
func (s *simplifier) arrive(at *label, kind func(int) ir.Kind, isLoop bool) []ir.Var {
	if at.first == 0 {
		return nil
	}
	first := s.edges[at.first-1]
	s.epoch = first.epoch
	if at.first == at.last && !isLoop {
		s.resume(first.from)
		if first.tested != ir.NoVar {
			s.assume(first.tested, first.outcome)
		}
		return first.args
	}
	join := s.newBlock(at.dominator)
	values := slices.Clone(first.args)
	var merged []int
	for i, arg := range first.args {
		same, joined, closure := !isLoop, s.Kind(arg), s.state(arg).closure
		for e := &first; e.next != 0; {
			e = &s.edges[e.next-1]
			same, joined = same && e.args[i] == arg, joined.Join(s.Kind(e.args[i]))
			if s.state(e.args[i]).closure != closure {
				closure = nil
			}
		}
		if same {
			continue
		}
		if isLoop {
			closure = nil
		}
		if isLoop || kind(i) != ir.Value {
			joined = kind(i)
		}
		values[i] = s.NewVar(joined)
		s.state(values[i]).closure = closure
		join.Params, merged = append(join.Params, values[i]), append(merged, i)
	}
	stale := isLoop
	for next := at.first; next != 0; next = s.edges[next-1].next {
		e := &s.edges[next-1]
		args := s.Operands(e.args...)[:len(merged):len(merged)]
		for i, position := range merged {
			args[i] = e.args[position]
		}
		e.from.Exit, e.from.Args, e.from.Succs = ir.Jump, args, []*ir.Block{join}
		stale = stale || e.epoch != first.epoch
	}
	if stale {
		s.forgetMemory()
	}
	if isLoop {
		at.header = join
	}
	s.resume(join)
	return values
}

// assume notes that v equals a constant from here on, and what follows from that.
func (s *simplifier) assume(v, constant ir.Var) {
	if s.IsConst(v) {
		return
	}
	state := s.state(v)
	state.equals, state.equalsIn = constant, s.Block.ID
	test := s.definition(v)
	if test == nil || test.Op != ir.OpCompare {
		return
	}
	holds := ir.Cond(test.Imm)
	if s.Vars[constant].Bits == 0 {
		holds = holds.Negated()
	}
	if holds == ir.Eq && s.Vars[test.Args[1]].Form == ir.Number {
		s.assume(test.Args[0], test.Args[1])
	}
}
