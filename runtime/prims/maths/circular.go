package maths

import (
	"math"
	"math/bits"
)

const (
	// A turn is divided into steps, each of which is the sum of three floats.
	turnSteps   = len(sines)
	quarterTurn = turnSteps / 4
	stepHigh    = 0x1.921fb54442d18p-5
	stepMiddle  = 0x1.1a62633145c07p-59
	stepLow     = -0x1.f1976b7ed8fbcp-115

	// negligible is an angle that rounds the same as its sine and its tangent.
	negligible = 0x1p-27
	// fewTurns is an angle below which three floats give a step exactly enough.
	fewTurns   = 1 << 24
	slopeSteps = len(arctangents) - 1
)

var (
	halfTurn   = wide{64 * stepHigh, 64 * stepMiddle}
	rightAngle = wide{32 * stepHigh, 32 * stepMiddle}
)

// reduce writes an angle as whole steps and a rest within half a step.
func reduce(x float64) (steps int, rest wide) {
	if math.Abs(x) < fewTurns {
		rounded, steps := nearest(x * (1 / stepHigh))
		middle := product(-rounded, stepMiddle)
		rest = orderedSum(math.FMA(-rounded, stepHigh, x), middle.high)
		return steps, wide{rest.high, rest.low + middle.low - rounded*stepLow}
	}
	return reduceLarge(x)
}

// reduceLarge multiplies by just those bits of 1/2π that give the fraction of a turn: Payne and Hanek's method.
func reduceLarge(x float64) (steps int, rest wide) {
	if !isPositive(math.Abs(x)) {
		return 0, wide{invalid(x), invalid(x)}
	}
	fraction, exponent := math.Frexp(math.Abs(x))
	mantissa := uint64(fraction * (1 << 53))
	first := uint(exponent - 53 + 64) // the table starts with a word of zeros
	var turn [3]uint64
	var carry uint64
	for i := len(turn) - 1; i >= 0; i-- {
		words := turnsPerRadian[first/64+uint(i):]
		high, low := bits.Mul64(mantissa, words[0]<<(first%64)|words[1]>>(64-first%64))
		turn[i], carry = bits.Add64(low, carry, 0)
		carry += high
	}
	const stepBits = 64 - 7
	steps = int((turn[0] + 1<<(stepBits-1)) >> stepBits)
	top := int64(turn[0] - uint64(steps)<<stepBits)
	rest = wide{high: float64(top>>32) * 0x1p32}
	for _, part := range [...]float64{
		float64(uint32(top)), float64(turn[1]>>32) * 0x1p-32, float64(uint32(turn[1])) * 0x1p-64, float64(turn[2]) * 0x1p-128,
	} {
		rest = rest.plus(wide{high: part})
	}
	rest = rest.times(wide{stepHigh / (1 << stepBits), stepMiddle / (1 << stepBits)})
	if x < 0 {
		return -steps, rest.negated()
	}
	return steps, rest
}

// wideSine leaves a low part that may be as much as 2^-10 of the whole.
func wideSine(steps int, rest wide) wide {
	sine, cosine := &sines[steps&(turnSteps-1)], &sines[(steps+quarterTurn)&(turnSteps-1)]
	linear, r2 := cosine.times(rest), rest.high*rest.high
	c, s := &constants.cos, &constants.sin
	even := c[0] + r2*c[1] + r2*r2*(c[2]+r2*c[3])
	odd := s[0] + r2*s[1] + r2*r2*s[2]
	sum := orderedSum(sine.high, linear.high)
	return wide{sum.high, sum.low + (linear.low + sine.low) + r2*(sine.high*even+linear.high*odd)}
}

func sin(x float64) float64 {
	if math.Abs(x) < negligible {
		return x
	}
	return wideSine(reduce(x)).float()
}

func cos(x float64) float64 {
	steps, rest := reduce(x)
	return wideSine(steps+quarterTurn, rest).float()
}

