package amd64

import (
	"caravan/compiler/backend/mir"
	"caravan/compiler/ir"
)

// address is base + index<<scale + disp + sym, or any sum of that shape.
type address struct {
	base, index mir.Var
	sym         mir.Symbol
	scale       uint8
	origin      uint8 // modeHeap or modeDomain, in place of base
	disp        int64
}

func (a address) offset(n int64) address {
	a.disp += n
	return a
}

// single returns the one variable of a, and its scale, if that is all that a has beside disp.
func (a address) single() (v mir.Var, scale uint8, ok bool) {
	return a.base | a.index, a.scale, a.sym == 0 && (a.base == 0) != (a.index == 0)
}

// plus returns a + b, if that has the shape of an address.
func (a address) plus(b address) (sum address, ok bool) {
	sum = a.offset(b.disp)
	if b.sym != 0 {
		if a.sym != 0 {
			return sum, false
		}
		sum.sym = b.sym
	}
	if b.index != 0 {
		if sum.index != 0 {
			return sum, false
		}
		sum.index, sum.scale = b.index, b.scale
	}
	switch {
	case b.base == 0:
	case sum.base == 0:
		sum.base = b.base
	case sum.index == 0:
		sum.index = b.base
	default:
		return sum, false
	}
	return sum, true
}

// scaled returns a << shift, if that has the shape of an address.
func (a address) scaled(shift uint8) (address, bool) {
	v, scale, ok := a.single()
	if shift == 0 {
		return a, true
	}
	return address{index: v, scale: scale + shift, disp: a.disp << shift}, ok && scale+shift <= 3
}

// source is an instruction's last operand: a register, an immediate, or memory.
type source struct {
	mode uint8
	reg  mir.Var
	imm  int64
	address
}

func inReg(v mir.Var) source      { return source{reg: v} }
func inMemory(a address) source   { return source{mode: modeMemory, address: a} }
func immediate(n int64) source    { return source{mode: modeImmediate, imm: n} }
func (src source) isMemory() bool { return src.mode&modeMemory != 0 }
func (src source) isConst() bool  { return src.mode&modeImmediate != 0 }

// add appends an instruction with the given operands and then those of src.
func (s *selector) add(in mir.Instr, src source, operands ...mir.Var) *mir.Instr {
	in.Mode |= src.mode | src.origin
	if src.sym != 0 {
		in.Sym = src.sym
	}
	if src.mode&(modeImmediate|modePool) != 0 {
		in.Imm = src.imm
	}
	var storage [6]mir.Var
	all := append(storage[:0], operands...)
	if src.reg != 0 {
		all = append(all, src.reg)
	}
	if src.isMemory() {
		in.Flags &^= mir.SlotUse | mir.Commutes
		if !fits32(src.disp) {
			src.address = s.narrowed(src.address)
		}
		in.Scale, in.Disp = src.scale, int32(src.disp)
		if src.base != 0 {
			in.Mode, all = in.Mode|modeBase, append(all, src.base)
		}
		if src.index != 0 {
			in.Mode, all = in.Mode|modeIndex, append(all, src.index)
		}
	} else if src.reg == 0 {
		in.Flags &^= mir.SlotUse | mir.Commutes
	}
	return s.m.Add(in, all...)
}

// narrowed returns a with its displacement moved into a register. The result may point into the middle of a block,
// so it must be used before anything can collect.
func (s *selector) narrowed(a address) address {
	offset := s.constant(a.disp)
	if a.base != 0 {
		offset = s.alu(s.temp(), aluAdd, offset, inReg(a.base))
	}
	a.base, a.disp = offset, 0
	return a
}

// define appends a pure instruction with one result, which it returns.
func (s *selector) define(dst mir.Var, in mir.Instr, src source, operands ...mir.Var) mir.Var {
	in.Defs, in.Flags = 1, in.Flags|mir.Pure
	var storage [4]mir.Var
	s.add(in, src, append(append(storage[:0], dst), operands...)...)
	return dst
}

func (s *selector) temp() mir.Var { return s.m.NewVar(mir.VarInfo{Class: mir.Word}) }

