package amd64

import (
	"caravan/compiler/backend/mir"
	"caravan/compiler/ir"
	"caravan/runtime/abi"
)

// isStatic reports whether in stores to static data, which is never young.
func isStatic(in *mir.Instr) bool { return in.Sym != 0 && in.Mode&modeSymbol == 0 }

// barrier encodes a store through the write barrier. A plain store will do if the block is young, if the value is not
// young and nothing is being marked, or if the field holds a young block and so is remembered already.
// The last two tests are in line only where they are likely to run often.
func (e *emitter) barrier(in *mir.Instr) {
	path := slowPath{kind: slowBarrier, in: in, plain: e.newLabel()}
	block := &e.f.Blocks[e.block]
	var toSlowPath condition
	switch {
	case in.Variant == barrierImmediate:
		e.compareFlag(abi.MarkingOffset)
		toSlowPath = notEqual
	case isStatic(in) && block.Cold:
		e.callBarrier(in)
		return
	case isStatic(in) || block.Depth > 0 && !block.Cold:
		e.skipIfYoung(in, path.plain)
		toSlowPath, path.filtered = e.filterBarrier(in, path.plain), true
	default:
		e.compareWithYoung(in)
		toSlowPath, path.filtered = below, block.Cold
	}
	back := e.branchToSlowPath(toSlowPath, path)
	e.bind(path.plain)
	e.storeOperand(in, ir.Int64)
	e.bind(back)
}

func (e *emitter) finishBarrier(path *slowPath) {
	if path.in.Variant == barrierImmediate {
		e.skipIfYoung(path.in, path.plain)
	} else if !path.filtered {
		e.jump(e.filterBarrier(path.in, path.plain).negated(), path.plain)
	}
	e.callBarrier(path.in)
}

func (e *emitter) compareWithYoung(in *mir.Instr) {
	e.alu(aluCmp, e.source(in).base, at(domainReg, abi.YoungStartOffset))
}

func (e *emitter) skipIfYoung(in *mir.Instr, plain label) {
	if !isStatic(in) {
		e.compareWithYoung(in)
		e.jump(aboveEq, plain)
	}
}

// filterBarrier tests the values that a store into an old block writes and overwrites. It may jump to plain, and
// returns the condition under which the runtime is needed.
func (e *emitter) filterBarrier(in *mir.Instr, plain label) condition {
	locs := e.f.LocsOf(in)
	e.alu(aluCmp, locs[0].Reg(), at(domainReg, abi.PlainBelowOffset))
	free := generalRegs &^ e.f.Safepoints[in.Safepoint].Live
	for _, loc := range locs {
		free &^= loc.Reg().Set()
	}
	if free == 0 {
		return greaterEq
	}
	e.jump(less, plain)
	old := free.First()
	e.load(old, e.target(in))
	e.shift(shiftRotateRight, old, 1)
	e.alu(aluCmp, old, at(domainReg, abi.YoungHalvedOffset))
	return less
}

// callBarrier has the runtime do the store of in.
func (e *emitter) callBarrier(in *mir.Instr) {
	live := e.f.Safepoints[in.Safepoint].Live
	kept := [...]mir.Reg{r10, r11}
	for _, r := range kept {
		if live.Has(r) {
			e.inOpcode(opcodePush, r)
			e.noteFrame(e.depth + 8)
		}
	}
	if !isImmediate(in) && e.f.LocsOf(in)[0].Reg() == r10 {
		e.modRM(wide|opcodeLea, r11, e.target(in))
		e.modRM(wide|opcodeExchange, r10, direct(r11))
	} else {
		e.modRM(wide|opcodeLea, r10, e.target(in))
		e.loadFirstOperand(r11, in)
	}
	e.transfer(opcodeCall, e.routine(WriteBarrierSymbol))
	for i := range kept {
		if r := kept[len(kept)-1-i]; live.Has(r) {
			e.inOpcode(opcodePop, r)
			e.noteFrame(e.depth - 8)
		}
	}
}
