package maths

import "math"

const (
	fractionBits = 52
	// ln2High has so few bits that its product with any exponent, in steps of the table, is exact.
	ln2High = 0x1.62e42ff0p-1
	ln2Low  = math.Ln2 - ln2High

	expSteps = len(powersOfTwo)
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

func wideExp(x wide) float64 {
	switch {
	case math.Abs(x.high) < saturated:
	case x.high < 0:
		return 0
	default:
		return x.high * math.MaxFloat64
	}
	const stepBits, steps = 7, float64(expSteps)
	rounded, n := nearest(x.high * (steps / math.Ln2))
	r := x.high - rounded*(ln2High/steps) + (x.low - rounded*(ln2Low/steps))
	power, exponent, r2 := &powersOfTwo[n&(expSteps-1)], n>>stepBits, r*r
	series := r + r2*(1./2+r*(1./6)) + r2*r2*(1./24+r*(1./120))
	result := power.high + (power.low + power.high*series)
	if exponent <= -1022 || exponent >= 1023 {
		return math.Ldexp(result, exponent)
	}
	return math.Float64frombits(math.Float64bits(result) + uint64(exponent)<<fractionBits)
}

func exp(x float64) float64 { return wideExp(wide{high: x}) }

func exp2(x float64) float64 {
	const high = 0x1.62e42fefa39efp-1
	return wideExp(wide{high, math.Ln2 - high}.times(wide{high: x}))
}

func isPositive(x float64) bool { return math.Float64bits(x)-1 < math.Float64bits(math.MaxFloat64) }

// splitLog takes a positive finite x, and returns its logarithm as sum + log(1+r) - r, for an r below 2^-7.
func splitLog(x float64) (sum wide, r float64) {
	bits := math.Float64bits(x)
	if bits < 1<<fractionBits {
		bits = math.Float64bits(x*(1<<fractionBits)) - fractionBits<<fractionBits
	}
	offset := bits - logStart
	entry := &logarithms[offset>>(fractionBits-logIndexBits)%(1<<logIndexBits)]
	exponent := int64(offset) >> fractionBits
	r = math.FMA(math.Float64frombits(bits-uint64(exponent)<<fractionBits), entry.inverse, -1)
	sum = orderedSum(float64(exponent)*ln2High+entry.log.high, r)
	return wide{sum.high, sum.low + (float64(exponent)*ln2Low + entry.log.low)}, r
}

// logTail returns (log(1+r) - r + r²/2) / r³.
func logTail(r, r2 float64) float64 {
	return 1./3 - r*(1./4) + r2*(1./5-r*(1./6)) + r2*r2*(1./7-r*(1./8)+r2*(1./9))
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

func log(x float64) float64 {
	if !isPositive(x) {
		return exceptionalLog(x, invalid)
	}
	sum, r := splitLog(x)
	r2 := r * r
	return sum.high + (sum.low - 0.5*r2 + r*r2*logTail(r, r2))
}

func log2(x float64) float64 {
	if !isPositive(x) {
		return exceptionalLog(x, invalid)
	}
	const high = 0x1.71547652b82fep0
	return wideLog(x).times(wide{high, math.Log2E - high}).float()
}

// log10 takes the exponent apart, as the C library does, so that the two round alike.
func log10(x float64) float64 {
	if !isPositive(x) {
		return exceptionalLog(x, positiveInvalid)
	}
	const log2High = 0x1.34413509f6p-2
	fraction, exponent := math.Frexp(x)
	if exponent > 0 {
		fraction, exponent = 2*fraction, exponent-1
	}
	return float64(exponent)*(math.Ln2/math.Ln10-log2High) + math.Log10E*log(fraction) + float64(exponent)*log2High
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