func (s *selector) constant(n int64) mir.Var {
	return s.define(s.temp(), mir.Instr{Op: opMove}, immediate(n))
}

// value returns the variable or constant that holds v.
func (s *selector) value(v ir.Var) mir.Var {
	if alias := s.facts[v].alias; alias != 0 {
		return alias
	}
	return mir.Var(v)
}

// values returns the values of vars, in storage that lasts until the next call.
func (s *selector) values(vars []ir.Var) []mir.Var {
	s.operands = s.operands[:0]
	for _, v := range vars {
		s.operands = append(s.operands, s.value(v))
	}
	return s.operands
}

// number returns the bits of v if it is a constant other than an address.
func (s *selector) number(v ir.Var) (bits int64, ok bool) {
	return s.m.Vars[v].Bits, s.f.Vars[v].Form == ir.Number
}

func constantSource(c mir.VarInfo) source {
	if c.Sym != 0 {
		return source{mode: modeImmediate | modeSymbol, imm: c.Bits, address: address{sym: c.Sym}}
	}
	return immediate(c.Bits)
}

func (s *selector) copy(dst, v mir.Var) *mir.Instr {
	in := mir.Instr{Op: opMove, Defs: 1, Flags: mir.Pure}
	if c := s.m.Vars[v]; c.IsConst {
		return s.add(in, constantSource(c), dst)
	}
	if s.m.Vars[v].Class.Bank() == s.m.Vars[dst].Class.Bank() {
		in.Flags |= mir.Tied
	}
	return s.add(in, inReg(v), dst)
}

// reg returns a variable that holds v, which may be a constant.
func (s *selector) reg(v ir.Var) mir.Var {
	c := s.m.Vars[v]
	if !c.IsConst {
		return s.value(v)
	}
	loaded := s.m.NewVar(mir.VarInfo{Class: c.Class})
	s.copy(loaded, mir.Var(v))
	return loaded
}

func (s *selector) numberSource(n int64) source {
	if fits32(n) {
		return immediate(n)
	}
	return inReg(s.constant(n))
}

// regOrConst returns v as a register or an immediate.
func (s *selector) regOrConst(v ir.Var) source {
	if c := s.m.Vars[v]; c.IsConst && c.Class != mir.Float && fits32(c.Bits) {
		return constantSource(c)
	}
	return inReg(s.reg(v))
}

// source returns v in the cheapest form that an arithmetic instruction can read.
func (s *selector) source(v ir.Var) source {
	if c := s.m.Vars[v]; c.IsConst && c.Class == mir.Float {
		return source{mode: modeMemory | modePool, imm: c.Bits}
	}
	if s.isFoldableLoad(v) {
		return inMemory(s.facts[v].form)
	}
	return s.regOrConst(v)
}

// isAbsorbable reports whether the one use of v, which is here, can do the work of its definition without keeping
// that definition's operands alive for long.
func (s *selector) isAbsorbable(v ir.Var) bool {
	return s.facts[v].uses == 1 && s.facts[v].def != nil && s.facts[v].epoch == s.epoch
}

func (s *selector) isFoldableLoad(v ir.Var) bool { return s.facts[v].isLoaded && s.isAbsorbable(v) }

// definition returns the instruction that defines v, if it has the given operation.
func (s *selector) definition(v ir.Var, op ir.Op) *ir.Instr {
	if def := s.facts[v].def; def != nil && def.Op == op {
		return def
	}
	return nil
}

// sum returns the bits of v as a sum.
func (s *selector) sum(v ir.Var) address {
	if c := s.m.Vars[v]; c.IsConst && fits32(c.Bits) {
		return address{sym: c.Sym, disp: c.Bits}
	}
	if facts := &s.facts[v]; facts.isSum && s.isAbsorbable(v) {
		return facts.form
	}
	return address{base: s.reg(v)}
}

// collapsed returns a with its variable parts added up in one register, which may be one that it has already.
func (s *selector) collapsed(a address) address {
	return address{base: s.materialise(a.offset(-a.disp)), disp: a.disp}
}

