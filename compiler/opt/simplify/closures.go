package simplify

import (
	"fmt"
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/opt/policy"
	"caravan/compiler/opt/summary"
)

func (s *simplifier) facts(vars []ir.Var) []summary.Fact {
	facts := make([]summary.Fact, len(vars))
	for i, v := range vars {
		facts[i] = s.fact(v)
	}
	return facts
}

// closure copies an OpClosure, and sets results to the members' closures.
func (s *simplifier) closure(in ir.Instr, results []ir.Var, how use) {
	if s.frame.isLowered {
		s.closeOver(s.instantiate(s.unit.lowered[in.Sym], s.facts(in.Args)), in, results, how)
		return
	}
	leader := s.unit.Function(in.Sym)
	var static ir.Symbol
	if in.Flags&ir.FlagStatic != 0 && leader != nil && !s.allConstant(in.Args) {
		static = s.staticName()
	}
	if leader != nil {
		if group := s.specialiseClosure(leader, s.facts(in.Args), static); group != nil {
			leader, static = group.members[0], group.static
		}
	}
	s.makeClosure(leader, static, in, results, how)
}

// closeOver makes the closure of a new instance, from the values that its lowered source captures.
func (s *simplifier) closeOver(group *instance, in ir.Instr, results []ir.Var, how use) {
	captured := in.Args
	in.Args = in.Args[:0]
	for i, v := range captured {
		if group.slots[i] != dropped {
			in.Args = append(in.Args, v)
		}
	}
	s.makeClosure(group.members[0], group.static, in, results, how)
}

// makeClosure makes the closure of leader's group, which is nil if only its name is known.
func (s *simplifier) makeClosure(leader *Function, static ir.Symbol, in ir.Instr, results []ir.Var, how use) {
	if leader == nil {
		in.Flags = 0
		first := s.emit(in, make([]ir.Kind, len(results))...)
		for i := range results {
			results[i] = first + ir.Var(i)
		}
		return
	}
	if len(results) == 1 && how&(usedAgain|stored) == 0 {
		leader.single = true
	}
	if in.Sym = leader.Name; static == "" && (!s.allConstant(in.Args) || !s.unit.Does(policy.StaticData)) {
		s.makeClosure(nil, "", in, results, how)
		for i, v := range results {
			s.state(v).closure = s.unit.Function(leader.Group[i])
		}
		return
	}
	data := &ir.Data{Name: static, Form: ir.ClosureData, Code: leader.Group, Fields: s.infos(in.Args)}
	if static == "" {
		data.Share()
	}
	closure := s.Vars[s.fill(data, in.Args, ir.CaptureField(len(results)-1, 0))]
	for i := range results {
		results[i] = s.Const(closure)
		closure.Bits += 2
	}
}

// capture returns a value that a closure has captured.
func (s *simplifier) capture(in ir.Instr, kind ir.Kind) ir.Var {
	fr := s.frame
	if fr.isLowered && fr.instance != nil {
		if fr.instance.slots[in.Imm] == dropped {
			return s.Const(fr.instance.facts[in.Imm].VarInfo)
		}
		in.Imm, in.Sym = fr.instance.slots[in.Imm], fr.fn.Name
	}
	return s.readSlot(in, kind)
}

// readSlot returns the result of an OpCapture that already counts slots as the closure's final layout does.
func (s *simplifier) readSlot(in ir.Instr, kind ir.Kind) ir.Var {
	if def := s.definition(in.Args[0]); def != nil && def.Op == ir.OpSibling {
		in.Args[0], in.Aux = def.Args[0], in.Aux+int32(def.Imm)
	}
	fn := s.functionOf(in.Args[0])
	if fn == nil {
		fn = s.unit.Function(in.Sym)
	}
	var fact summary.Fact
	if fn != nil && in.Imm < int64(len(fn.Captured)) {
		in.Sym, fact = fn.Name, fn.Captured[in.Imm]
	}
	if fact.Form != ir.Variable {
		return s.Const(fact.VarInfo)
	}
	fresh := ir.Var(len(s.Vars))
	result := s.compute(in, kind)
	if result >= fresh && !s.IsConst(result) {
		s.learn(result, fact)
	}
	return result
}

// sibling returns the closure of another member of a group.
func (s *simplifier) sibling(in ir.Instr) ir.Var {
	if def := s.definition(in.Args[0]); def != nil && def.Op == ir.OpSibling {
		in.Args[0], in.Imm = def.Args[0], in.Imm+def.Imm
	}
	if in.Imm == 0 {
		return in.Args[0]
	}
	result := s.compute(in, ir.Value)
	if fn := s.functionOf(in.Args[0]); fn != nil && !s.IsConst(result) {
		if place := int64(slices.Index(fn.Group, fn.Name)) + in.Imm; uint64(place) < uint64(len(fn.Group)) {
			s.state(result).closure = s.unit.Function(fn.Group[place])
		}
	}
	return result
}

// partial returns the closure that awaits the rest of the arguments of fn.
func (s *simplifier) partial(site *callSite, fn *Function) ir.Var {
	given := site.instr.Args // the closure is last
	in := ir.Instr{Op: ir.OpClosure, Args: s.Operands(given...), Site: site.instr.Site}
	var applies summary.Fact
	if callee := given[len(given)-1]; s.IsConst(callee) {
		applies, in.Args = s.fact(callee), in.Args[:len(given)-1]
	}
	leader, static := s.unit.partialBase(len(given)-1, fn.Arity, applies).members[0], ir.Symbol("")
	if better := s.specialiseClosure(leader, s.facts(in.Args), ""); better != nil {
		leader, static = better.members[0], better.static
	}
	var result [1]ir.Var
	s.makeClosure(leader, static, in, result[:], site.use)
	return result[0]
}

// partialBase returns the instance that all partial applications like this one derive from, whatever is known of their
// arguments, so that they share a layout.
func (u *Unit) partialBase(given, arity int, applies summary.Fact) *instance {
	group := &instance{sources: []*Function{u.partialTemplate(given, arity)}, facts: make([]summary.Fact, given+1)}
	for slot := range int64(given + 1) {
		group.slots = append(group.slots, slot)
	}
	if group.facts[given] = applies; applies.Form != ir.Variable {
		group.slots[given] = dropped
	}
	return u.declare(group, 0, false)
}

// partialTemplate returns a lowered function that captures some arguments and a closure, and takes the other arguments.
func (u *Unit) partialTemplate(given, arity int) *Function {
	name := ir.Symbol(fmt.Sprintf("%s.$partial%d_%d", u.Name, given, arity))
	if u.lowered[name] != nil {
		return u.lowered[name]
	}
	b := ir.NewBuilder(ir.NewFunc(name))
	b.Group, b.Results, b.Stub = []ir.Symbol{name}, []ir.Kind{ir.Value}, true
	args := make([]ir.Var, arity+1)
	for i := given; i < arity; i++ {
		args[i] = b.Param(ir.Value)
	}
	b.Env = b.Param(ir.Value)
	for i := range given {
		args[i] = b.OpImm(ir.OpCapture, int64(i), ir.Value, b.Env)
	}
	args[arity] = b.OpImm(ir.OpCapture, int64(given), ir.Value, b.Env)
	b.Return(b.Op(ir.OpApply, ir.Value, args...))
	u.lowered[name] = newLowered(b.Func)
	u.lowered[name].Given = given
	// Its name is taken, so that every instance is named after what it applies and not by who came first.
	u.symbols[name] = &Definition{}
	return u.lowered[name]
}
