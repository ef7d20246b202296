package amd64

import (
	"fmt"
	"slices"

	"caravan/compiler/backend/mir"
	"caravan/compiler/ir"
	"caravan/runtime/abi"
)

// field returns the address of a word of block.
func (s *selector) field(block ir.Var, index int64) address {
	if c := s.m.Vars[block]; c.Sym != 0 {
		return address{sym: c.Sym, disp: c.Bits + 8*index}
	}
	return address{base: s.reg(block), disp: 8 * index}
}

func (s *selector) element(block, index ir.Var) address {
	if facts := &s.facts[index]; facts.isSum && s.raw(index) != 0 {
		return s.indexed(s.field(block, 0), address{index: facts.raw, scale: 3})
	}
	return s.indexed(s.field(block, 0), s.shifted(s.sum(index).offset(-1), 2))
}

// indexed adds an offset to the address of a block, which stays the base so that the collector can move it.
func (s *selector) indexed(block, offset address) address {
	if sum, ok := block.plus(offset); ok {
		return sum
	}
	sum, _ := block.plus(s.collapsed(offset))
	return sum
}

func (s *selector) load(dst mir.Var, access ir.Access, from address) mir.Var {
	return s.define(dst, mir.Instr{Op: opLoad, Variant: uint8(access)}, inMemory(from))
}

func (s *selector) wholeAccess(v ir.Var) ir.Access {
	if s.f.Kind(v) == ir.Float {
		return ir.Float64
	}
	return ir.Int64
}

// defineLoad reads dst from memory, in a way that its user may take over.
func (s *selector) defineLoad(dst ir.Var, access ir.Access, from address) {
	s.load(mir.Var(dst), access, from)
	s.facts[dst].form, s.facts[dst].isLoaded = from, access.Size() == 8
}

// storeSource writes a register or an immediate to memory.
func (s *selector) storeSource(in mir.Instr, to address, value source) *mir.Instr {
	if value.isConst() && to.sym != 0 && value.sym != 0 {
		value = inReg(s.define(s.temp(), mir.Instr{Op: opMove}, value))
	}
	to.sym |= value.sym
	value.mode, value.address = value.mode|modeMemory, to
	return s.add(in, value)
}

func (s *selector) storeWord(to address, value source) *mir.Instr {
	return s.storeSource(mir.Instr{Op: opStore, Variant: uint8(ir.Int64)}, to, value)
}

func (s *selector) store(access ir.Access, to address, v ir.Var) *mir.Instr {
	if n, ok := s.number(v); ok && access == ir.Float64 {
		return s.storeWord(to, s.numberSource(n))
	}
	return s.storeSource(mir.Instr{Op: opStore, Variant: uint8(access)}, to, s.regOrConst(v))
}

func (s *selector) access(in *ir.Instr) {
	args := in.Args
	switch in.Op {
	case ir.OpField:
		s.defineLoad(in.Dst, s.wholeAccess(in.Dst), s.field(args[0], in.Imm))
	case ir.OpElement:
		s.defineLoad(in.Dst, s.wholeAccess(in.Dst), s.element(args[0], args[1]))
	case ir.OpLoad:
		s.defineLoad(in.Dst, ir.Access(in.Imm), s.indexed(s.field(args[0], 0), s.untaggedSum(args[1])))
	case ir.OpGetGlobal:
		s.defineLoad(in.Dst, ir.Int64, address{sym: s.m.NewSymbol(in.Sym)})
	case ir.OpUnbox:
		s.defineLoad(in.Dst, s.wholeAccess(in.Dst), s.field(args[0], boxLayout(ir.Kind(in.Imm)).size-1))
	case ir.OpSetField:
		s.assign(s.field(args[0], in.Imm), args[1], in.Flags, s.f.IsConst(args[0]))
	case ir.OpSetElement:
		s.assign(s.element(args[0], args[1]), args[2], in.Flags, false)
	case ir.OpSetGlobal:
		flags := ir.FlagNoBarrier
		if s.mayBeYoung(args[0]) {
			flags = 0
		}
		s.assign(address{sym: s.m.NewSymbol(in.Sym)}, args[0], flags, true)
	case ir.OpStore:
		s.store(ir.Access(in.Imm), s.indexed(s.field(args[0], 0), s.untaggedSum(args[1])), args[2])
		s.epoch++
	case ir.OpSibling:
		s.lea(mir.Var(in.Dst), s.field(args[0], 2*in.Imm))
	default:
		s.measure(in)
	}
}

