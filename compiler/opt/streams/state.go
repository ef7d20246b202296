package streams

import (
	"slices"

	"caravan/compiler/ir"
)

// place is one slot of all the values of a family.
type place struct {
	family family
	index  int
}

// state is the part of a function's values that decides which function a stream runs.
type state struct {
	*analysis
	// holds has the variables, and open the slots, that such values pass through.
	holds []bool
	open  map[place]bool
}

// findState returns the state of the closures that are tested, and of those among calls that belong to the stream.
func findState(a *analysis, calls []*ir.Instr) *state {
	for {
		s, before := traceBack(a, calls), len(calls)
		if calls = slices.DeleteFunc(calls, func(in *ir.Instr) bool { return !s.needs(in) }); len(calls) == before {
			return s
		}
	}
}

// needs reports whether the state can only be flattened once a call is inlined.
func (s *state) needs(call *ir.Instr) bool {
	if s.holds[call.Dst] {
		return s.flows[call.Dst].hasOpaque()
	}
	return call.Op == ir.OpApply && s.holds[callee(call)] && s.isInnerFunction(callee(call))
}

// isInnerFunction reports whether v is a small closure that the function makes, as it does for the stages of an inner stream.
func (s *state) isInnerFunction(v ir.Var) bool {
	return s.flows[v].isTransparent() && !slices.ContainsFunc(s.flows[v], func(o *origin) bool {
		fn := s.unit.Function(o.family.code)
		return o.made == nil || fn == nil || fn.Size > s.unit.MaxInlined/4
	})
}

// traceBack follows closures back to where they can come from.
func traceBack(a *analysis, calls []*ir.Instr) *state {
	s := &state{analysis: a, holds: make([]bool, len(a.flows)), open: map[place]bool{}}
	for _, in := range calls {
		s.include(callee(in))
	}
	for _, in := range a.body.Instrs() {
		if in.Op == ir.OpAs || in.Op == ir.OpExcept {
			s.include(in.Dst)
		}
	}
	for a.changed = true; a.changed; {
		a.changed = false
		for _, b := range slices.Backward(a.body.Blocks) {
			for i, arg := range b.Args {
				if b.Exit == ir.Jump && s.holds[b.Succs[0].Params[i]] {
					s.include(arg)
				}
			}
			for i := len(b.Instrs) - 1; i >= 0; i-- {
				if in := &b.Instrs[i]; in.Results == 1 && s.holds[in.Dst] {
					s.includeOperands(in)
				}
			}
		}
	}
	return s
}

func (s *state) include(v ir.Var) {
	s.changed, s.holds[v] = s.changed || !s.holds[v], true
}

func (s *state) includeOperands(in *ir.Instr) {
	switch in.Op {
	case ir.OpApply:
		s.include(callee(in))
	case ir.OpAs, ir.OpExcept:
		s.include(in.Args[0])
	case ir.OpField, ir.OpCapture:
		s.include(in.Args[0])
		for _, o := range s.flows[in.Args[0]] {
			if slot := (place{o.family, int(in.Imm)}); s.reads(in, o.family) {
				s.changed, s.open[slot] = s.changed || !s.open[slot], true
			}
		}
	case ir.OpAlloc, ir.OpClosure:
		for i, arg := range in.Args {
			if s.open[place{s.own[in.Dst].family, i}] {
				s.include(arg)
			}
		}
	}
}

// isFlattened reports whether v is state that will be held in variables.
func (s *state) isFlattened(v ir.Var) bool {
	return int(v) < len(s.holds) && s.holds[v] && s.flows[v].isTransparent()
}

// isRecursive reports whether some of the state can hold a value of its own origin, and so grow without bound.
func (s *state) isRecursive() bool {
	const onPath, finished = 1, 2
	marks := map[*origin]int{}
	var reachesPath func(o *origin) bool
	reachesPath = func(o *origin) bool {
		if marks[o] != 0 {
			return marks[o] == onPath
		}
		marks[o] = onPath
		for i := range o.family.size {
			if s.open[place{o.family, i}] && slices.ContainsFunc(s.slot(o, i), reachesPath) {
				return true
			}
		}
		marks[o] = finished
		return false
	}
	for v, holds := range s.holds {
		if holds && slices.ContainsFunc(s.flows[v], reachesPath) {
			return true
		}
	}
	return false
}
