package exprs

import (
	"math"
	"testing"

	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/source"
)

func TestIntegerLiterals(t *testing.T) {
	for _, test := range []struct {
		text     string
		suffix   byte
		want     int64
		tooLarge bool
	}{
		{text: "1_000", want: 1000},
		{text: "-0b101", want: -5},
		{text: "0o17", want: 15},
		{text: "017", want: 17},
		{text: "4611686018427387904", want: -1 << 62},
		{text: "4611686018427387905", tooLarge: true},
		{text: "0x7FFF_FFFF_FFFF_FFFF", want: -1},
		{text: "0x8000_0000_0000_0000", tooLarge: true},
		{text: "0xFFFFFFFF", suffix: 'l', want: -1},
		{text: "-2147483649", suffix: 'l', tooLarge: true},
		{text: "-9223372036854775808", suffix: 'L', want: math.MinInt64},
		{text: "0xFFFFFFFFFFFFFFFF", suffix: 'n', want: -1},
		{text: "0x10000000000000000", suffix: 'L', tooLarge: true},
	} {
		var got int64
		failure := diag.Catch(func() {
			got = literalValue(source.Span{}, ast.Constant{Kind: ast.IntConstant, Text: test.text, Suffix: test.suffix}).Int
		})
		if (failure != nil) != test.tooLarge || got != test.want {
			t.Errorf("%s%c = %d, %v; want %d, too large: %t", test.text, test.suffix, got, failure, test.want, test.tooLarge)
		}
	}
}

func TestFloatLiterals(t *testing.T) {
	for text, want := range map[string]float64{"1_0.5": 10.5, "1.": 1, "-0x1.8": -1.5, "0x1p-1": 0.5, "1e999": math.Inf(1)} {
		if got := floatValue(source.Span{}, text); got != want {
			t.Errorf("%s = %g, want %g", text, got, want)
		}
	}
}
