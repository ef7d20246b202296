package simplify

import (
	"caravan/compiler/ir"
	"caravan/compiler/opt/fold"
)

// available is an instruction whose result can be used again.
type available struct {
	op             ir.Op
	kind           ir.Kind
	second, result ir.Var
	block, next    int32
	epoch          int32 // 0 if the result never goes stale
	imm            int64
}

// epoch is a state of memory: that of an earlier epoch after a store, or else one about which nothing is known.
type epoch struct {
	before int32
	store  fold.Access
}

// forgetMemory makes every earlier read of mutable memory stale.
func (s *simplifier) forgetMemory() { s.startEpoch(epoch{}) }

func (s *simplifier) startEpoch(e epoch) {
	s.epochs = append(s.epochs, e)
	s.epoch = int32(len(s.epochs))
}

// noteEffect makes stale what an instruction may change.
func (s *simplifier) noteEffect(in *ir.Instr) {
	if isStore := in.Op == ir.OpSetField || in.Op == ir.OpSetElement || in.Op == ir.OpStore; isStore && in.Flags&ir.FlagStatic == 0 {
		s.startEpoch(epoch{s.epoch, fold.AccessOf(s.Func, in)})
	} else {
		s.forgetMemory()
	}
}

// maxStoresPassed bounds the stores that a load's result is carried across.
const maxStoresPassed = 12

// isCurrent reports whether an earlier result still holds in the epoch now.
func (s *simplifier) isCurrent(a *available, now int32) bool {
	if a.epoch == now || a.epoch == 0 {
		return a.epoch == now
	}
	load := fold.Access{Op: a.op, Kind: a.kind, Field: a.imm}
	gaveBlock := s.recall(a.result, available{op: ir.OpLength}) != ir.NoVar || s.Kind(a.result) == ir.String
	for passed := 0; now > a.epoch && passed < maxStoresPassed; passed++ {
		e := &s.epochs[now-1]
		if e.before == 0 || a.op != ir.OpCapture && fold.MayOverwrite(e.store, load, gaveBlock) {
			return false
		}
		now = e.before
	}
	return now == a.epoch
}

// maxAvailable bounds the search for an earlier instruction, so that a much used operand costs no more than others.
const maxAvailable = 24

func key(in *ir.Instr, kind ir.Kind, epoch int32) available {
	k := available{op: in.Op, kind: kind.Erased(), imm: in.Imm, epoch: epoch}
	if len(in.Args) > 1 {
		k.second = in.Args[1]
	}
	return k
}

// recall returns the result of an earlier instruction with the same key and first operand, or NoVar.
func (s *simplifier) recall(first ir.Var, k available) ir.Var {
	next := s.state(first).available
	for tries := 0; next != 0 && tries < maxAvailable; tries++ {
		a := &s.available[next-1]
		if a.op == k.op && a.imm == k.imm && a.second == k.second && a.kind == k.kind && s.tree.dominates(a.block) && s.isCurrent(a, k.epoch) {
			return s.refined(a.result)
		}
		next = a.next
	}
	return ir.NoVar
}

func (s *simplifier) remember(first ir.Var, k available, result ir.Var) {
	state := s.state(first)
	k.result, k.block, k.next = result, s.Block.ID, state.available
	s.available = append(s.available, k)
	state.available = int32(len(s.available))
}
