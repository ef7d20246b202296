package amd64

import (
	"caravan/compiler/backend/mir"
	"caravan/runtime/abi"
)

type slowKind uint8

const (
	slowCollect slowKind = iota
	slowInterrupt
	slowGrow
	slowBarrier
	slowTrace
	slowDivide
)

// slowPath is rarely run code, which goes after the function's blocks.
type slowPath struct {
	kind            slowKind
	start, back     label
	plain           label // a barrier's store in line
	filtered        bool  // a barrier's common cases have been ruled out
	depth           int32
	safepoint, site int32
	in              *mir.Instr
	operand         memory
	mayOverflow     bool
}

// branchToSlowPath leaves for path under cond. Unless path says otherwise, the caller binds the label to come back to.
func (e *emitter) branchToSlowPath(cond condition, path slowPath) (back label) {
	path.start, path.depth = e.newLabel(), e.depth
	if path.back == 0 {
		path.back = e.newLabel()
	}
	e.jump(cond, path.start)
	e.slowPaths = append(e.slowPaths, path)
	return path.back
}

func (e *emitter) compareWithStackLimit(r mir.Reg) {
	e.alu(aluCmp, r, at(domainReg, abi.StackLimitOffset))
}

func (e *emitter) compareFlag(offset int32) {
	e.modRM(opcodeALUByte, aluCmp, at(domainReg, offset))
	e.bytes(0)
}

func (e *emitter) poll(safepoint, site int32) {
	e.compareWithStackLimit(rsp)
	e.bind(e.branchToSlowPath(below, slowPath{kind: slowInterrupt, safepoint: safepoint, site: site}))
}

func (e *emitter) pollAndJump(in *mir.Instr, target mir.BlockID) {
	e.compareWithStackLimit(rsp)
	e.jumpTo(aboveEq, target)
	e.emitSlowPath(&slowPath{
		kind: slowInterrupt, start: e.newLabel(), back: label(target), depth: e.depth, safepoint: in.Safepoint, site: in.Site,
	})
}

// checkLargeFrame makes room for a frame that the stack's margin does not cover.
func (e *emitter) checkLargeFrame() {
	e.lea(r11, at(rsp, -e.frameSize))
	e.compareWithStackLimit(r11)
	e.bind(e.branchToSlowPath(below, slowPath{kind: slowGrow}))
}

func (e *emitter) reserve(in *mir.Instr) {
	retry := e.bind(e.newLabel())
	e.aluImmediate(aluSub, direct(heapReg), constant{n: in.Imm})
	e.alu(aluCmp, heapReg, at(domainReg, abi.AllocLimitOffset))
	e.branchToSlowPath(below, slowPath{kind: slowCollect, back: retry, in: in})
}

func (e *emitter) trace(in *mir.Instr) {
	e.loadFirstOperand(r10, in)
	e.moveImmediate(r11, int64(in.Variant))
	e.transfer(opcodeCall, e.routine(TraceSymbol))
	e.noteSite(in.Site)
}

func (e *emitter) loadFirstOperand(r mir.Reg, in *mir.Instr) {
	if isImmediate(in) {
		e.setConstant(direct(r), immediateOf(in))
	} else {
		e.load(r, e.memoryOf(e.f.LocsOf(in)[0]))
	}
}

func (e *emitter) emitSlowPath(path *slowPath) {
	e.bind(path.start)
	e.noteFrame(path.depth)
	switch path.kind {
	case slowCollect:
		e.aluImmediate(aluAdd, direct(heapReg), constant{n: path.in.Imm})
		e.transfer(opcodeCall, e.routine(CollectSymbol))
		e.describe(e.liveFrame(path.in.Safepoint))
	case slowInterrupt:
		e.transfer(opcodeCall, e.routine(InterruptSymbol))
		e.noteSite(path.site)
		e.describe(e.liveFrame(path.safepoint))
	case slowGrow:
		e.moveImmediate(r11, int64(e.frameSize))
		e.transfer(opcodeCall, e.routine(GrowSymbol))
		e.describe(e.deadFrame())
	case slowBarrier:
		e.finishBarrier(path)
	case slowTrace:
		e.trace(path.in)
	case slowDivide:
		e.divideLong(path)
	}
	e.jump(always, path.back)
}

func (e *emitter) divideLong(path *slowPath) {
	if path.mayOverflow {
		ordinary := e.newLabel()
		e.aluImmediate(aluCmp, path.operand, constant{n: -1})
		e.jump(notEqual, ordinary)
		e.modRM(wide|opcodeUnary, unaryNegate, direct(rax))
		e.moveImmediate(rdx, 0)
		e.jump(always, path.back)
		e.bind(ordinary)
	}
	e.bytes(0x48, 0x99) // cqo
	e.modRM(wide|opcodeUnary, unaryDivSigned, path.operand)
}
