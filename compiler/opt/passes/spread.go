package passes

import (
	"slices"

	"caravan/compiler/ir"
)

// An allocation is copied into at most this many arms, and the search for a path between them visits this many blocks.
const (
	maxSpreadArms   = 3
	maxSpreadSearch = 128
)

// spreader copies an allocation that several arms need into each of them. At most one of the copies runs for each
// time that the original would have, so the block keeps a single identity.
type spreader struct {
	f *ir.Func
	g *ir.Graph
	// users has the blocks that use each allocation, up to a few more than could be served.
	users  map[ir.Var][]int32
	copies map[ir.Var][]placed
}

type placed struct {
	v     ir.Var
	block int32
}

func newSpreader(f *ir.Func, g *ir.Graph) *spreader {
	s := &spreader{f: f, g: g, users: map[ir.Var][]int32{}, copies: map[ir.Var][]placed{}}
	for _, in := range f.Instrs() {
		if in.Op.Allocates() && in.Results == 1 {
			s.users[in.Dst] = nil
		}
	}
	return s
}

func (s *spreader) noteUse(v ir.Var, b int32) {
	if users, isAllocation := s.users[v]; isAllocation && len(users) <= 2*maxSpreadArms && !slices.Contains(users, b) {
		s.users[v] = append(users, b)
	}
}

// arms returns the blocks that should each get a copy of v, which is made in from, or nil if it should stay whole.
func (s *spreader) arms(v ir.Var, from int32) (arms []int32) {
	users := s.users[v]
	if len(users) < 2 || len(users) > 2*maxSpreadArms {
		return nil
	}
	for _, user := range users {
		arms = append(arms, destination(s.g, from, user, true))
	}
	slices.Sort(arms)
	var outermost []int32
	for _, arm := range arms {
		if !slices.ContainsFunc(outermost, func(above int32) bool { return s.g.Dominates(above, arm) }) {
			outermost = append(outermost, arm)
		}
	}
	if len(outermost) < 2 || len(outermost) > maxSpreadArms {
		return nil
	}
	isArm := func(b *ir.Block) bool { return slices.Contains(outermost, b.ID) }
	for _, arm := range outermost {
		if met, complete := s.search(arm, isArm, func(b *ir.Block) bool { return b.ID == from }); met || !complete {
			return nil
		}
	}
	// The copies are only worth their size if some path needs none of them.
	isEnd := func(b *ir.Block) bool { return !isArm(b) && (b.Exit == ir.Return || b.ID <= from) }
	if avoidable, _ := s.search(from, isEnd, isArm); !avoidable {
		return nil
	}
	return outermost
}

// search reports whether a path from start meets a wanted block before a barrier, and whether it had time to tell.
func (s *spreader) search(start int32, isWanted, isBarrier func(*ir.Block) bool) (met, complete bool) {
	queue := []*ir.Block{s.g.Blocks[start]}
	for next := 0; next < len(queue); next++ {
		for _, succ := range queue[next].Succs {
			switch {
			case isWanted(succ):
				return true, true
			case len(queue) == maxSpreadSearch:
				return false, false
			case !isBarrier(succ) && !slices.Contains(queue, succ):
				queue = append(queue, succ)
			}
		}
	}
	return false, true
}

// copyFor returns a copy of the allocation in, to be put in arm.
func (s *spreader) copyFor(in ir.Instr, arm int32) ir.Instr {
	original := in.Dst
	in.Dst, in.Args = s.f.NewVar(s.f.Kind(original)), slices.Clone(in.Args)
	s.copies[original] = append(s.copies[original], placed{in.Dst, arm})
	return in
}

// rename makes each use refer to the copy above it.
func (s *spreader) rename() {
	if len(s.copies) == 0 {
		return
	}
	for _, b := range s.f.Blocks {
		for _, v := range b.Operands() {
			for _, c := range s.copies[*v] {
				if s.g.Dominates(c.block, b.ID) {
					*v = c.v
				}
			}
		}
	}
}
