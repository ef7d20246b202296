package maths

import "math"

// The C library computes these functions, or others from them, with errors of more than a unit in the last place.
// Only the same approximations, summed in the same order, stay within one unit of its results. All but the cube root's
// are those that Sun Microsystems published with fdlibm.

const (
	// The split of ln 2 that the approximations were published with.
	classicLn2High = 0x1.62e42feep-1
	classicLn2Low  = 1.90821492927058770002e-10
)

// powerOfTwo takes the exponent of a normal float.
func powerOfTwo(exponent int) float64 {
	return math.Float64frombits(uint64(exponent+1023) << fractionBits)
}

var expm1Terms = [...]float64{
	1, -3.33333333333331316428e-02, 1.58730158725481460165e-03, -7.93650757867487942473e-05,
	4.00821782732936239552e-06, -2.01099218183624371326e-07,
}

// expm1 fuses what the C library does on a processor that can.
func expm1(x float64) float64 {
	switch size := math.Abs(x); {
	case size < 0x1p-54:
		return x
	case !(size < 56*math.Ln2):
		return keepingNaN(math.Expm1, x)
	}
	rounded, doublings := nearest(x * math.Log2E)
	high, low := x-rounded*classicLn2High, rounded*classicLn2Low
	r := high - low
	lost, halfSquare := high-r-low, r*(r/2)
	c, h2 := &expm1Terms, halfSquare*halfSquare
	ratio := math.FMA(h2, math.FMA(halfSquare, c[3], c[2]), math.FMA(halfSquare, c[1], c[0]))
	ratio = math.FMA(h2*h2, math.FMA(halfSquare, c[5], c[4]), ratio)
	t := math.FMA(-ratio, r/2, 3)
	correction := halfSquare * ((ratio - t) / math.FMA(-r, t, 6))
	if doublings == 0 {
		return r - math.FMA(r, correction, -halfSquare)
	}
	shortfall := math.FMA(r, correction-lost, -lost) - halfSquare // by which e^r - 1 is less than r
	scale, unit := powerOfTwo(doublings), powerOfTwo(-doublings)
	switch {
	case doublings < -1:
		return (1-(shortfall-r))*scale - 1
	case doublings == 1 && r < -0.25:
		return 2 * (r + 0.5 - shortfall)
	case doublings < 20:
		return (1 - unit - (shortfall - r)) * scale
	}
	return (r - (shortfall + unit) + 1) * scale
}

// byPairs evaluates a polynomial of degree 7, two terms at a time.
func byPairs(c *[8]float64, x float64) float64 {
	x2 := x * x
	x4 := x2 * x2
	return c[0] + x*c[1] + x2*(c[2]+x*c[3]) + x4*(c[4]+x*c[5]) + x4*x2*(c[6]+x*c[7])
}

// rational is the quotient of two polynomials. The lower may have a term of degree 8.
type rational struct {
	above, below [8]float64
	eighth       float64
}

func (q *rational) at(x float64) float64 {
	x4 := x * x * (x * x)
	return byPairs(&q.above, x) / (byPairs(&q.below, x) + x4*x4*q.eighth)
}

