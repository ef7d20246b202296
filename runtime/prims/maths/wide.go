package maths

import "math"

// wide is the exact sum of two floats, the second much the smaller: a number of about 106 bits.
type wide struct{ high, low float64 }

// orderedSum returns a + b exactly, if a is 0 or no smaller than b.
func orderedSum(a, b float64) wide {
	high := a + b
	return wide{high, a - high + b}
}

func product(a, b float64) wide {
	high := a * b
	return wide{high, math.FMA(a, b, -high)}
}

func (a wide) float() float64 { return a.high + a.low }

func (a wide) negated() wide { return wide{-a.high, -a.low} }

func (a wide) plus(b wide) wide {
	high := a.high + b.high
	part := high - a.high
	return orderedSum(high, (a.high-(high-part))+(b.high-part)+(a.low+b.low))
}

// less returns a - b, for a b that is no larger.
func (a wide) less(b wide) wide {
	difference := orderedSum(a.high, -b.high)
	return wide{difference.high, difference.low + a.low - b.low}
}

func (a wide) times(b wide) wide {
	p := product(a.high, b.high)
	return wide{p.high, p.low + (a.high*b.low + a.low*b.high)}
}

func (a wide) over(b wide) wide {
	quotient := a.high / b.high
	return wide{quotient, (math.FMA(-quotient, b.high, a.high) + (a.low - quotient*b.low)) / b.high}
}

func (a wide) sqrt() wide {
	if a.high == 0 {
		return wide{}
	}
	root := math.Sqrt(a.high)
	return wide{root, (math.FMA(-root, root, a.high) + a.low) / (2 * root)}
}

// roundingShift leaves no bits for the fraction of a number that it is added to.
const roundingShift = 0x1.8p52

// nearest rounds x, which is below 2^51, to an integer.
func nearest(x float64) (rounded float64, n int) {
	shifted := x + roundingShift
	return shifted - roundingShift, int(math.Float64bits(shifted) - math.Float64bits(roundingShift))
}

// invalid is the result of a function of x outside its domain: x if that is a NaN, and otherwise the processor's NaN,
// whose sign shows when it is printed.
func invalid(x float64) float64 { return (x - x) / (x - x) } //nolint:staticcheck // the operands are meant to be equal

// positiveInvalid is like invalid, for the functions to which the C library gives a NaN with no sign.
func positiveInvalid(x float64) float64 {
	if math.IsNaN(x) {
		return x + x
	}
	return math.Float64frombits(0x7ff8 << 48)
}
