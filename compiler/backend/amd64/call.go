package amd64

import (
	"caravan/compiler/backend/mir"
	"caravan/compiler/ir"
	"caravan/compiler/obj"
	"caravan/runtime/abi"
)

// place gives arguments or results their locations under the calling convention.
func (s *selector) place(vars []mir.Var, locs []mir.Loc) {
	var integers, floats, extras int
	for i, v := range vars {
		switch float := s.m.Vars[v].Class == mir.Float; {
		case float && floats < abi.FloatArguments:
			locs[i] = (xmm0 + mir.Reg(floats)).Loc()
			floats++
		case !float && integers < len(abi.IntegerArguments):
			locs[i] = mir.Reg(abi.IntegerArguments[integers]).Loc()
			integers++
		default:
			locs[i] = mir.At(mir.InExtra, extras)
			extras++
		}
	}
}

// addFixed appends an instruction whose results and arguments follow the calling convention.
func (s *selector) addFixed(in mir.Instr, operands []mir.Var) {
	in.Flags |= mir.Fixed
	locs := s.m.LocsOf(s.m.Add(in, operands...))
	s.place(operands[:in.Defs], locs[:in.Defs])
	s.place(operands[in.Defs:], locs[in.Defs:])
}

func (s *selector) receive(vars []ir.Var) {
	s.addFixed(mir.Instr{Op: mir.Receive, Defs: uint8(len(vars))}, s.values(vars))
}

func (s *selector) leave(in mir.Instr, args []ir.Var) {
	in.Clobbers = allRegs
	s.addFixed(in, s.values(args))
	s.m.End()
}

func (s *selector) addCall(in mir.Instr, operands ...mir.Var) {
	if in.Op == opCall {
		in.Flags |= mir.Observed
	}
	if in.Clobbers == 0 {
		in.Clobbers = allRegs
		s.calls++
		if in.Op == opCall {
			in.Flags |= mir.Calls
		}
	}
	s.addFixed(in, operands)
	s.epoch, s.young = s.epoch+1, s.young[:0]
}

func lightClobbers() (set mir.RegSet) {
	for _, r := range abi.LightClobbers {
		set |= mir.Reg(r).Set()
	}
	return set
}

// tailCall returns the call that ends the current block and is to be a jump, or nil. A primitive is called in the
// ordinary way, so that a backtrace shows its caller and the carry flag is cleared.
func (s *selector) tailCall() *ir.Instr {
	if call := s.block.TailCall(); call != nil && (call.Op != ir.OpExternal || callVariant(call.Sym) == callOCaml) {
		return call
	}
	return nil
}

// callVariant tells how a primitive comes back. Those that switch stacks go on in OCaml code.
func callVariant(primitive ir.Symbol) uint8 {
	switch primitive {
	case "caml_perform":
		return callPerform
	case "caml_reperform", "caml_resume", "caml_runstack":
		return callOCaml
	}
	return callRuntime
}

const localStatePrimitive = "caml_dls_get"

func (s *selector) call(in *ir.Instr, op mir.Op) {
	call := mir.Instr{Op: op}
	recursive := true
	switch in.Op {
	case ir.OpCall:
		call.Sym = s.m.NewSymbol(in.Sym)
		recursive = op == opCall || s.unit.MayCycle(s.f.Name, in.Sym)
	case ir.OpApply:
		call.Imm = int64(len(in.Args) - 1)
	case ir.OpExternal:
		if in.Sym == localStatePrimitive {
			s.load(mir.Var(in.Dst), ir.Int64, address{origin: modeDomain, disp: int64(abi.LocalStateOffset)})
			return
		}
		call.Sym, recursive = s.m.NewSymbol(obj.PrimitiveSymbol(in.Sym)), false
		call.Variant = callVariant(in.Sym)
		// A landing pad expects everything in the frame.
		if caught := s.block.Exit == ir.Catch && in == s.block.Last(); !caught && abi.IsLight(string(in.Sym)) {
			call.Clobbers = lightClobbers()
		}
	}
	if recursive && !s.f.NoPoll {
		call.Flags |= mir.Recursive
	}
	operands := s.operands[:0]
	if op == opCall {
		call.Defs, call.Site = in.Results, s.site(in.Site)
		for i := range mir.Var(in.Results) {
			operands = append(operands, mir.Var(in.Dst)+i)
		}
	}
	for _, v := range in.Args {
		operands = append(operands, s.value(v))
	}
	s.operands = operands
	s.addCall(call, operands...)
}

// caughtPoll selects a poll under a handler as a branch to an ordinary call, so that only that rare path saves what
// the handler needs.
func (s *selector) caughtPoll(in *ir.Instr) {
	slow := s.m.NewBlock()
	s.m.Blocks[slow].Cold = true
	s.blocks[s.block.ID].calls = s.calls + 1
	s.branch(test{variant: testInterrupt, cond: below}, slow, blockOf(s.block.Succs[0]))
	s.m.Start(slow)
	s.addCall(mir.Instr{Op: opCall, Variant: callRuntime, Sym: s.m.NewSymbol(InterruptSymbol), Site: s.site(in.Site)})
	s.catch()
}

func (s *selector) trace(in *ir.Instr) {
	trace := mir.Instr{Op: opTrace, Flags: mir.Fixed, Clobbers: mir.SetOf(r10, r11), Site: s.site(in.Site)}
	if in.Flags&ir.FlagReraise != 0 {
		trace.Variant = 1
	}
	s.add(trace, s.regOrConst(in.Args[0]))
}

// tracedRaise ends the block with the raise that the trace in is about.
func (s *selector) tracedRaise(in *ir.Instr) {
	routine := RaiseHereSymbol
	if in.Flags&ir.FlagReraise != 0 {
		routine = ReraiseHereSymbol
	}
	raise := mir.Instr{Op: opRaise, Flags: mir.Raises, Sym: s.m.NewSymbol(routine), Site: s.site(in.Site)}
	if !s.block.Cold {
		raise.Variant = raiseExpected
	}
	s.leave(raise, in.Args)
}
