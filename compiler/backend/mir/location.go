package mir

import "math/bits"

// Reg is a machine register, numbered across both banks from 0 to MaxRegs-1.
type Reg int8

// NoReg is the absent register.
const NoReg Reg = -1

// MaxRegs is the most registers that a target may have.
const MaxRegs = 32

// RegSet is a set of registers.
type RegSet uint32

// SetOf returns the set of the given registers.
func SetOf(regs ...Reg) (set RegSet) {
	for _, r := range regs {
		set |= r.Set()
	}
	return set
}

// Set returns the set of r alone, which is empty for NoReg.
func (r Reg) Set() RegSet { return RegSet(1) << uint8(r) }

// Has reports whether r is in s.
func (s RegSet) Has(r Reg) bool { return s&r.Set() != 0 }

// First returns the lowest register of a set that is not empty.
func (s RegSet) First() Reg { return Reg(bits.TrailingZeros32(uint32(s))) }

// Rest returns s without its lowest register.
func (s RegSet) Rest() RegSet { return s & (s - 1) }

// Len returns the number of registers in s.
func (s RegSet) Len() int { return bits.OnesCount32(uint32(s)) }

// Bank is one of the two sorts of register.
type Bank uint8

// The banks.
const (
	IntegerBank Bank = iota
	FloatBank
	Banks
)

// Registers describes a target's registers to the allocator.
type Registers struct {
	// Order lists the allocatable registers, with the best for a variable that has no preference first.
	Order [Banks][]Reg
	// Scratch is not allocatable and can hold a variable of any class.
	Scratch Reg
}

// Loc is a place that holds a value.
type Loc int32

// LocKind tells the sorts of location apart.
type LocKind uint8

// The sorts of location.
const (
	InReg   LocKind = iota + 1
	InSlot          // a word of the frame
	InExtra         // one of the words that carry the arguments beyond the registers
	InConst         // a constant Var, which can only be read
	// PushFrame and PopFrame are not places: a Move to one of them makes or drops the frame.
	PushFrame
	PopFrame
)

// Anywhere leaves an operand's register to the allocator.
const Anywhere Loc = 0

const locKindBits = 3

// At returns the index'th location of a kind.
func At(kind LocKind, index int) Loc { return Loc(index<<locKindBits | int(kind)) }

// Loc returns r as a location.
func (r Reg) Loc() Loc { return At(InReg, int(r)) }

// Kind returns the sort of l.
func (l Loc) Kind() LocKind { return LocKind(l & (1<<locKindBits - 1)) }

// Index returns the number of l among its sort.
func (l Loc) Index() int { return int(l >> locKindBits) }

// Reg returns the register that l is, or NoReg.
func (l Loc) Reg() Reg {
	if l.Kind() != InReg {
		return NoReg
	}
	return Reg(l.Index())
}

// Move copies one word.
type Move struct{ To, From Loc }
