package amd64

import (
	"slices"

	"caravan/compiler/backend/mir"
	"caravan/compiler/ir"
)

// selector turns IR into machine IR in one forward pass. Every pure instruction is selected as if its result were
// needed; a user that can absorb it does so, and the allocator deletes what is then dead.
//
// An ir.Var and the mir.Var of the same number are the same variable, and so for blocks.
type selector struct {
	unit Unit
	f    *ir.Func
	m    *mir.Func

	facts  []facts
	blocks []blockFacts
	block  *ir.Block
	// epoch changes at each block, store, call and heap check. A load can move to its use within one epoch.
	epoch int32
	// calls counts the calls on the way here, along blocks with one predecessor.
	calls int32
	// reserved is how much of the nursery the last check took that is not yet used.
	reserved int64
	// young lists the blocks made since the last chance of a collection, as far as this block knows.
	young []ir.Var

	// tables holds the jump tables, each a length and then that many indices of successors.
	tables   []int32
	operands []mir.Var
	switches switchScratch
}

// facts is what selection knows about one IR variable.
type facts struct {
	def          *ir.Instr
	block, uses  int32
	epoch, calls int32
	boundUses    int32   // as the limit of an unsigned comparison
	testUses     int32   // by switches and comparisons with numbers
	lastBlock    int32   // the last that uses it
	alias        mir.Var // holds the same bits
	raw          mir.Var // holds the tagged integer's exact untagged value, and was computed first
	loose        mir.Var // is the tagged integer, perhaps less one
	// untagged is the result of untagging in the given block, after the given number of calls.
	untagged                     mir.Var
	untaggedBlock, untaggedCalls int32
	quotient                     knownQuotient
	// form is the sum that the variable is, or the address that it was loaded from.
	form     address
	isSum    bool
	isLoaded bool
	highUsed bool // some use depends on its upper 32 bits
}

func (f *facts) use(in *ir.Block, high bool) {
	f.uses, f.lastBlock, f.highUsed = f.uses+1, max(f.lastBlock, in.ID), f.highUsed || high
}

type blockFacts struct {
	preds, pred int32
	calls       int32 // at its end
}

func classOf(kind ir.Kind) mir.Class {
	switch {
	case kind == ir.Float:
		return mir.Float
	case kind.MayPoint():
		return mir.Pointer
	}
	return mir.Word
}

func (s *selector) selectFunc(f *ir.Func, m *mir.Func) {
	s.f, s.m, s.tables = f, m, s.tables[:0]
	m.Reset()
	for _, info := range f.Vars[1:] {
		v := mir.VarInfo{Class: classOf(info.Kind), IsConst: info.Form != ir.Variable, Bits: info.Machine()}
		if info.Form == ir.Address {
			v.Sym, v.Bits = m.NewSymbol(info.Sym), 8*info.Bits
		}
		m.NewVar(v)
	}
	s.survey()

	m.Start(m.NewBlock())
	s.receive(f.Params())
	s.jump(0)
	for _, b := range f.Blocks {
		s.selectBlock(b)
	}
}

// survey finds how each variable is used, and counts predecessors. It meets all of a variable's uses before its definition.
func (s *selector) survey() {
	s.facts = mir.Cleared(s.facts, len(s.f.Vars))
	s.blocks = mir.Cleared(s.blocks, len(s.f.Blocks))
	for _, b := range s.f.Blocks {
		s.m.Blocks[s.m.NewBlock()].Cold = b.Cold
	}
	for _, b := range slices.Backward(s.f.Blocks) {
		for _, v := range b.Args {
			s.facts[v].use(b, true)
		}
		if b.Exit == ir.Switch {
			s.facts[b.Args[0]].testUses++
		}
		for i := len(b.Instrs) - 1; i >= 0; i-- {
			in := &b.Instrs[i]
			for index, v := range in.Args {
				s.facts[v].use(b, s.readsHighHalf(in, index))
			}
			if cond := ir.Cond(in.Imm); in.Op == ir.OpCompare && (cond == ir.Below || cond == ir.AboveEq) {
				s.facts[in.Args[1]].boundUses++
			}
			if in.Op == ir.OpCompare && s.f.Vars[in.Args[1]].Form == ir.Number {
				s.facts[in.Args[0]].testUses++
			}
		}
		for _, succ := range b.Succs {
			s.blocks[succ.ID].preds++
			s.blocks[succ.ID].pred = b.ID
		}
	}
}

