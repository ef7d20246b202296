package maths

import "math"

func hypot(x, y float64) float64 {
	if rough := x*x + y*y; 0x1p-800 < rough && rough < 0x1p800 {
		return modestHypot(x, y)
	}
	larger, scale := max(math.Abs(x), math.Abs(y)), 1.0
	switch {
	case math.IsInf(x, 0) || math.IsInf(y, 0):
		return math.Inf(1)
	case math.IsNaN(larger):
		return x + y
	case larger == 0:
		return 0
	case larger > 0x1p400:
		x, y, scale = x*0x1p-600, y*0x1p-600, 0x1p600
	case larger < 0x1p-400:
		x, y, scale = x*0x1p600, y*0x1p600, 0x1p-600
	}
	return modestHypot(x, y) * scale
}

// modestHypot corrects the plain formula by one step of Newton's method.
func modestHypot(x, y float64) float64 {
	xx, yy := product(x, x), product(y, y)
	sum := xx.high + yy.high
	part, root := sum-xx.high, math.Sqrt(sum)
	lost := xx.high - (sum - part) + (yy.high - part) + (xx.low + yy.low)
	return root + (math.FMA(-root, root, sum)+lost)/(2*root)
}

// fmod takes off up to 50 bits of the quotient at a time, where math.Mod takes one.
func fmod(x, y float64) float64 {
	const quotientBits = 50
	rest, modulus := math.Abs(x), math.Abs(y)
	switch {
	case math.IsNaN(x) || math.IsNaN(y):
		return x + y
	case math.IsInf(x, 0) || y == 0:
		return invalid(x)
	}
	for rest >= modulus {
		multiple := modulus
		for rest > multiple*(1<<quotientBits) {
			multiple *= 1 << quotientBits
		}
		if rest = math.FMA(-math.Trunc(rest/multiple), multiple, rest); rest < 0 {
			rest += multiple
		}
	}
	return math.Copysign(rest, x)
}

func nextAfter(x, y float64) float64 {
	switch {
	case x == y:
		return y
	case math.IsNaN(x) || math.IsNaN(y):
		return x + y
	}
	return math.Nextafter(x, y)
}

// keepingNaN applies a function of Go's, which would answer one NaN with another.
func keepingNaN(function func(float64) float64, x float64) float64 {
	if math.IsNaN(x) {
		return x + x
	}
	return function(x)
}