// sumOf adds two sums, collapsing them as far as it must.
func (s *selector) sumOf(a, b address) address {
	if sum, ok := a.plus(b); ok {
		return sum
	}
	if _, _, simple := a.single(); simple {
		a, b = b, a
	}
	a = s.collapsed(a)
	if sum, ok := a.plus(b); ok {
		return sum
	}
	sum, _ := a.plus(s.collapsed(b))
	return sum
}

// shifted returns a << shift, for a shift of at most 3.
func (s *selector) shifted(a address, shift uint8) address {
	if a.base|a.index == 0 && a.sym == 0 {
		return address{disp: a.disp << shift}
	}
	scaled, ok := a.scaled(shift)
	if !ok {
		scaled, _ = s.collapsed(a).scaled(shift)
	}
	return scaled
}

func (s *selector) materialise(a address) mir.Var {
	if v, scale, ok := a.single(); ok && scale == 0 && a.disp == 0 {
		return v
	}
	return s.lea(s.temp(), a)
}

func (s *selector) lea(dst mir.Var, a address) mir.Var {
	if v, scale, ok := a.single(); ok && scale == 0 && a.disp == 0 {
		s.copy(dst, v)
		return dst
	}
	return s.define(dst, mir.Instr{Op: opLea}, inMemory(a))
}

func (s *selector) defineSum(dst ir.Var, a address) {
	if v, scale, ok := a.single(); ok && scale == 0 && a.disp == 0 && s.m.Vars[v].Class == s.m.Vars[dst].Class {
		s.facts[dst].alias = v
		return
	}
	s.lea(mir.Var(dst), a)
	s.facts[dst].form, s.facts[dst].isSum = a, fits32(a.disp)
}

// defineTagged makes dst the tagged form of word. If exact is set, word fits 63 bits.
func (s *selector) defineTagged(dst ir.Var, word mir.Var, exact bool) {
	s.defineSum(dst, address{index: word, scale: 1, disp: 1})
	if exact {
		s.facts[dst].raw = word
	}
}

// raw returns the untagged v if that was computed first, unless using it would keep both forms alive for long.
func (s *selector) raw(v ir.Var) mir.Var {
	facts := &s.facts[v]
	if facts.raw != 0 && (facts.uses == 1 || facts.uses == facts.testUses || facts.calls == s.calls && s.closelyFollows(facts.block)) {
		return facts.raw
	}
	return 0
}

// untag returns a variable that holds the untagged v.
func (s *selector) untag(v ir.Var) mir.Var {
	if n, ok := s.number(v); ok {
		return s.constant(n >> 1)
	}
	if raw := s.raw(v); raw != 0 {
		return raw
	}
	facts := &s.facts[v]
	if facts.untagged == 0 || facts.untaggedCalls != s.calls || !s.closelyFollows(facts.untaggedBlock) {
		facts.untagged = s.shiftBy(s.temp(), shiftArithmetic, s.reg(v), 1)
		facts.untaggedBlock, facts.untaggedCalls = s.block.ID, s.calls
	}
	return facts.untagged
}

// closelyFollows reports whether the only way to the current block is a few steps from the given one.
func (s *selector) closelyFollows(block int32) bool {
	const maxSteps = 4
	b := s.block.ID
	for step := 0; step < maxSteps && b != block && s.blocks[b].preds == 1; step++ {
		b = s.blocks[b].pred
	}
	return b == block
}

// untaggedSum returns the untagged v as a sum, assuming that computing v did not overflow, as holds of a valid index.
func (s *selector) untaggedSum(v ir.Var) address {
	if n, ok := s.number(v); ok {
		return address{disp: n >> 1}
	}
	if facts := &s.facts[v]; facts.isSum && s.isAbsorbable(v) {
		if index, scale, ok := facts.form.single(); ok && scale == 1 {
			return address{base: index, disp: facts.form.disp >> 1}
		} else if ok && scale > 1 {
			return address{index: index, scale: scale - 1, disp: facts.form.disp >> 1}
		}
		if add := s.definition(v, ir.OpAdd); add != nil {
			if n, ok := s.number(add.Args[1]); ok {
				return address{base: s.untag(add.Args[0]), disp: n >> 1}
			}
		}
	}
	return address{base: s.untag(v)}
}
