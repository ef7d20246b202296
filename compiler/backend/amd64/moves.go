package amd64

import (
	"caravan/compiler/backend/mir"
	"caravan/runtime/abi"
)

// wordOf returns which word of the frame a slot is. The first slot is at the top, where a push puts it.
func (e *emitter) wordOf(slot int) int { return e.f.FrameSlots - 1 - slot }

// memoryOf returns a location other than a constant as an operand.
func (e *emitter) memoryOf(l mir.Loc) memory {
	switch l.Kind() {
	case mir.InSlot:
		return at(rsp, int32(8*e.wordOf(l.Index())))
	case mir.InExtra:
		return at(domainReg, abi.ExtraArgsOffset+int32(8*l.Index()))
	}
	return direct(l.Reg())
}

func (e *emitter) moves(moves []mir.Move) {
	for len(moves) > 0 {
		done := 1
		if moves[0].To.Kind() == mir.PushFrame {
			done += e.pushFrame(moves[1:])
		} else {
			e.move(moves[0])
		}
		moves = moves[done:]
	}
}

// pushFrame makes the frame, with pushes if the moves that follow start by filling its first slots. It returns how
// many of those moves it has done.
func (e *emitter) pushFrame(moves []mir.Move) (done int) {
	for ; done < len(moves); done++ {
		from := moves[done].From.Reg()
		if moves[done].To != mir.At(mir.InSlot, done) || from == mir.NoReg || isFloat(from) {
			break
		}
		e.inOpcode(opcodePush, from)
		e.noteFrame(e.depth + 8)
	}
	e.setFrame(e.frameSize)
	return done
}

func (e *emitter) move(move mir.Move) {
	to := e.memoryOf(move.To)
	switch {
	case move.To.Kind() == mir.PopFrame:
		e.setFrame(0)
	case move.From.Kind() == mir.InConst:
		c := e.f.Vars[move.From.Index()]
		e.setConstant(to, constant{c.Bits, c.Sym})
	case to.direct:
		e.load(to.base, e.memoryOf(move.From))
	case move.From.Kind() == mir.InReg:
		e.store(to, move.From.Reg())
	default:
		e.load(floatScratch, e.memoryOf(move.From))
		e.store(to, floatScratch)
	}
}

func (e *emitter) setConstant(to memory, c constant) {
	switch r := to.base; {
	case !to.direct:
		e.storeConstant(to, c)
	case isFloat(r) && c.n == 0:
		e.modRM(escape|sseXor, r, to)
	case isFloat(r):
		e.fromPool(opcodeLoadFloat, r, c.n)
	case c.sym != 0:
		e.inOpcode(opcodeMoveImm, r)
		e.imm32(c)
	default:
		e.moveImmediate(r, c.n)
	}
}
