package maths

import (
	"math"

	"golang.org/x/sys/cpu"

	"caravan/runtime/abi"
)

// directLength counts the zero entry at the end.
const directLength = 15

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
	goAtan  = unboxedAtan
	goAtan2 = unboxedAtan2
	goLog10 = unboxedLog10
	goExp2  = unboxedExp2
	goFma   = unboxedFma
	goTan   = unboxedTan
)

// numbers are in memory, where assembly can read them. Each array is a polynomial, lowest term first.
type numbers struct {
	one, two, half, minusHalf, roundingShift           float64
	expStepsPerUnit, stepsPerRadian                    float64
	arcsineSteps, arcsineStep, slopeSteps, slopeStep   float64
	log10E, log10Nudge                                 float64
	expStep, ln2, fullLn2, log2E, log10Of2, rightAngle wide
	angleStep, sin                                     [3]float64
	exp, cos, atan                                     [4]float64
	log                                                [7]float64
}

var constants = numbers{
	one:             1,
	two:             2,
	half:            0.5,
	arcsineSteps:    arcsineSteps,
	arcsineStep:     1. / arcsineSteps,
	slopeSteps:      float64(slopeSteps),
	slopeStep:       1 / float64(slopeSteps),
	log10E:          math.Log10E,
	log10Nudge:      1 + 1./8,
	log10Of2:        wide{0x1.34413509f6p-2, math.Ln2/math.Ln10 - 0x1.34413509f6p-2},
	fullLn2:         wide{0x1.62e42fefa39efp-1, math.Ln2 - 0x1.62e42fefa39efp-1},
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
	atan:            [...]float64{-1. / 3, 1. / 5, -1. / 7, 1. / 9},
	log:             [...]float64{1. / 3, -1. / 4, 1. / 5, -1. / 6, 1. / 7, -1. / 8, 1. / 9},
}
