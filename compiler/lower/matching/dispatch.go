package matching

import (
	"cmp"
	"math"
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/lower/emit"
	"caravan/compiler/types"
)

// choice is where the code goes for one head.
type choice struct {
	head
	target *emit.Label
}

// dispatch ends the block with the test t of v. A nil otherwise says that one of the choices must apply.
func (m *matcher) dispatch(t *test, v ir.Var, choices []choice, otherwise *emit.Label) {
	f := m.f
	if t.family == lazyValues || otherwise == nil && sameTarget(choices) {
		f.Goto(choices[0].target)
		return
	}
	slices.SortFunc(choices, func(a, b choice) int {
		return cmp.Or(cmp.Compare(rank(a.isBlock), rank(b.isBlock)), cmp.Compare(a.number, b.number))
	})
	switch t.family {
	case integers:
		m.onInteger(v, choices, otherwise)
	case arrays:
		m.onInteger(f.Op(ir.OpLength, ir.Int, v), choices, otherwise)
	case constructors:
		m.onConstructor(v, t.constructor(), choices, otherwise)
	case variants:
		m.onConstructor(v, nil, choices, otherwise)
	case extensions:
		slot := m.host.Extension(t.constructor().Extension, t.pattern.Base().Env)
		if choices[0].isBlock {
			v = f.Field(v, 0, ir.Value)
		}
		f.If(f.Compare(ir.Eq, v, slot), choices[0].target, otherwise)
	case texts:
		m.onString(v, choices, otherwise)
	case floats:
		x := f.Unbox(ir.BoxedFloat, v)
		m.inTurn(choices, otherwise, func(c choice) ir.Var {
			return f.OpImm(ir.OpFloatCompare, int64(ir.Eq), ir.Int, x, f.Float(math.Float64frombits(uint64(c.number))))
		})
	default:
		m.onWord(f.Unbox(t.family.kind(), v), choices, otherwise)
	}
}

func rank(b bool) int {
	if b {
		return 1
	}
	return 0
}

func sameTarget(choices []choice) bool {
	return !slices.ContainsFunc(choices, func(c choice) bool { return c.target != choices[0].target })
}

// inTurn tries the choices one after the other.
func (m *matcher) inTurn(choices []choice, otherwise *emit.Label, applies func(choice) ir.Var) {
	if otherwise == nil {
		last := len(choices) - 1
		choices, otherwise = choices[:last], choices[last].target
	}
	for _, c := range choices {
		var next emit.Label
		m.f.If(applies(c), c.target, &next)
		m.f.Place(&next)
	}
	m.f.Goto(otherwise)
}

// onConstructor dispatches on a value of the type of sample, or on a polymorphic variant if that is nil.
func (m *matcher) onConstructor(v ir.Var, sample *types.Constructor, choices []choice, otherwise *emit.Label) {
	f := m.f
	split := len(choices)
	if i := slices.IndexFunc(choices, func(c choice) bool { return c.isBlock }); i >= 0 {
		split = i
	}
	sides := [2][]choice{choices[:split], choices[split:]}
	others := [2]*emit.Label{otherwise, otherwise}
	if sample != nil {
		sides[0], others[0] = complete(sides[0], sample.Constants, otherwise)
		sides[1], others[1] = complete(sides[1], sample.Blocks, otherwise)
	}
	possible := func(side int) bool { return len(sides[side]) > 0 || others[side] != nil }
	var labels [2]emit.Label
	switch {
	case !possible(1):
		f.Goto(&labels[0])
	case !possible(0):
		f.Goto(&labels[1])
	case len(choices) == 1 && split == 1 && others[0] != nil:
		f.If(f.Compare(ir.Eq, v, f.Int(choices[0].number)), choices[0].target, otherwise)
	default:
		f.If(f.Op(ir.OpIsInt, ir.Int, v), &labels[0], &labels[1])
	}
	for side, choices := range sides {
		f.Place(&labels[side])
		switch {
		case !f.Live():
		case len(choices) == 0:
			f.Goto(others[side])
		case others[side] == nil && sameTarget(choices):
			f.Goto(choices[0].target)
		case side == 0:
			m.onInteger(v, choices, others[side])
		case sample == nil:
			m.onInteger(f.Field(v, 0, ir.Int), choices, others[side])
		default:
			m.onInteger(f.Op(ir.OpBlockTag, ir.Int, v), choices, others[side])
		}
	}
}

