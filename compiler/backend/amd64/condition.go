package amd64

import (
	"caravan/compiler/backend/mir"
	"caravan/compiler/ir"
	"caravan/runtime/abi"
)

// test is a comparison, ready to become part of the instruction that depends on it.
type test struct {
	variant uint8
	cond    condition
	left    mir.Var // or zero, if the test has only its source
	right   source
	mask    int64
}

func (t test) negated() test {
	t.cond = t.cond.negated()
	return t
}

// addTest appends in, with the given operands and then those of t.
func (s *selector) addTest(in mir.Instr, t test, operands ...mir.Var) {
	in.Variant, in.Cond, in.Imm = t.variant, uint8(t.cond), t.mask
	var storage [4]mir.Var
	all := append(storage[:0], operands...)
	if t.left != 0 {
		all = append(all, t.left)
	}
	if t.variant == testCompare || t.variant == testFloat || t.variant == testMask {
		in.Flags |= mir.SlotUse
	}
	s.add(in, t.right, all...)
}

func isPredicate(op ir.Op) bool {
	return op == ir.OpCompare || op == ir.OpFloatCompare || op == ir.OpIsInt || op == ir.OpIsFloatArray
}

// testOf returns the test that the boolean v is true.
func (s *selector) testOf(v ir.Var) test {
	facts := &s.facts[v]
	if def := facts.def; def != nil && isPredicate(def.Op) && s.isWorthRepeating(def) {
		return s.predicate(def)
	}
	if s.raw(v) != 0 {
		return s.compareWith(facts.raw, ir.Ne, 0)
	}
	return s.compareTo(v, notEqual, immediate(1))
}

// isWorthRepeating reports whether testing again here is better than keeping the outcome of a predicate: it is, unless
// that keeps more variables alive, or a pointer that the program has finished with.
func (s *selector) isWorthRepeating(predicate *ir.Instr) bool {
	facts := &s.facts[predicate.Dst]
	if facts.calls == s.calls && s.closelyFollows(facts.block) {
		return true
	}
	revived := 0
	for _, v := range predicate.Args {
		if !s.f.IsConst(v) && s.facts[v].lastBlock < s.block.ID {
			if revived++; s.f.Kind(v).MayPoint() {
				return false
			}
		}
	}
	return revived <= 1
}

func (s *selector) predicate(in *ir.Instr) test {
	switch in.Op {
	case ir.OpIsInt:
		return s.maskTest(in.Args[0], 1)
	case ir.OpIsFloatArray:
		return s.tagTest(in.Args[0], equal, abi.DoubleArrayTag)
	case ir.OpFloatCompare:
		return s.floatComparison(ir.Cond(in.Imm), in.Args[0], in.Args[1])
	}
	return s.comparison(ir.Cond(in.Imm), in.Args[0], in.Args[1])
}

// maskTest returns the test that v has one of the bits of mask.
func (s *selector) maskTest(v ir.Var, mask int64) test {
	t := test{variant: testMask, cond: notEqual, mask: mask}
	if s.isFoldableLoad(v) {
		t.right = s.source(v)
	} else {
		t.right = inReg(s.reg(v))
	}
	return t
}

func (s *selector) tagTest(block ir.Var, cond condition, tag int64) test {
	return test{variant: testByte, cond: cond, right: source{mode: modeMemory | modeImmediate, imm: tag, address: s.field(block, -1)}}
}

func (s *selector) compareWith(x mir.Var, cond ir.Cond, n int64) test {
	return test{variant: testCompare, cond: conditionOf(cond), left: x, right: s.numberSource(n)}
}

// compareTo compares x with a source that is not memory if x is.
func (s *selector) compareTo(x ir.Var, cond condition, y source) test {
	if at := s.facts[x].form; y.isConst() && s.isFoldableLoad(x) && (at.sym == 0 || y.sym == 0) {
		at.sym |= y.sym
		return test{variant: testMemory, cond: cond, right: source{mode: modeMemory | y.mode, imm: y.imm, address: at}}
	}
	return test{variant: testCompare, cond: cond, left: s.reg(x), right: y}
}

func (s *selector) comparison(cond ir.Cond, x, y ir.Var) test {
	// An index is odd, so it is below a length exactly if it is below the length less one.
	if facts := &s.facts[y]; facts.loose != 0 && facts.boundUses == facts.uses {
		if n, ok := s.number(x); ok {
			return s.compareWith(facts.loose, cond.Swapped(), n)
		}
		return test{variant: testCompare, cond: conditionOf(cond), left: s.reg(x), right: inReg(facts.loose)}
	}
	if !s.f.IsConst(y) && (s.f.IsConst(x) || s.isFoldableLoad(x) && !s.isFoldableLoad(y)) {
		cond, x, y = cond.Swapped(), y, x
	}
	if n, ok := s.number(y); ok {
		if t, ok := s.numberComparison(cond, x, n); ok {
			return t
		}
	}
	if s.isCheaperUntagged(cond, x, y) || s.isCheaperUntagged(cond, y, x) {
		return test{variant: testCompare, cond: conditionOf(cond), left: s.untag(x), right: inReg(s.untag(y))}
	}
	return s.compareTo(x, conditionOf(cond), s.source(y))
}

