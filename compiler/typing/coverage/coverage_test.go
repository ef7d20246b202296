package coverage

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
)

// The constructors of type t = A | B | C of t.
var constructors = func() []*types.Constructor {
	result := types.SharedBuilder(1).NewConstr(types.BytesPath)
	all := []*types.Constructor{{Name: "A"}, {Name: "B"}, {Name: "C", Args: []*types.Type{result}}}
	for i, c := range all {
		c.Result, c.All, c.Index = result, all, i
	}
	return all
}()

var a, b, anything = construct(0), construct(1), typed.Pattern(&typed.AnyPattern{})

func construct(index int, args ...typed.Pattern) typed.Pattern {
	return &typed.ConstructPattern{Constructor: constructors[index], Args: args}
}
func c(arg typed.Pattern) typed.Pattern          { return construct(2, arg) }
func or(l, r typed.Pattern) typed.Pattern        { return &typed.OrPattern{Left: l, Right: r} }
func tuple(elems ...typed.Pattern) typed.Pattern { return &typed.TuplePattern{Elems: elems} }
func number(n int) typed.Pattern {
	return &typed.ConstantPattern{Value: typed.Constant{Int: int64(n)}}
}

func unexpanded(_ *env.Env, t *types.Type) *types.Type { return t }

func matchOf(patterns ...typed.Pattern) Match {
	m := Match{Reporter: diag.NewReporter(nil, diag.DefaultState()), Expand: unexpanded}
	for _, p := range patterns {
		m.Cases = append(m.Cases, Case{Pattern: p})
	}
	return m
}

// example returns the counter-example, or "" if the match is total.
func example(m Match) string {
	if CheckExhaustive(m) {
		return ""
	}
	return strings.Split(m.Reporter.Diagnostics()[0].Text, "for example: ")[1]
}

