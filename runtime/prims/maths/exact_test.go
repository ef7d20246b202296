package maths

import (
	"math"
	"math/big"
)

// Slow series in many digits, which the tables come from and the functions are held against.

const precision = 1500

func exact(x float64) *big.Float { return new(big.Float).SetPrec(precision).SetFloat64(x) }

func add(a, b *big.Float) *big.Float { return new(big.Float).Add(a, b) }
func sub(a, b *big.Float) *big.Float { return new(big.Float).Sub(a, b) }
func mul(a, b *big.Float) *big.Float { return new(big.Float).Mul(a, b) }
func quo(a, b *big.Float) *big.Float { return new(big.Float).Quo(a, b) }

func rounded(x *big.Float) float64 {
	nearest, _ := x.Float64()
	return nearest
}

// series sums terms, each the one before times factor times the fraction that ratio gives, to about so many bits.
func series(bits int, term, factor *big.Float, ratio func(n float64) (above, below float64)) *big.Float {
	sum := term
	for n := 1.0; term.Sign() != 0 && term.MantExp(nil) > sum.MantExp(nil)-bits; n++ {
		above, below := ratio(n)
		term = quo(mul(mul(term, factor), big.NewFloat(above)), big.NewFloat(below))
		sum = add(sum, term)
	}
	return sum
}

const usualBits = 160

// oddSeries is the arctangent of x if sign is -1, and the hyperbolic one if it is 1.
func oddSeries(bits int, x *big.Float, sign float64) *big.Float {
	return series(bits, x, mul(x, x), func(n float64) (float64, float64) { return sign * (2*n - 1), 2*n + 1 })
}

var (
	one = exact(1)
	pi  = mul(exact(4), add(oddSeries(precision, quo(one, exact(2)), -1), oddSeries(precision, quo(one, exact(3)), -1)))
	ln2 = mul(exact(2), oddSeries(precision, quo(one, exact(3)), 1))
)

// divide returns the whole part of x/unit, and what is left of x.
func divide(x, unit *big.Float) (*big.Int, *big.Float) {
	whole, _ := quo(x, unit).Int(nil)
	return whole, sub(x, mul(new(big.Float).SetInt(whole), unit))
}

func exactExp(x *big.Float) *big.Float {
	whole, rest := divide(x, ln2)
	sum := series(usualBits, one, rest, func(n float64) (float64, float64) { return 1, n })
	return new(big.Float).SetMantExp(sum, int(whole.Int64()))
}

func exactLog(x float64) *big.Float {
	fraction, exponent := math.Frexp(x)
	if fraction < 0.7 {
		fraction, exponent = 2*fraction, exponent-1
	}
	half := oddSeries(usualBits, quo(sub(exact(fraction), one), add(exact(fraction), one)), 1)
	return add(add(half, half), mul(exact(float64(exponent)), ln2))
}

func exactSin(x *big.Float) *big.Float {
	halfTurns, rest := divide(x, pi)
	if halfTurns.Bit(0) == 1 {
		rest.Neg(rest)
	}
	return series(usualBits, rest, mul(rest, rest), func(n float64) (float64, float64) { return -1, 2 * n * (2*n + 1) })
}

func exactCos(x *big.Float) *big.Float { return exactSin(add(x, quo(pi, exact(2)))) }

func exactAtan(x *big.Float) *big.Float {
	for range 2 { // halves the angle
		x = quo(x, add(one, new(big.Float).Sqrt(add(one, mul(x, x)))))
	}
	return mul(exact(4), oddSeries(usualBits, x, -1))
}
