package maths

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func exactAsin(x float64) *big.Float {
	return exactAtan(quo(exact(x), new(big.Float).Sqrt(sub(one, mul(exact(x), exact(x))))))
}

func TestFunctionsRoundAlmostCorrectly(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	within := func(limit float64) func() float64 { return func() float64 { return (2*random.Float64() - 1) * limit } }
	anySize := func() float64 { return math.Ldexp(1+random.Float64(), random.IntN(2040)-1020) }
	nearOne := func() float64 { return 1 + math.Ldexp(within(1)(), -random.IntN(12)) }
	nearRightAngles := func() float64 { return float64(1+random.IntN(1e6)) * math.Pi / 2 }
	const base = 1.0123456789
	type inputs = []func() float64
	for _, test := range []struct {
		name   string
		got    func(float64) float64
		want   func(float64) *big.Float
		inputs inputs
	}{
		{"exp", exp, func(x float64) *big.Float { return exactExp(exact(x)) }, inputs{within(1), within(700)}},
		{"exp2", exp2, func(x float64) *big.Float { return exactExp(mul(exact(x), ln2)) }, inputs{within(1000)}},
		{"log", log, exactLog, inputs{anySize, nearOne}},
		{"log2", log2, func(x float64) *big.Float { return quo(exactLog(x), ln2) }, inputs{anySize, nearOne}},
		{"pow of x", func(x float64) float64 { return pow(x, 41.3) },
			func(x float64) *big.Float { return exactExp(mul(exactLog(x), exact(41.3))) }, inputs{nearOne}},
		{"pow to y", func(y float64) float64 { return pow(base, y) },
			func(y float64) *big.Float { return exactExp(mul(exactLog(base), exact(y))) }, inputs{within(50000)}},
		{"sin", sin, func(x float64) *big.Float { return exactSin(exact(x)) }, inputs{within(0.2), within(9), anySize, nearRightAngles}},
		{"cos", cos, func(x float64) *big.Float { return exactCos(exact(x)) }, inputs{within(9), within(1e9), nearRightAngles}},
		{"tan", tan, func(x float64) *big.Float { return quo(exactSin(exact(x)), exactCos(exact(x))) }, inputs{within(9)}},
		{"atan", atan, func(x float64) *big.Float { return exactAtan(exact(x)) }, inputs{within(0.1), within(5), anySize}},
		{"asin", asin, exactAsin, inputs{within(1)}},
		{"acos", acos, func(x float64) *big.Float { return sub(quo(pi, exact(2)), exactAsin(x)) }, inputs{within(1)}},
	} {
		for _, input := range test.inputs {
			for range 150 {
				x := input()
				got := test.got(x)
				unit := math.Nextafter(math.Abs(got), math.Inf(1)) - math.Abs(got)
				if off := math.Abs(rounded(quo(sub(exact(got), test.want(x)), exact(unit)))); off > 0.55 {
					t.Errorf("%s %x = %x, which is off by %.2f units in the last place", test.name, x, got, off)
				}
			}
		}
	}
}

func TestRemainderIsExact(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		x, y := math.Float64frombits(random.Uint64()), math.Float64frombits(random.Uint64()>>random.IntN(12))
		if got, want := fmod(x, y), math.Mod(x, y); got != want && !math.IsNaN(want) {
			t.Errorf("fmod %x %x = %x, want %x", x, y, got, want)
		}
	}
}