// complete drops otherwise if the choices cover, or can cheaply be made to cover, all count tags. That saves a range check.
func complete(choices []choice, count int, otherwise *emit.Label) ([]choice, *emit.Label) {
	choices = slices.DeleteFunc(slices.Clone(choices), func(c choice) bool { return c.number >= int64(count) })
	switch {
	case len(choices) == count:
		return choices, nil
	case otherwise == nil || len(choices) < 3 || count > 4*len(choices):
		return choices, otherwise
	}
	all := make([]choice, count)
	for tag := range all {
		all[tag] = choice{head{number: int64(tag)}, otherwise}
	}
	for _, c := range choices {
		all[c.number] = c
	}
	return all, nil
}

// onInteger dispatches on a tagged integer, given choices in ascending order.
func (m *matcher) onInteger(v ir.Var, choices []choice, otherwise *emit.Label) {
	f := m.f
	first, last := choices[0], choices[len(choices)-1]
	switch {
	case len(choices) == 1 || len(choices) == 2 && otherwise == nil:
		m.inTurn(choices, otherwise, func(c choice) ir.Var { return f.Compare(ir.Eq, v, f.Int(c.number)) })
	case otherwise != nil && sameTarget(choices) && last.number-first.number == int64(len(choices)-1):
		distance := f.Op(ir.OpSub, ir.Int, v, f.Int(first.number))
		f.If(f.Compare(ir.Below, distance, f.Int(int64(len(choices)))), first.target, otherwise)
	default:
		cases, targets := make([]int64, len(choices)), make([]*emit.Label, len(choices))
		for i, c := range choices {
			cases[i], targets[i] = c.number, c.target
		}
		f.Table(v, cases, targets, otherwise)
	}
}

// onWord searches ascending choices for an untagged word.
func (m *matcher) onWord(word ir.Var, choices []choice, otherwise *emit.Label) {
	f := m.f
	if len(choices) <= 3 {
		m.inTurn(choices, otherwise, func(c choice) ir.Var { return f.Compare(ir.Eq, word, f.Word(c.number)) })
		return
	}
	var low, high emit.Label
	middle := len(choices) / 2
	f.If(f.Compare(ir.Lt, word, f.Word(choices[middle].number)), &low, &high)
	f.Place(&low)
	m.onWord(word, choices[:middle], otherwise)
	f.Place(&high)
	m.onWord(word, choices[middle:], otherwise)
}

func (m *matcher) onString(v ir.Var, choices []choice, otherwise *emit.Label) {
	m.byKey(choices, func(text string) int64 { return int64(len(text)) },
		func(lengths []choice) { m.onInteger(m.f.Op(ir.OpStringLength, ir.Int, v), lengths, otherwise) },
		func(group []choice) { m.onContents(v, 0, group, otherwise) })
}

// onContents dispatches among strings of v's length that agree with it before offset.
func (m *matcher) onContents(v ir.Var, offset int, choices []choice, otherwise *emit.Label) {
	if offset >= len(choices[0].text) {
		m.f.Goto(choices[0].target)
		return
	}
	word := m.f.LoadWord(v, offset)
	m.byKey(choices, func(text string) int64 { return emit.WordAt(text, offset) },
		func(words []choice) { m.onWord(word, words, otherwise) },
		func(group []choice) { m.onContents(v, offset+8, group, otherwise) })
}

// byKey groups strings by a key, has test choose among the keys, and finishes each group with within.
func (m *matcher) byKey(choices []choice, key func(string) int64, test, within func([]choice)) {
	slices.SortStableFunc(choices, func(a, b choice) int { return cmp.Compare(key(a.text), key(b.text)) })
	var keys []choice
	var starts []int
	for i, c := range choices {
		if k := key(c.text); i == 0 || k != keys[len(keys)-1].number {
			keys, starts = append(keys, choice{head{number: k}, &emit.Label{}}), append(starts, i)
		}
	}
	starts = append(starts, len(choices))
	test(keys)
	for i, k := range keys {
		m.f.Place(k.target)
		within(choices[starts[i]:starts[i+1]])
	}
}
