package amd64

import (
	"caravan/compiler/backend/mir"
	"caravan/compiler/ir"
	"caravan/compiler/obj"
	"caravan/runtime/abi"
)

// emitter encodes a function that has been through the allocator. A block's label has the block's number.
type emitter struct {
	assembler
	trailer
	frameTable

	f       *mir.Func
	layout  mir.Layout
	symbols []ir.Symbol
	// routines remembers the symbols that the emitter itself has added.
	routines  []mir.Symbol
	entry     int32 // the offset of the direct entry
	frameSize int32
	block     mir.BlockID // the block whose turn it is
	next      mir.BlockID // the block that follows it
	slowPaths []slowPath
	path      []mir.BlockID
}

func (e *emitter) emitFunc(source *ir.Func, f *mir.Func, tables []int32) Code {
	e.assembler.reset(len(f.Blocks))
	e.trailer.reset(tables)
	e.frameTable.reset()
	e.f, e.frameSize, e.slowPaths = f, int32(8*f.FrameSlots), e.slowPaths[:0]
	e.symbols, e.routines = append(append(e.symbols[:0], f.Symbols...), source.Name), e.routines[:0]
	e.self = mir.Symbol(len(e.symbols))
	if source.Site != nil {
		f.Sites = append(f.Sites, source.Site)
		e.noteSite(int32(len(f.Sites)))
	}
	if len(source.Group) > 0 {
		e.genericEntry(source.Arity())
	}
	e.entry = int32(len(e.code))
	if e.frameSize > abi.SmallFrameBytes {
		e.checkLargeFrame()
	}

	e.layout.Arrange(f)
	for i, b := range e.layout.Order {
		e.block, e.next = b, mir.NoBlock
		if i+1 < len(e.layout.Order) {
			e.next = e.layout.Order[i+1]
		}
		if loop := f.Blocks[b].Loop; loop != mir.NoBlock && !f.Blocks[loop].HasInnerLoop && !f.Blocks[b].Cold {
			e.mayAlign()
		}
		e.bind(label(b))
		e.emitBlock(b)
	}
	e.emitStubs()
	for i := range e.slowPaths {
		e.emitSlowPath(&e.slowPaths[i])
	}
	code := e.finish()
	code.Sites = append([]*ir.Site(nil), f.Sites...)
	return code
}

func (e *emitter) routine(name ir.Symbol) mir.Symbol {
	for _, sym := range e.routines {
		if e.symbols[sym-1] == name {
			return sym
		}
	}
	e.symbols = append(e.symbols, name)
	e.routines = append(e.routines, mir.Symbol(len(e.symbols)))
	return mir.Symbol(len(e.symbols))
}

func (e *emitter) genericEntry(arity int) {
	e.modRM(opcodeALUImm8, aluCmp, direct(r11))
	e.bytes(byte(arity), 0x0f, 0x80|byte(notEqual))
	e.relocate(obj.Relative32, e.routine(AdaptSymbol))
	e.int32(0)
}

func (e *emitter) emitBlock(b mir.BlockID) {
	f := e.f
	block := &f.Blocks[b]
	e.noteFrame(e.sizeIf(block.Framed))
	if block.Checks {
		e.poll(block.Safepoint, 0)
	}
	code := f.Code(b)
	for i := range code {
		in := &code[i]
		e.moves(f.Moves[in.Moves.Start:in.Moves.End])
		switch in.Op {
		case mir.Nop, mir.Receive:
		case opPoll:
			// At the end of a loop, one branch can both poll and repeat.
			if jump := &code[i+1]; jump.Op == mir.Jump && jump.Moves.Len() == 0 && e.needsJump(e.successor(b, 0)) && e.dispatchPath(e.successor(b, 0)) == nil {
				e.pollAndJump(in, e.successor(b, 0))
				return
			}
			e.poll(in.Safepoint, in.Site)
		case mir.Jump, mir.Catch:
			e.goTo(e.successor(b, 0))
		case mir.Trap:
			e.bytes(0x0f, 0x0b)
		case opBranch:
			e.test(in, f.LocsOf(in))
			e.branch(condition(in.Cond), e.successor(b, 0), e.successor(b, 1))
		case opJumpTable:
			entry := e.source(in)
			entry.sym = e.self
			e.modRM(opcodeIndirect, indirectJump, entry)
			e.noteTable(b, int32(in.Imm))
		case opCall:
			handler := noHandler
			if i == len(code)-2 && code[i+1].Op == mir.Catch {
				handler = label(e.successor(b, 1))
			}
			e.call(in, handler)
		case opTailCall:
			e.setFrame(0)
			e.transferTo(in, opcodeJump, indirectJump)
		case opRaise:
			e.raise(in)
		case opReturn:
			e.returnNormally()
		default:
			e.emitInstr(in)
		}
	}
}

func (e *emitter) successor(b mir.BlockID, index int) mir.BlockID {
	return e.layout.Target(e.f.Succs(b)[index])
}

func (e *emitter) sizeIf(framed bool) int32 {
	if framed {
		return e.frameSize
	}
	return 0
}

func (e *emitter) setFrame(size int32) {
	if size > e.depth {
		e.aluImmediate(aluSub, direct(rsp), constant{n: int64(size - e.depth)})
	} else if size < e.depth {
		e.aluImmediate(aluAdd, direct(rsp), constant{n: int64(e.depth - size)})
	}
	e.noteFrame(size)
}

func (e *emitter) branch(cond condition, yes, no mir.BlockID) {
	if yes == e.next || no != e.next && e.prefersJumpTo(no, yes) {
		cond, yes, no = cond.negated(), no, yes
	}
	if yes != no {
		e.jumpTo(cond, yes)
	}
	if no != e.next {
		e.jumpTo(always, no)
	}
}

// prefersJumpTo reports whether the conditional jump should go to b, when neither it nor other comes next: it is for
// the side that repeats a loop, or else for the cold one.
func (e *emitter) prefersJumpTo(b, other mir.BlockID) bool {
	blocks := e.f.Blocks
	if repeats := e.isBehind(b); repeats != e.isBehind(other) {
		return repeats
	}
	return blocks[b].Depth > blocks[other].Depth || blocks[b].Cold && !blocks[other].Cold
}

// isBehind reports whether a jump to b goes back within likely code.
func (e *emitter) isBehind(b mir.BlockID) bool {
	return !e.f.Blocks[e.block].Cold && e.labels[b] != (mark{})
}

func (e *emitter) jumpTo(cond condition, target mir.BlockID) {
	if e.isBehind(target) {
		e.align(label(target))
	}
	e.jump(cond, label(target))
}

// goTo continues at target. Copying a loop's test to its end rotates the loop, and copying a return saves a jump.
func (e *emitter) goTo(target mir.BlockID) {
	if path := e.dispatchPath(target); path != nil {
		e.copyPath(path)
	} else if e.needsJump(target) {
		e.jumpTo(always, target)
	} else if target != e.next {
		e.emitBlock(target)
	}
}

func (e *emitter) needsJump(target mir.BlockID) bool {
	return target != e.next && !e.isWorthCopying(target)
}

func (e *emitter) isWorthCopying(b mir.BlockID) bool {
	f := e.f
	if f.Blocks[e.block].Cold || f.Blocks[b].Cold || b == e.block || e.layout.IsRotated(b) {
		return false
	}
	op := f.Last(b).Op
	return (op == opReturn || op == opBranch && f.Blocks[b].Loop == b && b < e.block) && f.IsCopyable(b)
}
