package maths

import (
	"math"

	"golang.org/x/sys/cpu"

	"caravan/runtime/abi"
)

// directLength counts the zero entry at the end.
const directLength = 10

// Direct lists the functions whose ordinary arguments are answered in assembly, on a processor that fuses
// multiplication and addition. They follow the Go functions of the same names, which take the other cases.
var Direct [directLength]abi.DirectPrimitive

var (
	hasFMA = cpu.X86.HasFMA && cpu.X86.HasAVX

	goExp   = unboxedExp
	goLog   = unboxedLog
	goLog2  = unboxedLog2
	goPower = unboxedPower
	goSin   = unboxedSin
	goCos   = unboxedCos
	goAsin  = unboxedAsin
	goAcos  = unboxedAcos
	goTan   = unboxedTan
)

// numbers are in memory, where assembly can read them. Each array is a polynomial, lowest term first.
type numbers struct {
	one, half, minusHalf, arcsineSteps, arcsineStep, roundingShift float64
	expStepsPerUnit, stepsPerRadian                                float64
	expStep, ln2, log2E, rightAngle                                wide
	angleStep, sin                                                 [3]float64
	exp, cos                                                       [4]float64
	log                                                            [7]float64
}

var constants = numbers{
	one:             1,
	half:            0.5,
	arcsineSteps:    arcsineSteps,
	arcsineStep:     1. / arcsineSteps,
	rightAngle:      rightAngle,
	minusHalf:       -0.5,
	roundingShift:   roundingShift,
	expStepsPerUnit: expSteps / math.Ln2,
	stepsPerRadian:  1 / stepHigh,
	expStep:         wide{0x1.62e42fefap-8, math.Ln2/expSteps - 0x1.62e42fefap-8},
	ln2:             wide{ln2High, ln2Low},
	log2E:           wide{0x1.71547652b82fep0, math.Log2E - 0x1.71547652b82fep0},
	angleStep:       [...]float64{stepHigh, stepMiddle, stepLow},
	sin:             [...]float64{-1. / 6, 1. / 120, -1. / 5040},
	exp:             [...]float64{0x1.ffffffffffdbdp-2, 0x1.555555555543cp-3, 0x1.55555cf172b91p-5, 0x1.1111167a4d017p-7},
	cos:             [...]float64{-1. / 2, 1. / 24, -1. / 720, 1. / 40320},
	log:             [...]float64{1. / 3, -1. / 4, 1. / 5, -1. / 6, 1. / 7, -1. / 8, 1. / 9},
}