var (
	erfNearZero = rational{
		above: [8]float64{
			1.28379167095512558561e-01, -3.25042107247001499370e-01, -2.84817495755985104766e-02,
			-5.77027029648944159157e-03, -2.37630166566501626084e-05,
		},
		below: [8]float64{
			1, 3.97917223959155352819e-01, 6.50222499887672944485e-02, 5.08130628187576562776e-03,
			1.32494738004321644526e-04, -3.96022827877536812320e-06,
		},
	}
	erfNearOne = rational{
		above: [8]float64{
			-2.36211856075265944077e-03, 4.14856118683748331666e-01, -3.72207876035701323847e-01, 3.18346619901161753674e-01,
			-1.10894694282396677476e-01, 3.54783043256182359371e-02, -2.16637559486879084300e-03,
		},
		below: [8]float64{
			1, 1.06420880400844228286e-01, 5.40397917702171048937e-01, 7.18286544141962662868e-02,
			1.26171219808761642112e-01, 1.36370839120290507362e-02, 1.19844998467991074170e-02,
		},
	}
	erfcNearTail = rational{
		above: [8]float64{
			-9.86494403484714822705e-03, -6.93858572707181764372e-01, -1.05586262253232909814e+01, -6.23753324503260060396e+01,
			-1.62396669462573470355e+02, -1.84605092906711035994e+02, -8.12874355063065934246e+01, -9.81432934416914548592e+00,
		},
		below: [8]float64{
			1, 1.96512716674392571292e+01, 1.37657754143519042600e+02, 4.34565877475229228821e+02,
			6.45387271733267880336e+02, 4.29008140027567833386e+02, 1.08635005541779435134e+02, 6.57024977031928170135e+00,
		},
		eighth: -6.04244152148580987438e-02,
	}
	erfcFarTail = rational{
		above: [8]float64{
			-9.86494292470009928597e-03, -7.99283237680523006574e-01, -1.77579549177547519889e+01, -1.60636384855821916062e+02,
			-6.37566443368389627722e+02, -1.02509513161107724954e+03, -4.83519191608651397019e+02,
		},
		below: [8]float64{
			1, 3.03380607434824582924e+01, 3.25792512996573918826e+02, 1.53672958608443695994e+03,
			3.19985821950859553908e+03, 2.55305040643316442583e+03, 4.74528541206955367215e+02, -2.24409524465858183362e+01,
		},
	}
)

const erfOfOne = 8.45062911510467529297e-01

// erf leaves to Go the results that are tiny, or too near 1 to compute.
func erf(x float64) float64 {
	switch size := math.Abs(x); {
	case !(size >= 0x1p-28 && size < 6):
		return keepingNaN(math.Erf, x)
	case size < 0.84375:
		return x + x*erfNearZero.at(x*x)
	case size < 1.25:
		return math.Copysign(erfOfOne+erfNearOne.at(size-1), x)
	default:
		return math.Copysign(1-erfc(size), x)
	}
}

// erfc leaves to Go the results that are too near 1, 2 or 0 for the order of summing to matter.
func erfc(x float64) float64 {
	tail := &erfcFarTail
	switch {
	case !(0.25 <= x && x < 28):
		return keepingNaN(math.Erfc, x)
	case x < 0.84375:
		return 0.5 - (x*erfNearZero.at(x*x) + (x - 0.5))
	case x < 1.25:
		return 1 - erfOfOne - erfNearOne.at(x-1)
	case x < 0x1.6db6dp1:
		tail = &erfcNearTail
	}
	short := math.Float64frombits(math.Float64bits(x) >> 32 << 32) // so that its square is exact
	return exp(-short*short-0.5625) * exp((short-x)*(short+x)+tail.at(1/(x*x))) / x
}

const cubeRootOfTwo, cubeRootOfFour float64 = 1.2599210498948731648, 1.5874010519681994748

var (
	// cubeRootGuess is a polynomial for fractions from 1/2 to 1, highest term first.
	cubeRootGuess = [...]float64{
		-0.145263899385486377, 0.784932344976639262, -1.83469277483613086, 2.44693122563534430,
		-2.11499494167371287, 1.50819193781584896, 0.354895765043919860,
	}
	thirdPowersOfTwo = [...]float64{1 / cubeRootOfFour, 1 / cubeRootOfTwo, 1, cubeRootOfTwo, cubeRootOfFour}
)

// cbrt improves a guess by one step of Halley's method.
func cbrt(x float64) float64 {
	if !isPositive(math.Abs(x)) {
		return x + x
	}
	fraction, exponent := math.Frexp(math.Abs(x))
	guess := cubeRootGuess[0]
	for _, term := range cubeRootGuess[1:] {
		guess = guess*fraction + term
	}
	cube := guess * guess * guess
	root := guess * (cube + 2*fraction) / (2*cube + fraction) * thirdPowersOfTwo[2+exponent%3]
	return math.Copysign(root*powerOfTwo(exponent/3), x)
}