// isCheaperUntagged reports whether comparing x and y untagged saves tagging x. If x is a string's length, the access
// that follows needs y untagged anyway.
func (s *selector) isCheaperUntagged(cond ir.Cond, x, y ir.Var) bool {
	if s.facts[x].raw == 0 || s.facts[x].uses != 1 {
		return false
	}
	return s.raw(y) != 0 || cond >= ir.Below && s.definition(x, ir.OpStringLength) != nil
}

// numberComparison finds the special ways to compare x with the bits n.
func (s *selector) numberComparison(cond ir.Cond, x ir.Var, n int64) (test, bool) {
	facts := &s.facts[x]
	isEquality := cond == ir.Eq || cond == ir.Ne
	switch def := facts.def; {
	case def == nil:
	case def.Op == ir.OpBlockTag && s.isAbsorbable(x) && uint64(n>>1) <= 0xff:
		if !isEquality && cond < ir.Below {
			cond += ir.Below - ir.Lt
		}
		return s.tagTest(def.Args[0], conditionOf(cond), n>>1), true
	case isPredicate(def.Op) && isEquality && (n == 1 || n == 3):
		t := s.testOf(x)
		if (cond == ir.Eq) != (n == 3) {
			t = t.negated()
		}
		return t, true
	case (def.Op == ir.OpAnd && n == 1 || def.Op == ir.OpWordAnd && n == 0) && isEquality && s.isAbsorbable(x):
		if mask, ok := s.number(def.Args[1]); ok && fits32(mask) {
			t := s.maskTest(def.Args[0], mask-n)
			t.cond = conditionOf(cond)
			return t, true
		}
	case def.Op == ir.OpMod && isEquality && s.isAbsorbable(x) && s.hasRemainderTest(def, n>>1):
		t := s.remainderTest(def, n>>1)
		if cond == ir.Ne {
			t = t.negated()
		}
		return t, true
	case s.raw(x) != 0:
		return s.compareWith(facts.raw, cond, n>>1), true
	case facts.loose != 0 && facts.uses == 1 && (cond == ir.Above || cond == ir.BelowEq):
		return s.compareWith(facts.loose, cond, n), true
	}
	return test{}, false
}

func (s *selector) floatComparison(cond ir.Cond, x, y ir.Var) test {
	switch cond {
	case ir.Eq:
		return test{variant: testFloatEqual, cond: parity, left: s.reg(x), right: inReg(s.reg(y))}
	case ir.Ne:
		return s.floatComparison(ir.Eq, x, y).negated()
	case ir.Lt, ir.Le:
		return s.floatComparison(cond.Swapped(), y, x)
	}
	// Only the "above" conditions are false for NaN.
	t := test{variant: testFloat, cond: above, left: s.reg(x), right: s.source(y)}
	if cond == ir.Ge {
		t.cond = aboveEq
	}
	return t
}

// boolean computes the result of a predicate as a value.
func (s *selector) boolean(in *ir.Instr) {
	bit := s.temp()
	s.addTest(mir.Instr{Op: opSet, Defs: 1, Flags: mir.Pure}, s.predicate(in), bit)
	s.defineTagged(in.Dst, bit, true)
}

func (s *selector) choose(in *ir.Instr) {
	t := s.testOf(in.Args[0])
	s.addTest(mir.Instr{Op: opSelect, Defs: 1, Flags: mir.Pure | mir.Prefers}, t, mir.Var(in.Dst), s.reg(in.Args[1]), s.reg(in.Args[2]))
}

func (s *selector) branchOn(v ir.Var, yes, no mir.BlockID) {
	if n, ok := s.number(v); ok && n == 1 {
		s.jump(no)
	} else if ok {
		s.jump(yes)
	} else {
		// An array whose type is unknown seldom holds floats.
		if s.definition(v, ir.OpIsFloatArray) != nil && s.blocks[yes].preds == 1 {
			s.m.Blocks[yes].Cold = true
		}
		s.branch(s.testOf(v), yes, no)
	}
}

func (s *selector) branch(t test, yes, no mir.BlockID) {
	if yes == no {
		s.jump(yes)
		return
	}
	// The first successor is laid out first. A value is more often a block than not, and seldom a given number.
	if t.variant == testMask && t.mask == 1 && t.cond == notEqual || t.variant == testCompare && t.cond == equal && t.right.isConst() {
		t, yes, no = t.negated(), no, yes
	}
	s.addTest(mir.Instr{Op: opBranch}, t)
	s.m.End(yes, no)
}