func (s *selector) selectBlock(b *ir.Block) {
	s.block, s.calls, s.young = b, 0, s.young[:0]
	s.epoch++
	if block := s.blocks[b.ID]; block.preds == 1 {
		s.calls = s.blocks[block.pred].calls
	}
	if b.ID == 0 {
		s.m.Start(0)
	} else {
		s.m.Start(mir.BlockID(b.ID), s.values(b.Params)...)
	}
	tail := s.tailCall()
	for i := range b.Instrs {
		in := &b.Instrs[i]
		switch {
		case in == tail:
			s.call(in, opTailCall)
			s.m.End()
			return
		case in.Op == ir.OpPoll && b.Exit == ir.Catch && in == b.Last():
			s.caughtPoll(in)
			return
		case in.Op == ir.OpTrace && b.Exit == ir.Raise && in == b.Last() && in.Args[0] == b.Args[0]:
			s.tracedRaise(in)
			return
		case in.Op.Allocates():
			s.allocate(b.Instrs[i:])
		default:
			s.selectInstr(in)
		}
		if in.Results == 1 {
			result := &s.facts[in.Dst]
			result.def, result.block, result.epoch, result.calls = in, b.ID, s.epoch, s.calls
		}
	}
	s.blocks[b.ID].calls = s.calls
	s.selectExit(b)
}

func (s *selector) selectInstr(in *ir.Instr) {
	switch op := in.Op; {
	case op >= ir.OpAdd && op <= ir.OpSar:
		s.taggedArithmetic(in)
	case op >= ir.OpWordAdd && op <= ir.OpUntag:
		s.wordArithmetic(in)
	case op >= ir.OpFloatAdd && op <= ir.OpBitsFloat:
		s.floatArithmetic(in)
	case isPredicate(op):
		s.boolean(in)
	case op == ir.OpSelect:
		s.choose(in)
	case op.IsCall():
		s.call(in, opCall)
	case op == ir.OpPoll:
		s.epoch, s.young = s.epoch+1, s.young[:0]
		s.m.Add(mir.Instr{Op: opPoll, Flags: mir.Observed, Site: s.site(in.Site)})
	case op == ir.OpCaught:
		s.receive([]ir.Var{in.Dst})
	case op == ir.OpTrace:
		s.trace(in)
	case op == ir.OpOpaque:
		s.epoch++
		s.copy(mir.Var(in.Dst), s.value(in.Args[0])).Flags &^= mir.Pure
	default:
		s.access(in)
	}
}

func (s *selector) selectExit(b *ir.Block) {
	switch b.Exit {
	case ir.Unreachable:
		s.m.Add(mir.Instr{Op: mir.Trap})
		s.m.End()
	case ir.Jump:
		s.jump(blockOf(b.Succs[0]), s.values(b.Args)...)
	case ir.Branch:
		s.branchOn(b.Args[0], blockOf(b.Succs[0]), blockOf(b.Succs[1]))
	case ir.Switch:
		s.selectSwitch(b)
	case ir.Return:
		s.leave(mir.Instr{Op: opReturn}, b.Args)
	case ir.Raise:
		s.leave(mir.Instr{Op: opTailCall, Flags: mir.Raises, Sym: s.m.NewSymbol(RaiseSymbol)}, b.Args)
	case ir.Catch:
		if s.m.Instrs[len(s.m.Instrs)-1].Flags&mir.Calls == 0 {
			s.jump(blockOf(b.Succs[0]))
			return
		}
		s.catch()
	}
}

func blockOf(b *ir.Block) mir.BlockID { return mir.BlockID(b.ID) }

func (s *selector) jump(to mir.BlockID, args ...mir.Var) {
	s.m.Add(mir.Instr{Op: mir.Jump}, args...)
	s.m.End(to)
}

func (s *selector) catch() {
	s.m.Add(mir.Instr{Op: mir.Catch})
	s.m.End(blockOf(s.block.Succs[0]), blockOf(s.block.Succs[1]))
}

// newBlock makes a block that continues the current IR block.
func (s *selector) newBlock() mir.BlockID {
	b := s.m.NewBlock()
	s.m.Blocks[b].Cold = s.block.Cold
	return b
}

func (s *selector) site(site *ir.Site) int32 {
	if site == nil {
		return 0
	}
	s.m.Sites = append(s.m.Sites, site)
	return int32(len(s.m.Sites))
}
