package simplify

import (
	"fmt"
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/opt/policy"
	"caravan/compiler/opt/summary"
	"caravan/runtime/abi"
)

func (s *simplifier) allConstant(vars []ir.Var) bool {
	return !slices.ContainsFunc(vars, func(v ir.Var) bool { return !s.IsConst(v) })
}

func (s *simplifier) infos(vars []ir.Var) []ir.VarInfo {
	infos := make([]ir.VarInfo, len(vars))
	for i, v := range vars {
		infos[i] = s.Vars[v]
	}
	return infos
}

func (s *simplifier) alloc(in ir.Instr, kind ir.Kind) ir.Var {
	u, mutable := s.unit, in.Flags&ir.FlagMutable != 0
	constant := !mutable && u.Does(policy.StaticData) && s.allConstant(in.Args) && (in.Imm < abi.ForcingTag || in.Imm == abi.DoubleArrayTag)
	if !constant && in.Flags&ir.FlagStatic == 0 {
		block := s.emit(in, kind)
		s.noteHeld(block, &in)
		return block
	}
	data := &ir.Data{Tag: uint8(in.Imm), Mutable: mutable, Fixed: ir.FixedFields(in.Aux), Fields: s.infos(in.Args)}
	if constant {
		return s.Const(u.Define(data.Share()))
	}
	data.Name = s.staticName()
	return s.fill(data, in.Args, 0)
}

// staticName names data that a top-level item makes, after the item's first global.
func (s *simplifier) staticName() ir.Symbol {
	fn := s.owner
	for _, in := range s.root().body.Instrs() {
		if fn.staticBase != "" {
			break
		} else if in.Op == ir.OpSetGlobal {
			fn.staticBase = in.Sym
		}
	}
	if fn.staticBase == "" {
		fn.staticBase = fn.Name
	}
	fn.statics++
	return ir.Symbol(fmt.Sprintf("%s.$%d", fn.staticBase, fn.statics))
}

func (s *simplifier) root() *frame {
	fr := s.frame
	for fr.parent != nil {
		fr = fr.parent
	}
	return fr
}

// fill defines data, stores the values that are not constant into its holes, and returns it.
func (s *simplifier) fill(data *ir.Data, values []ir.Var, firstField int64) ir.Var {
	block := s.Const(s.unit.Define(data))
	for i, v := range values {
		if s.IsConst(v) {
			continue
		}
		store := ir.Instr{Op: ir.OpSetField, Flags: ir.FlagStatic, Imm: firstField + int64(i), Args: s.Operands(block, v)}
		if !s.Kind(v).MayPoint() {
			store.Flags |= ir.FlagNoBarrier
		}
		if data.Mutable {
			data.Fields[i].Kind = s.Kind(v).Erased()
		} else if def := s.definition(v); def != nil && def.Op == ir.OpGetGlobal {
			data.Fields[i].Sym = def.Sym
		}
		s.emit(store)
	}
	return block
}

func (s *simplifier) getGlobal(in ir.Instr, kind ir.Kind) ir.Var {
	global := s.unit.Lookup(in.Sym).Global
	switch {
	case global == nil:
		return s.emit(in, kind)
	case global.Form != ir.Variable:
		return s.Const(global.VarInfo)
	}
	return s.learn(s.emit(in, kind), global.Fact)
}

func (s *simplifier) setGlobal(in ir.Instr, source *ir.Instr) {
	global := s.unit.Lookup(in.Sym).Global
	// Lowering may store it in each arm of a match.
	if global.stores == 1 {
		global.Fact = s.fact(in.Args[0])
	} else {
		global.Fact = summary.Fact{}
	}
	// Only a function's own name counts: another global may be an alias of one that is used widely.
	if fn := s.functionOf(in.Args[0]); fn != nil && global.loads == 1 && fn.state == pending && len(fn.Group) == 1 &&
		s.frame.isLowered && s.frame.parent == nil && fn.Name == fn.source.Name && s.unit.Does(policy.OnlyUse) {
		fn.single, fn.isGlobal = s.frame.vars[source.Args[0]]&isClosure != 0, true
	}
	if global.Form == ir.Variable {
		s.emit(in)
	}
}
