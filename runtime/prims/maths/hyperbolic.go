package maths

import "math"

// The C library's results for these functions may be two units in the last place from the truth. To stay within one
// of them, these use the same identities, over the same ranges.

const (
	// dominant is where e^-x stops mattering beside e^x.
	dominant = 22
	// huge is where 1 stops mattering beside x².
	huge = 1 << 28
)

func halfExp(x float64) float64 {
	if whole := exp(x); !math.IsInf(whole, 0) {
		return whole / 2
	}
	root := exp(x / 2)
	return root / 2 * root
}

func sinh(x float64) float64 {
	size := math.Abs(x)
	if size < dominant {
		t := expm1(size)
		if size < 1 {
			return math.Copysign((2*t-t*t/(t+1))/2, x)
		}
		return math.Copysign((t+t/(t+1))/2, x)
	}
	return math.Copysign(halfExp(size), x)
}

func cosh(x float64) float64 {
	switch size := math.Abs(x); {
	case size < math.Ln2/2:
		t := expm1(size)
		return 1 + t*t/(2*(1+t))
	case size < dominant:
		t := exp(size)
		return t/2 + 0.5/t
	case math.IsNaN(x):
		return x + x
	default:
		return halfExp(size)
	}
}

func tanh(x float64) float64 {
	switch size := math.Abs(x); {
	case size < 1:
		t := expm1(-2 * size)
		return math.Copysign(-t/(t+2), x)
	case size >= dominant:
		return math.Copysign(1, x)
	default:
		return math.Copysign(1-2/(expm1(2*size)+2), x)
	}
}

func asinh(x float64) float64 {
	switch size := math.Abs(x); {
	case size <= 2:
		return math.Copysign(math.Log1p(size+x*x/(1+math.Sqrt(1+x*x))), x)
	case size <= huge:
		return math.Copysign(log(2*size+1/(math.Sqrt(x*x+1)+size)), x)
	default:
		return math.Copysign(log(size)+math.Ln2, x)
	}
}

func acosh(x float64) float64 {
	switch {
	case x >= huge:
		return log(x) + math.Ln2
	case x > 2:
		return log(2*x - 1/(x+math.Sqrt(x*x-1)))
	case x >= 1:
		t := x - 1
		return math.Log1p(t + math.Sqrt(2*t+t*t))
	}
	return invalid(x)
}

func atanh(x float64) float64 {
	if math.Abs(x) <= 1 {
		return math.Atanh(x)
	}
	return invalid(x)
}

func log1p(x float64) float64 {
	if x >= -1 {
		return math.Log1p(x)
	}
	return invalid(x)
}
