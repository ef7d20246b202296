package amd64

import (
	"caravan/compiler/backend/mir"
	"caravan/runtime/abi"
)

func (e *emitter) call(in *mir.Instr, handler label) {
	if in.Variant == callPerform {
		e.callUnpredicted(in.Sym)
	} else {
		e.transferTo(in, opcodeCall, indirectCall)
	}
	e.noteSite(in.Site)
	frame := e.liveFrame(in.Safepoint)
	if in.Variant == callRuntime {
		if handler == noHandler {
			e.describe(frame)
			return
		}
		e.bytes(abi.ClearCarryOpcode)
	}
	e.branchIfRaised(frame, handler)
}

// callUnpredicted calls without a call instruction, which would lead the processor to expect the next return here.
func (e *emitter) callUnpredicted(target mir.Symbol) {
	e.bytes(opcodePushImm)
	e.imm32(constant{n: jumpSize, sym: e.self})
	e.selfUses = append(e.selfUses, e.here())
	e.noteFrame(e.depth + 8)
	e.transfer(opcodeJump, target)
	e.noteFrame(e.depth - 8)
}

// transferTo encodes the call or jump of in.
func (e *emitter) transferTo(in *mir.Instr, directly byte, indirectly mir.Reg) {
	if in.Sym != 0 {
		e.transfer(directly, in.Sym)
		return
	}
	locs := e.f.LocsOf(in)
	closure := locs[len(locs)-1].Reg()
	if closure == mir.NoReg {
		closure = r10
		e.load(closure, e.memoryOf(locs[len(locs)-1]))
	}
	e.moveImmediate(mir.Reg(abi.CountRegister), in.Imm)
	e.modRM(opcodeIndirect, indirectly, at(closure, 0))
}

// raise leaves it to the runtime to record a backtrace, and to do all of a raise that is only a failed check.
func (e *emitter) raise(in *mir.Instr) {
	if in.Variant == raiseExpected {
		recording, depth := e.newLabel(), e.depth
		e.compareFlag(abi.BacktraceOffset)
		e.jump(notEqual, recording)
		e.returnRaising()
		e.bind(recording)
		e.noteFrame(depth)
	}
	e.transfer(opcodeCall, in.Sym)
	e.noteSite(in.Site)
	e.branchIfRaised(e.deadFrame(), noHandler)
}

func (e *emitter) returnRaising() {
	e.setFrame(0)
	e.bytes(opcodeSetCarry, opcodeReturn)
}

// returnNormally clears the carry flag, as dropping a frame does.
func (e *emitter) returnNormally() {
	if e.depth == 0 {
		e.bytes(abi.ClearCarryOpcode)
	}
	e.setFrame(0)
	e.bytes(opcodeReturn)
}
