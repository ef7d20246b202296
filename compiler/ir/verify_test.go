package ir

import (
	"strings"
	"testing"
)

// Each case damages the well-formed unit in one place.
func TestVerifyFindsFaults(t *testing.T) {
	forms := readForms(t)
	for _, fault := range []struct{ old, replacement, want string }{
		{"global @Shop.stock", "global @Shop.big", "Shop.big is defined twice"},
		{"return(v2, v4)", "return(v2, v8)", "b3: return(v2, v8): v8 is not in scope"},
		{"return(v6)", "return(v5)", "v5 is not in scope"},
		{"return(v2, v4)", "return(v4, v2)", "the results do not fit the function"},
		{"jump(v8) b1", "jump(v2) b1", "the arguments do not fit the parameters"},
		{"jump(v8) b1", "jump(v1, v2) b0", "leads to the entry"},
		{"jump(0w) b1", "branch(v1) b1 b1", "a successor has parameters"},
		{"branch(v7) b2 b3", "branch(v7) b2", "the wrong number of successors"},
		{"branch(v7)", "branch(v5)", "needs one value"},
		{"wadd(v4, 1w)", "wadd(v4, 1)", "wrong operands or results"},
		{"cmp.below(v4, v5)", "cmp.below(v4, v1)", "mixed operands"},
		{"alloc.254", "alloc.0", "bad fields"},
		{"alloc.254 mutable(v4)", "box.boxint64(v4)", "the wrong sort of number"},
		{"(v1, 1.5d)", "(v1, 1)", "the arguments do not fit the callee"},
		{"v4:float, v5:word = call", "v4:float = call", "the results do not fit the callee"},
		{"-1 b1 4 b2", "4 b1 -1 b2", "the cases are out of order"},
		{"apply(v1, v4)", "add(v1, v4)", "the last instruction cannot raise"},
		{"v6 = caught()", "v6 = opaque(v1)", "no landing pad"},
		{"v4 = sibling.1(v2)", "v4 = caught()", "not at the start of a landing pad"},
		{"capture.0.1", "capture.1.1", "reads a captured value that is not there"},
		{"capture.0.1", "capture.0", "reads a captured value that is not there"},
		{"v1, v2 = closure", "v1 = closure", "one result for each member"},
		{"always group @Shop.even @Shop.odd", "always group @Shop.even", "not in its own group"},
		{"b0(v1, v2)\n  return(v1)", "b0(v1:float, v2)\n  return(v2)", "a closure's function needs values"},
		{"  raise(v3)\nb2()\n  unreachable()", "  jump() b2\nb2()\n  jump() b1", "a loop has two entries"},
	} {
		unit, err := Parse(strings.Replace(forms, fault.old, fault.replacement, 1))
		if err != nil {
			t.Fatalf("%s: %v", fault.replacement, err)
		}
		if err := Verify(unit); err == nil || !strings.Contains(err.Error(), fault.want) {
			t.Errorf("with %q: got %v, want %s", fault.replacement, err, fault.want)
		}
	}
}

// The text form cannot show this, since each definition there makes a new variable.
func TestVerifyFindsADuplicatedName(t *testing.T) {
	unit, err := Parse("func @f -> int\nb0(x)\n y = add(x, 1)\n z = add(x, 2)\n return(x)")
	if err != nil {
		t.Fatal(err)
	}
	instrs := unit.Funcs[0].Blocks[0].Instrs
	instrs[1].Dst = instrs[0].Dst
	if err := Verify(unit); err == nil || !strings.Contains(err.Error(), "defines a variable twice") {
		t.Errorf("got %v", err)
	}
}
