package random

import "strings"

// tester returns a function that tests an unknown value against constants, which gives each test code of its own, and
// tries it on them all.
func (g *generator) tester() (*node, []variable) {
	t := pick(g, intType, intType, stringType, compound(option, intType), compound(tuple, intType, boolType), compound(list, intType))
	var constants []string
	for _, n := range intType.constants {
		switch t.form {
		case option:
			constants = append(constants, "(Some "+n+")", "None")
		case tuple:
			constants = append(constants, "("+n+", "+pick(g, boolType.constants...)+")")
		case list:
			constants = append(constants, "["+n+"]", "["+n+"; 1]", "[]")
		default:
			constants = append(constants, pick(g, t.constants...))
		}
	}
	tests := []string{"x = #", "x <> #", "# = x", "x < #", "compare x # >= 0"}
	if t == intType {
		constants = append(constants, "6", "12", "(-21)", "10", "(max_int - 3)", "(min_int + 4)")
		tests = append(tests, "x mod # = 0", "x mod # = 0", "x mod # <> 0", "x mod # = 1", "x / # > 1", "(x lsr 1) mod # = 2", "x land # = 0")
	}
	f := g.fresh(arrow([]*typ{unitType}, unitType))
	item := tree(nil, "let[@inline never] test (x : "+t.text+") =")
	for range 6 {
		test := leaf(boolType, pick(g, tests...), pick(g, constants...))
		item.template, item.children = item.template+" (try note (if % then 1 else 2) with Division_by_zero -> ());", append(item.children, test)
	}
	item.template += " ()\nlet " + f.name + " () = tick (); List.iter test [ " + strings.Join(constants, "; ") + " ]"
	return item, []variable{f}
}
