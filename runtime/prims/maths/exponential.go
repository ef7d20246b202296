package maths

import "math"

const (
	fractionBits = 52
	// ln2High has so few bits that its product with any exponent, in steps of the table, is exact.
	ln2High = 0x1.62e42ff0p-1
	ln2Low  = math.Ln2 - ln2High

	expIndexBits = 7
	expSteps     = 1 << expIndexBits
	// expModest is a power of e below which no step overflows or underflows.
	expModest = 512
	// saturated is beyond the logarithm of any float.
	saturated = 1100

	// logStart is the bits of 0.6875, from which the table of logarithms covers a factor of two.
	logStart     = 0x3fe6 << 48
	logIndexBits = 7
)

// logEntry is for one short interval. Its inverse, near that of the interval's middle, has so few bits that
// x×inverse - 1 is exact. The high part of -log(inverse) adds exactly to a multiple of ln2High.
type logEntry struct {
	inverse float64
	log     wide
}

// powerEntry stands for power × (1 + excess).
type powerEntry struct{ power, excess float64 }

// wideExp is Szabolcs Nagy's method with his coefficients, so that it rounds as the C library does. erfc would
// magnify any difference.
func wideExp(x wide) float64 {
	switch {
	case math.Abs(x.high) < saturated:
	case x.high < 0:
		return 0
	default:
		return x.high * math.MaxFloat64
	}
	k := &constants
	rounded, n := nearest(x.high * k.expStepsPerUnit)
	r := math.FMA(-rounded, k.expStep.low, math.FMA(-rounded, k.expStep.high, x.high)) + x.low
	entry, exponent, r2 := &powersOfTwo[n&(expSteps-1)], n>>expIndexBits, r*r
	series := math.FMA(r2, math.FMA(r, k.exp[1], k.exp[0]), entry.excess+r)
	series = math.FMA(r2*r2, math.FMA(r, k.exp[3], k.exp[2]), series)
	if math.Abs(x.high) >= expModest {
		return math.Ldexp(entry.power+entry.power*series, exponent)
	}
	scale := math.Float64frombits(math.Float64bits(entry.power) + uint64(exponent)<<fractionBits)
	return math.FMA(scale, series, scale)
}

func exp(x float64) float64 { return wideExp(wide{high: x}) }

func exp2(x float64) float64 { return wideExp(constants.fullLn2.times(wide{high: x})) }

func isPositive(x float64) bool { return math.Float64bits(x)-1 < math.Float64bits(math.MaxFloat64) }

// normalBits gives a subnormal number the bits that it would have if exponents went below zero.
func normalBits(x float64) uint64 {
	if x < 0x1p-1022 {
		return math.Float64bits(x*(1<<fractionBits)) - fractionBits<<fractionBits
	}
	return math.Float64bits(x)
}

// splitLog takes a positive finite x, and returns its logarithm as sum + log(1+r) - r, for an r below 2^-7.
func splitLog(x float64) (sum wide, r float64) {
	bits := normalBits(x)
	offset := bits - logStart
	entry := &logarithms[offset>>(fractionBits-logIndexBits)%(1<<logIndexBits)]
	exponent := int64(offset) >> fractionBits
	r = math.FMA(math.Float64frombits(bits-uint64(exponent)<<fractionBits), entry.inverse, -1)
	sum = orderedSum(float64(exponent)*ln2High+entry.log.high, r)
	return wide{sum.high, sum.low + (float64(exponent)*ln2Low + entry.log.low)}, r
}

// logTail returns (log(1+r) - r + r²/2) / r³.
func logTail(r, r2 float64) float64 {
	c := &constants.log
	return c[0] + r*c[1] + r2*(c[2]+r*c[3]) + r2*r2*(c[4]+r*c[5]+r2*c[6])
}

// wideLog is good to about 66 bits.
func wideLog(x float64) wide {
	sum, r := splitLog(x)
	square := product(r, r)
	head := orderedSum(sum.high, -0.5*square.high)
	return orderedSum(head.high, head.low+sum.low-0.5*square.low+r*square.high*logTail(r, square.high))
}

// exceptionalLog is a logarithm of what is not positive and finite.
func exceptionalLog(x float64, invalid func(float64) float64) float64 {
	switch {
	case x == 0:
		return math.Inf(-1)
	case x > 0:
		return x
	}
	return invalid(x)
}

// fairLog is good to about 60 bits.
func fairLog(x float64) wide {
	sum, r := splitLog(x)
	r2 := r * r
	return orderedSum(sum.high, sum.low-0.5*r2+r*r2*logTail(r, r2))
}

func log(x float64) float64 {
	if !isPositive(x) {
		return exceptionalLog(x, invalid)
	}
	return fairLog(x).high
}

func log2(x float64) float64 {
	if !isPositive(x) {
		return exceptionalLog(x, invalid)
	}
	return fairLog(x).times(constants.log2E).float()
}

// log10 takes the exponent apart, as the C library does, so that the two round alike. Where the natural logarithm is
// nearly halfway between two floats, that library may take either, and its two results may be two units apart.
func log10(x float64) float64 {
	if !isPositive(x) {
		return exceptionalLog(x, positiveInvalid)
	}
	bits := normalBits(x)
	exponent := int64(bits-1023<<fractionBits) >> fractionBits
	exponent -= exponent >> 63 // so that the fraction is on the same side of 1 as x
	fraction := math.Float64frombits(bits - uint64(exponent)<<fractionBits)
	from := func(natural float64) float64 {
		return float64(exponent)*constants.log10Of2.low + math.Log10E*natural + float64(exponent)*constants.log10Of2.high
	}
	natural := fairLog(fraction)
	result, other := from(natural.float()), from(natural.high+natural.low*constants.log10Nudge)
	if apart := int64(math.Float64bits(result) - math.Float64bits(other)); apart > 1 || apart < -1 {
		return (result + other) / 2
	}
	return result
}

func pow(x, y float64) float64 {
	switch {
	case isPositive(x) && isPositive(math.Abs(y)):
		if y == 2 {
			return x * x
		}
		return wideExp(wideLog(x).times(wide{high: y}))
	case y == 0 || x == 1:
		return 1
	case math.IsNaN(x) || math.IsNaN(y):
		return x + y
	case x == 0 || math.IsInf(x, 0) || math.IsInf(y, 0):
		return math.Pow(x, y)
	case y != math.Trunc(y):
		return invalid(x)
	case y/2 != math.Trunc(y/2):
		return -pow(-x, y)
	}
	return pow(-x, y)
}