func TestCounterExamples(t *testing.T) {
	for want, patterns := range map[string][]typed.Pattern{
		"":           {or(a, b), c(anything)},
		"(B|C _)":    {a},
		"C (C _)":    {a, b, c(or(a, b))},
		"(A, 2)":     {tuple(a, number(0)), tuple(anything, number(1))},
		"[| _; _ |]": {&typed.ArrayPattern{}, &typed.ArrayPattern{Elems: []typed.Pattern{anything}}},
	} {
		if got := example(matchOf(patterns...)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestEmptyCasesOfGADTs(t *testing.T) {
	all := []*types.Constructor{{Name: "Int"}, {Name: "Bool"}, {Name: "Any"}}
	var patterns []typed.Pattern
	for i, constructor := range all {
		constructor.Result, constructor.All, constructor.Index, constructor.Generalized = constructors[0].Result, all, i, true
		patterns = append(patterns, &typed.ConstructPattern{Constructor: constructor})
	}
	withoutBool := func(patterns ...typed.Pattern) Match {
		m := matchOf(patterns...)
		m.Inhabited = func(witness typed.Pattern, _ int) typed.Pattern {
			if witness.(*typed.ConstructPattern).Constructor.Name == "Bool" {
				return nil
			}
			return witness
		}
		return m
	}
	if partial, total := example(withoutBool(patterns[0])), example(withoutBool(patterns[0], patterns[2])); partial != "Any" || total != "" {
		t.Errorf("got %q and %q", partial, total)
	}
	for earlier, refutable := range map[typed.Pattern]bool{patterns[0]: false, or(patterns[0], patterns[2]): true} {
		m := withoutBool(earlier, anything)
		m.Cases[1].Refutation = true
		if failure := diag.Catch(func() { CheckUnused(m) }); (failure == nil) != refutable {
			t.Errorf("refutable is %v, but got %v", refutable, failure)
		}
	}
}

func TestFragile(t *testing.T) {
	for last, want := range map[typed.Pattern]int{anything: 1, or(b, c(anything)): 0} {
		m := matchOf(a, last)
		if err := m.Reporter.State.ParseWarnings("+4"); err != nil {
			t.Fatal(err)
		}
		if total := CheckExhaustive(m); !total || len(m.Reporter.Diagnostics()) != want {
			t.Errorf("got %v, want %d warnings", m.Reporter.Diagnostics(), want)
		}
	}
}

func TestCloseVariants(t *testing.T) {
	for _, hasDefault := range []bool{false, true} {
		context := types.NewContext()
		variant := context.NewVariant(&types.Row{More: context.NewVar(), Cases: []types.Case{{Tag: "A", Field: types.EitherField(true, nil, true)}}})
		patterns := []typed.Pattern{c(&typed.VariantPattern{Node: typed.Node{Type: variant}, Tag: "A"}), a, b}
		if hasDefault {
			patterns = append(patterns, c(anything))
		}
		CloseVariants(context, unexpanded, patterns)
		if closed := variant.Row().Closed; closed == hasDefault || example(matchOf(patterns...)) != "" {
			t.Errorf("with a default: %v, closed: %v", hasDefault, closed)
		}
	}
}

func TestHugeMatches(t *testing.T) {
	const n = 50_000
	var numbers []typed.Pattern
	for i := range n {
		numbers = append(numbers, tuple(number(i), a))
	}
	alternatives := make([]typed.Pattern, 60)
	for i := range alternatives {
		alternatives[i] = or(construct(0), construct(1))
	}
	for _, m := range []Match{matchOf(numbers...), matchOf(tuple(alternatives...))} {
		CheckUnused(m)
		if CheckExhaustive(m) || len(m.Reporter.Diagnostics()) != 1 {
			t.Errorf("got %v", m.Reporter.Diagnostics())
		}
	}
}

// A trial runs random matches on every value, and records what each value reaches.
type trial struct {
	random  *rand.Rand
	spans   source.Pos
	reached map[typed.Pattern]bool
}

func (tr *trial) locate(p typed.Pattern) typed.Pattern {
	tr.spans++
	p.Base().Span = source.Span{Start: tr.spans, End: tr.spans}
	return p
}

func (tr *trial) pattern(depth int, alternatives bool) typed.Pattern {
	switch choice := tr.random.IntN(7); {
	case choice < 2:
		return tr.locate(construct(choice))
	case choice == 2 && depth > 0:
		return tr.locate(c(tr.pattern(depth-1, true)))
	case choice == 3 && alternatives:
		return tr.locate(or(tr.pattern(depth, false), tr.pattern(depth, false)))
	}
	return tr.locate(&typed.AnyPattern{})
}

// matches returns the parts of p that take part in matching value, or nil.
func matches(p, value typed.Pattern) []typed.Pattern {
	parts := []typed.Pattern{p}
	var args, values []typed.Pattern
	switch p := p.(type) {
	case *typed.OrPattern:
		if left := matches(p.Left, value); left != nil {
			return left
		}
		return matches(p.Right, value)
	case *typed.TuplePattern:
		args, values = p.Elems, value.(*typed.TuplePattern).Elems
	case *typed.ConstructPattern:
		if p.Constructor != value.(*typed.ConstructPattern).Constructor {
			return nil
		}
		args, values = p.Args, value.(*typed.ConstructPattern).Args
	}
	for i, arg := range args {
		inner := matches(arg, values[i])
		if inner == nil {
			return nil
		}
		parts = append(parts, inner...)
	}
	return parts
}

func (tr *trial) run(cases []Case, value typed.Pattern) (handled bool) {
	for _, c := range cases {
		parts := matches(c.Pattern, value)
		for _, part := range parts {
			tr.reached[part] = true
		}
		if parts != nil && !c.Guarded {
			return true
		}
	}
	return false
}

func (tr *trial) appendUnreached(spans []source.Span, p typed.Pattern) []source.Span {
	if _, isOr := p.(*typed.OrPattern); !isOr && !tr.reached[p] {
		return append(spans, p.Base().Span)
	}
	typed.EachSubpattern(p, func(child typed.Pattern) { spans = tr.appendUnreached(spans, child) })
	return spans
}

func TestAgainstEveryValue(t *testing.T) {
	values := []typed.Pattern{a, b, c(a), c(b), c(c(a)), c(c(b)), c(c(c(a)))}
	for seed := range uint64(1500) {
		tr := &trial{random: rand.New(rand.NewPCG(seed, 0)), reached: map[typed.Pattern]bool{}}
		m := matchOf()
		for range 1 + tr.random.IntN(7) {
			p := tr.locate(tuple(tr.pattern(2, true), tr.pattern(2, true), tr.pattern(2, true)))
			m.Cases = append(m.Cases, Case{Pattern: p, Guarded: tr.random.IntN(6) == 0})
		}
		total := true
		for i := range 7 * 7 * 7 {
			total = tr.run(m.Cases, tuple(values[i%7], values[i/7%7], values[i/49])) && total
		}
		var got, want []source.Span
		for _, c := range m.Cases {
			want = tr.appendUnreached(want, c.Pattern)
		}
		CheckUnused(m)
		for _, d := range m.Reporter.Diagnostics() {
			got = append(got, d.Span)
		}
		if !slices.Equal(got, want) || CheckExhaustive(m) != total {
			t.Fatalf("seed %d: unused %v, want %v; total should be %v", seed, got, want, total)
		}
	}
}

func TestHardMatchIsTakenAsPartial(t *testing.T) {
	const columns, cases = 60, 260
	random := rand.New(rand.NewPCG(1, 1))
	var patterns []typed.Pattern
	for range cases {
		elems := slices.Repeat([]typed.Pattern{anything}, columns)
		for _, column := range random.Perm(columns)[:3] {
			elems[column] = []typed.Pattern{a, or(b, c(anything))}[random.IntN(2)]
		}
		patterns = append(patterns, tuple(elems...))
	}
	m := matchOf(patterns...)
	total := CheckExhaustive(m)
	CheckUnused(m)
	if found := m.Reporter.Diagnostics(); total || len(found) != 1 || !strings.Contains(found[0].Text, "too large to check") {
		t.Errorf("total is %v, with %v", total, found)
	}
}