// measure selects the operations that read a block's header or code.
func (s *selector) measure(in *ir.Instr) {
	block := in.Args[0]
	switch in.Op {
	case ir.OpBlockTag:
		s.defineTagged(in.Dst, s.load(s.temp(), ir.Uint8, s.field(block, -1)), true)
	case ir.OpLength:
		loose := s.shiftBy(s.temp(), shiftLogical, s.load(s.temp(), ir.Int64, s.field(block, -1)), abi.SizeShift-1)
		s.alu(mir.Var(in.Dst), aluOr, loose, immediate(1))
		s.facts[in.Dst].loose = loose
	case ir.OpStringLength:
		words := s.shiftBy(s.temp(), shiftLogical, s.load(s.temp(), ir.Int64, s.field(block, -1)), abi.SizeShift)
		last := address{index: words, scale: 3, disp: -1}
		padding := s.load(s.temp(), ir.Uint8, s.indexed(s.field(block, 0), last))
		s.defineTagged(in.Dst, s.alu(s.temp(), aluSub, s.materialise(last), inReg(padding)), true)
	case ir.OpArity:
		code := s.load(s.temp(), ir.Int64, s.field(block, 0))
		s.defineTagged(in.Dst, s.load(s.temp(), ir.Uint8, address{base: code, disp: abi.ArityOffset}), true)
	default:
		panic(fmt.Sprintf("amd64: cannot select %s", in.Op))
	}
}

func (s *selector) mayBeYoung(v ir.Var) bool { return s.f.Kind(v).MayPoint() && !s.f.IsConst(v) }

// assign stores v in a field that may be seen by the collector. If the field is static, the store does not keep it
// in the program.
func (s *selector) assign(to address, v ir.Var, flags ir.Flags, isStatic bool) {
	var store *mir.Instr
	switch {
	case !s.f.Kind(v).IsValue():
		store, isStatic = s.store(s.wholeAccess(v), to, v), false
	case flags&ir.FlagNoBarrier != 0 || slices.Contains(s.young, ir.Var(to.base)):
		if store = s.update(to, v); store == nil {
			store = s.store(ir.Int64, to, v)
		}
	case s.mayBeYoung(v):
		store = s.barrier(barrierPointer, to, inReg(s.reg(v)))
	default:
		store = s.barrier(barrierImmediate, to, s.regOrConst(v))
	}
	if isStatic && store.Op != opUpdate {
		store.Cond = weakStore
	}
	s.epoch++
}

func (s *selector) barrier(variant uint8, to address, value source) *mir.Instr {
	// The barrier tests the base, so that must be the block itself.
	if !fits32(to.disp) && to.base != 0 {
		to = s.indexed(address{base: to.base}, address{base: s.materialise(address{index: to.index, scale: to.scale, disp: to.disp})})
	}
	return s.storeSource(mir.Instr{Op: opBarrier, Variant: variant, Flags: mir.Observed}, to, value)
}

// update selects a store of a field's own value plus a constant as one instruction, if that is what v is.
func (s *selector) update(to address, v ir.Var) *mir.Instr {
	facts := &s.facts[v]
	if !facts.isSum || !s.isAbsorbable(v) {
		return nil
	}
	old, scale, ok := facts.form.single()
	if !ok || scale != 0 || int(old) >= len(s.facts) || !s.isFoldableLoad(ir.Var(old)) || !s.isSameAddress(s.facts[old].form, to) {
		return nil
	}
	return s.storeSource(mir.Instr{Op: opUpdate, Variant: aluAdd}, to, immediate(facts.form.disp))
}

func (s *selector) isSameAddress(a, b address) bool {
	if a.sym != 0 && b.sym != 0 && s.m.Symbols[a.sym-1] == s.m.Symbols[b.sym-1] {
		a.sym = b.sym
	}
	return a == b
}