func tan(x float64) float64 {
	if math.Abs(x) < negligible {
		return x
	}
	steps, rest := reduce(x)
	sine, cosine := wideSine(steps, rest), wideSine(steps+quarterTurn, rest)
	return sine.over(orderedSum(cosine.high, cosine.low)).float()
}

// angle returns the direction of a point whose coordinates are finite, not negative, and not both 0.
func angle(y, x float64) wide {
	steep := y > x
	if steep {
		y, x = x, y
	}
	rounded, steps := nearest(y / x * float64(slopeSteps))
	near := rounded / float64(slopeSteps)
	// The point, after turning back by the angle whose tangent is near.
	rise, run := math.FMA(-near, x, y), math.FMA(near, y, x)
	rest := wide{high: rise}.over(wide{run, math.FMA(near, y, x-run)})
	r2 := rest.high * rest.high
	c := &constants.atan
	rest.low += rest.high * r2 * (c[0] + r2*c[1] + r2*r2*(c[2]+r2*c[3]))
	sum := orderedSum(arctangents[steps].high, rest.high)
	sum.low += arctangents[steps].low + rest.low
	if steep {
		return rightAngle.less(sum)
	}
	return sum
}

func atan2(y, x float64) float64 {
	rise, run := math.Abs(y), math.Abs(x)
	switch {
	case math.IsNaN(x) || math.IsNaN(y):
		return x + y
	case !isPositive(rise) || !isPositive(run):
		return math.Atan2(y, x)
	case x > 0 && rise < run*0x1p-60:
		return y / x
	case rise > 0x1p900 || run > 0x1p900:
		rise, run = rise*0x1p-100, run*0x1p-100
	case rise < 0x1p-800 && run < 0x1p-800:
		rise, run = rise*0x1p800, run*0x1p800
	}
	result := angle(rise, run)
	if x < 0 {
		result = halfTurn.less(result)
	}
	return math.Copysign(result.float(), y)
}

func atan(x float64) float64 { return atan2(x, 1) }

// arcsineEntry is the Taylor series of asin x - x about a point, with the arcsine of the point itself.
type arcsineEntry struct {
	angle wide
	terms [9]float64
}

const arcsineSteps = 64

// smallArcsine takes an x from 0 to 1/2.
func smallArcsine(x wide) wide {
	rounded, steps := nearest(x.high * arcsineSteps)
	entry, r := &arcsines[steps], x.high-rounded/arcsineSteps
	c, r2 := &entry.terms, r*r
	slope := c[0] + r*(c[1]+r*c[2]+r2*(c[3]+r*c[4])+r2*r2*(c[5]+r*c[6]+r2*(c[7]+r*c[8])))
	sum := orderedSum(entry.angle.high, r)
	return wide{sum.high, sum.low + entry.angle.low + x.low*(1+c[0]) + r*slope}
}

// smallArccosine takes an x from 1/2 to 1.
func smallArccosine(x float64) wide {
	half := smallArcsine(wide{high: 0.5 - 0.5*x}.sqrt())
	return wide{2 * half.high, 2 * half.low}
}

func asin(x float64) float64 {
	switch size := math.Abs(x); {
	case size <= 0.5:
		return math.Copysign(smallArcsine(wide{high: size}).float(), x)
	case size <= 1:
		return math.Copysign(rightAngle.less(smallArccosine(size)).float(), x)
	}
	return positiveInvalid(x)
}

func acos(x float64) float64 {
	switch {
	case !(math.Abs(x) <= 1):
		return positiveInvalid(x)
	case x > 0.5:
		return smallArccosine(x).float()
	case x >= 0:
		return rightAngle.less(smallArcsine(wide{high: x})).float()
	case x >= -0.5:
		return rightAngle.less(smallArcsine(wide{high: -x}).negated()).float()
	}
	return halfTurn.less(smallArccosine(-x)).float()
}
