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
	slopeSteps = len(arctangents) - 1
)

var (
	halfTurn   = wide{64 * stepHigh, 64 * stepMiddle}
	rightAngle = wide{32 * stepHigh, 32 * stepMiddle}
)

// reduce writes an angle as whole steps and a rest within half a step.
func reduce(x float64) (steps int, rest wide) {
	if math.Abs(x) < 1<<24 {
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
	even := -1./2 + r2*(1./24) + r2*r2*(-1./720+r2*(1./40320))
	odd := -1./6 + r2*(1./120) + r2*r2*(-1./5040)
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
func angle(y, x wide) wide {
	steep := y.high > x.high
	if steep {
		y, x = x, y
	}
	slope := y.over(x)
	rounded, steps := nearest(slope.high * float64(slopeSteps))
	near := rounded / float64(slopeSteps)
	// What is left after turning back by the angle whose tangent is near.
	cross := slope.times(wide{high: near})
	divisor := orderedSum(1, cross.high)
	rest := wide{slope.high - near, slope.low}.over(wide{divisor.high, divisor.low + cross.low})
	r2 := rest.high * rest.high
	rest.low += rest.high * r2 * (-1./3 + r2*(1./5) + r2*r2*(-1./7+r2*(1./9)))
	sum := orderedSum(arctangents[steps].high, rest.high)
	sum.low += arctangents[steps].low + rest.low
	if steep {
		return rightAngle.plus(sum.negated())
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
	case rise < 0x1p-800 && run < 0x1p-800:
		rise, run = rise*0x1p800, run*0x1p800
	}
	result := angle(wide{high: rise}, wide{high: run})
	if x < 0 {
		result = halfTurn.plus(result.negated())
	}
	return math.Copysign(result.float(), y)
}

func atan(x float64) float64 { return atan2(x, 1) }

// otherSide returns √(1 - x²).
func otherSide(x float64) wide { return wide{high: 1}.plus(product(x, -x)).sqrt() }

func asin(x float64) float64 {
	if math.Abs(x) <= 1 {
		return math.Copysign(angle(wide{high: math.Abs(x)}, otherSide(x)).float(), x)
	}
	return positiveInvalid(x)
}

func acos(x float64) float64 {
	switch {
	case 0 <= x && x <= 1:
		return angle(otherSide(x), wide{high: x}).float()
	case -1 <= x && x < 0:
		return halfTurn.plus(angle(otherSide(x), wide{high: -x}).negated()).float()
	}
	return positiveInvalid(x)
}
