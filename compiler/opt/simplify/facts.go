package simplify

import (
	"caravan/compiler/ir"
	"caravan/compiler/opt/summary"
)

// learn returns the best way to write v, of which fact holds.
func (s *simplifier) learn(v ir.Var, fact summary.Fact) ir.Var {
	if fact.Form != ir.Variable {
		return s.Const(fact.VarInfo)
	}
	if s.Kind(v) == ir.Value && fact.Kind.IsValue() {
		s.Vars[v].Kind = fact.Kind
	}
	if closure := s.unit.callable(fact.Closure); closure != nil {
		s.state(v).closure = closure
	}
	if held := s.unit.callable(fact.Holds); held != nil {
		s.state(v).holds, s.state(v).heldAt = held, fact.HeldAt
	}
	return v
}

// callable returns the function of a name, unless it is too late to simplify it.
func (u *Unit) callable(name ir.Symbol) *Function {
	if fn := u.Function(name); fn != nil && (!u.Settled || fn.IsRealised()) {
		return fn
	}
	return nil
}

func (s *simplifier) fact(v ir.Var) summary.Fact {
	fact, state := summary.Fact{VarInfo: s.Vars[v]}, *s.state(v)
	switch {
	case s.IsConst(v):
	case state.closure != nil:
		fact.Closure = state.closure.Name
	case state.holds != nil:
		fact.Holds, fact.HeldAt = state.holds.Name, state.heldAt
	}
	return fact
}

// noteHeld notes the first known function in a fixed field of a mutable record just made, as a container keeps the one that orders it.
func (s *simplifier) noteHeld(block ir.Var, in *ir.Instr) {
	for i, field := range in.Args {
		if !ir.FixedFields(in.Aux).Has(int64(i)) {
			continue
		}
		if fn := s.functionOf(field); fn != nil {
			s.state(block).holds, s.state(block).heldAt = fn, i
			return
		}
	}
}

// learnHeld notes what is known of a field that in has read as result. A field that can change is read as mutable.
func (s *simplifier) learnHeld(result ir.Var, in *ir.Instr) {
	block := *s.state(in.Args[0])
	if block.holds != nil && in.Op == ir.OpField && in.Flags&ir.FlagMutable == 0 && in.Imm == int64(block.heldAt) && !s.IsConst(result) {
		s.state(result).closure = block.holds
	}
}

// AppliedFunction returns the function that runs when a value is applied, or nil.
func (u *Unit) AppliedFunction(fact summary.Fact) *Function {
	if fact.Form == ir.Address {
		if data := u.Data(fact.Sym); data != nil && int(fact.Bits/2) < len(data.Code) {
			return u.Function(data.Code[fact.Bits/2])
		}
	}
	return u.Function(fact.Closure)
}

func (s *simplifier) functionOf(v ir.Var) *Function {
	state := s.state(v)
	if state.closure == nil && s.Vars[v].Form == ir.Address {
		state.closure = s.unit.AppliedFunction(summary.Fact{VarInfo: s.Vars[v]})
	}
	return state.closure
}

// codeIn returns the function that a value is, or the first that it holds as a module or record does, or nil.
func (u *Unit) codeIn(fact summary.Fact, depth int) *Function {
	if fn := u.AppliedFunction(fact); fn != nil {
		return fn
	}
	const maxDepth, maxFields = 2, 64
	if fact.Form != ir.Address || depth == maxDepth {
		return u.Function(fact.Holds)
	}
	if data := u.Data(fact.Sym); data != nil {
		if data.Mutable {
			depth = maxDepth - 1
		}
		for _, field := range data.Fields[:min(len(data.Fields), maxFields)] {
			if fn := u.codeIn(summary.Fact{VarInfo: field}, depth+1); fn != nil {
				return fn
			}
		}
	}
	return nil
}

// holdsCode reports whether a value has a known function in it, and from which generation.
func (u *Unit) holdsCode(fact summary.Fact) (generation int, ok bool) {
	if fn := u.codeIn(fact, 0); fn != nil {
		return fn.Generation, true
	}
	return 0, false
}
