package amd64

import (
	"caravan/compiler/backend/mir"
	"caravan/compiler/ir"
)

// findSubtrees marks the fields that a function passes to itself or round a loop. If a block has several, which comes
// next is often mispredicted or waits for a call, so each is prefetched as soon as it is read.
func (s *selector) findSubtrees() {
	for _, b := range s.f.Blocks {
		for i := range b.Instrs {
			switch in := &b.Instrs[i]; {
			case in.Op == ir.OpField && in.Args[0] != s.f.Env:
				s.facts[in.Dst].parent = in.Args[0]
			case in.Op == ir.OpCall && in.Sym == s.f.Name:
				s.noteDescent(in.Args)
			}
		}
		if b.Exit == ir.Jump && b.Succs[0].ID <= b.ID {
			s.noteDescent(b.Args)
		}
	}
}

func (s *selector) noteDescent(args []ir.Var) {
	for _, v := range args {
		if facts := &s.facts[v]; facts.parent != ir.NoVar && !facts.isSubtree && s.f.Kind(v).MayPoint() {
			facts.isSubtree = true
			s.facts[facts.parent].subtrees++
		}
	}
}

func (s *selector) prefetchIfSubtree(v ir.Var) {
	if facts := &s.facts[v]; facts.isSubtree && s.facts[facts.parent].subtrees > 1 {
		s.add(mir.Instr{Op: opPrefetch}, inMemory(address{base: mir.Var(v), disp: 8}))
	}
}
