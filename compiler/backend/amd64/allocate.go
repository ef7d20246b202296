package amd64

import (
	"caravan/compiler/backend/mir"
	"caravan/compiler/ir"
	"caravan/compiler/obj"
	"caravan/runtime/abi"
)

// maxReservation is how many bytes neighbouring allocations take with one check of the limit.
const maxReservation = 8 * (abi.MaxYoungWords + 1)

type layout struct {
	size   int64
	tag    uint8
	custom abi.CustomKind
}

func boxLayout(kind ir.Kind) layout {
	switch kind {
	case ir.BoxedInt32:
		return layout{2, abi.CustomTag, abi.CustomInt32}
	case ir.BoxedInt64:
		return layout{2, abi.CustomTag, abi.CustomInt64}
	case ir.BoxedNativeint:
		return layout{2, abi.CustomTag, abi.CustomNativeint}
	}
	return layout{size: 1, tag: abi.DoubleTag}
}

// layoutOf returns the block that an allocating instruction makes. Its arguments are that block's last fields.
func layoutOf(in *ir.Instr) layout {
	switch in.Op {
	case ir.OpBox:
		return boxLayout(ir.Kind(in.Imm))
	case ir.OpClosure:
		return layout{size: ir.CaptureField(int(in.Results)-1, int64(len(in.Args))), tag: abi.ClosureTag}
	}
	return layout{size: int64(len(in.Args)), tag: uint8(in.Imm)}
}

func (l layout) bytes() int64 { return 8 * (l.size + 1) }

// allocate selects the allocation that starts instrs, the rest of its block.
func (s *selector) allocate(instrs []ir.Instr) {
	in := &instrs[0]
	shape := layoutOf(in)
	var block address
	if shape.size > abi.MaxYoungWords {
		block.base = s.allocateLarge(in, shape)
	} else {
		if s.reserved == 0 {
			s.reserve(instrs)
		}
		s.reserved, s.young = s.reserved-shape.bytes(), append(s.young, in.Dst)
		block = address{origin: modeHeap, disp: s.reserved + 8}
		s.storeWord(block.offset(-8), immediate(int64(abi.Header(int(shape.size), shape.tag))))
	}

	if shape.custom != 0 {
		s.storeWord(block, immediate(int64(shape.custom)))
	}
	if in.Op == ir.OpClosure {
		for i, member := range s.unit.Group(in.Sym) {
			if i > 0 {
				s.storeWord(block.offset(int64(16*i-8)), immediate(int64(abi.Header(2*i, abi.InfixTag))))
			}
			s.storeWord(block.offset(int64(16*i)), constantSource(mir.VarInfo{Sym: s.m.NewSymbol(member), Bits: -abi.GenericEntrySize}))
		}
	}
	first := block.offset(8 * (shape.size - int64(len(in.Args))))
	for i, v := range in.Args {
		if to := first.offset(int64(8 * i)); block.base != 0 {
			s.assign(to, v, 0, false)
		} else {
			s.store(s.wholeAccess(v), to, v)
		}
	}
	for i := range int64(in.Results) {
		s.lea(mir.Var(in.Dst)+mir.Var(i), block.offset(16*i))
	}
}

// reserve takes the room for all the allocations up to the next instruction that may collect.
func (s *selector) reserve(instrs []ir.Instr) {
	for i := range instrs {
		in := &instrs[i]
		if in.Op.IsCall() || in.Op == ir.OpPoll {
			break
		}
		if in.Op.Allocates() {
			bytes := layoutOf(in).bytes()
			if s.reserved+bytes > maxReservation {
				break
			}
			s.reserved += bytes
		}
	}
	// A bigarray can die here, so a load of its data must not move past.
	s.epoch, s.young = s.epoch+1, s.young[:0]
	s.m.Add(mir.Instr{Op: opReserve, Flags: mir.Observed, Imm: s.reserved})
}

// allocateLarge has the runtime make a block that is too large for the nursery.
func (s *selector) allocateLarge(in *ir.Instr, shape layout) mir.Var {
	tagged := func(n int64) mir.Var { return s.m.NewVar(mir.VarInfo{IsConst: true, Bits: n<<1 | 1}) }
	block := s.m.NewVar(mir.VarInfo{Class: mir.Pointer})
	call := mir.Instr{Op: opCall, Variant: callRuntime, Defs: 1, Sym: s.m.NewSymbol(obj.PrimitiveSymbol("caml_obj_block")), Site: s.site(in.Site)}
	s.addCall(call, block, tagged(int64(shape.tag)), tagged(shape.size))
	return block
}
