package random

import (
	"slices"
	"strings"
)

// control returns an expression of any type that binds, branches, loops or handles.
func (g *generator) control(t *typ, depth int) *node {
	sub := func(t *typ, vars ...variable) *node { return g.under(t, depth-1, vars...) }
	switch g.IntN(22) {
	case 0, 1, 2:
		v := g.fresh(g.handyType())
		return tree(t, "let "+v.name+" : "+v.typ.text+" = % in %", sub(v.typ), sub(t, v))
	case 3, 4:
		return tree(t, "if % then % else %", sub(boolType), sub(t), sub(t))
	case 5, 6, 7:
		return g.match(t, depth)
	case 8:
		return tree(t, "%; %", sub(unitType), sub(t))
	case 9:
		definition, defined := g.function(pick(g, t, g.handyType()), depth-1)
		return tree(t, "% in %", definition, sub(t, defined...))
	case 10:
		definition, defined := g.recursiveGroup(depth - 1)
		outcome := g.fresh(defined[0].typ.after(len(defined[0].typ.parts) - 1))
		return tree(t, "% in let "+outcome.name+" = % in %", definition, g.call(defined[0], len(defined[0].typ.parts)-1, depth-1),
			sub(t, append(defined, outcome)...))
	case 11, 12:
		return g.loop(t, depth)
	case 13:
		n := g.fresh(intType)
		return tree(t, "try % with Oops "+n.name+" -> % | Division_by_zero | Invalid_argument _ -> %", sub(t), sub(t, n), sub(t))
	case 14:
		return tree(t, "if % then "+pick(g, "raise", "raise_notrace")+" (Oops %) else %", sub(boolType), sub(intType), sub(t))
	case 15:
		n := g.fresh(intType)
		return tree(t, "try % with effect Ask "+n.name+", k -> Effect.Deep."+pick(g, "continue k %", "continue k %", "discontinue k (Oops %)"),
			sub(t), sub(intType, n))
	case 16, 17:
		return g.distantRaise(t, depth)
	case 18:
		return tree(t, "Fun.protect ~finally:(fun () -> note 5) (fun () -> %)", sub(t))
	case 19, 20:
		return g.accumulator(t, depth)
	}
	return g.identity(t, depth)
}

// distantRaise raises an exception of its own through several frames and handlers, to a handler that reads its payload
// and a variable that changed on the way.
func (g *generator) distantRaise(t *typ, depth int) *node {
	name, payload, progress := "E"+g.fresh(nil).name, g.fresh(g.handyType()), g.fresh(intType)
	cell := progress.name + "_cell"
	return tree(t, "let exception "+name+" of "+payload.typ.text+" in let "+cell+" = ref (% land 7) in try incr "+cell+"; "+
		pick(g, "descend", "descend_guarded")+" !"+cell+" (fun () -> incr "+cell+"; if % then "+pick(g, "raise", "raise_notrace")+" ("+name+" %) else %) "+
		"with "+name+" "+payload.name+" -> let "+progress.name+" = !"+cell+" in %",
		g.expr(intType, depth-2), g.expr(boolType, depth-1), g.expr(payload.typ, depth-1), g.expr(t, depth-1), g.under(t, depth-1, payload, progress))
}

// loop updates a reference, which the body may also read, capture or pass on.
func (g *generator) loop(t *typ, depth int) *node {
	cell, index, current := g.fresh(compound(ref, t)), g.fresh(intType), g.fresh(t)
	visible := []variable{index, current}
	if g.oneIn(4) {
		visible = append(visible, cell)
	}
	step := "tick (); let " + current.name + " = !" + cell.name + " in " + cell.name + " := %"
	start := "let " + cell.name + " : " + cell.typ.text + " = ref % in "
	initial, body := g.expr(t, depth-1), g.under(t, depth-1, visible...)
	switch g.IntN(4) {
	case 0:
		element := g.fresh(g.handyType())
		bounds := pick(g, "0 to Array.length cells - 1", "Array.length cells - 1 downto 0", "0 to Array.length cells", "-1 to Array.length cells - 1")
		return tree(t, start+"let cells = % in (try for "+index.name+" = "+bounds+" do let "+element.name+" = cells.("+index.name+
			pick(g, "", "", " - 1", " + 1")+") in "+step+" done with Invalid_argument _ -> note 1); !"+cell.name,
			initial, g.expr(compound(array, element.typ), depth-1), g.under(t, depth-1, append(visible, element)...))
	case 1:
		return tree(t, start+"let left = ref (% land 3) in while !left > 0 do decr left; let "+index.name+" = !left in "+step+" done; !"+cell.name,
			initial, g.expr(intType, depth-1), body)
	}
	return tree(t, start+"for "+index.name+" = "+pick(g, "0 to % land 3", "% land 3 downto 1", "max_int - (% land 3) to max_int")+" do "+step+" done; !"+cell.name,
		initial, g.expr(intType, depth-1), body)
}

// identity notes whether a block that has passed through joins and a loop is still the same block.
func (g *generator) identity(t *typ, depth int) *node {
	return tree(t, "let first = (Sys.opaque_identity 1, %) in let kept = ref (if % then first else (Sys.opaque_identity 1, snd first)) in "+
		"let last = ref first in for i = 1 to % land 3 do last := !kept; if i = 2 then kept := (i, fst !kept) done; "+
		"note (Bool.to_int (!kept == first) + 2 * Bool.to_int (!kept == !last) + snd !kept); %",
		g.expr(intType, depth-1), g.expr(boolType, depth-1), g.expr(intType, depth-1), g.expr(t, depth-1))
}

// accumulator has a loop replace a block, which may have come from elsewhere, with fresh ones made of its parts. What is
// left must be the first block only if no turn replaced it.
func (g *generator) accumulator(t *typ, depth int) *node {
	held := pick(g, tokenType, pointType, compound(tuple, intType, floatType), compound(tuple, tokenType, intType))
	var next string
	switch {
	case held == tokenType:
		next = "{ serial = !held.serial + turn }"
	case held == pointType:
		next = "{ x = !held.y +. float_of_int turn; y = !held.x }"
	case held.parts[0] == intType:
		next = "(fst !held + turn, snd !held *. 2.)"
	default:
		next = "(fst !held, snd !held + turn)"
	}
	last, outcome := g.fresh(held), "!held"
	if held == pointType {
		// A loop takes a float record apart on entry only if nothing needs it whole.
		outcome = "{ x = !held.x; y = float_of_int turns }"
	}
	return tree(t, "let first = Sys.opaque_identity % in let turns = % land 3 in let held = ref first in for turn = 1 to turns do "+
		pick(g, "", "if turn <> 1 then ")+"held := "+next+" done; let "+last.name+" = Sys.opaque_identity "+outcome+" in "+
		"note (Bool.to_int ("+last.name+" == first)); %", g.expr(held, depth-1), g.expr(intType, depth-1), g.under(t, depth-1, last))
}

func (g *generator) match(t *typ, depth int) *node {
	subject := g.handyType()
	for subject.form == function || subject.form == sequence || subject.form == object {
		subject = g.anyType(2)
	}
	n := tree(t, "match (% : "+subject.text+") with", g.expr(subject, depth-1))
	arms := 1 + g.IntN(3)
	if (subject == intType || subject == stringType || subject == shapeType || subject.form == tuple) && g.oneIn(4) {
		arms, depth = 12, 2
	}
	for arm := range arms + 1 {
		var bound []variable
		pattern := g.pattern(subject, 3, arm < arms, &bound)
		if n.template += " | " + pattern; arm < arms && g.oneIn(5) {
			n.template, n.children = n.template+" when %", append(n.children, g.under(boolType, 1, bound...))
		}
		n.template, n.children = n.template+" -> %", append(n.children, g.under(t, depth-1, bound...))
	}
	if g.oneIn(6) {
		n.template, n.children = n.template+" | exception Oops _ -> %", append(n.children, g.expr(t, depth-1))
	}
	return n
}

// pattern returns a pattern for t, which always matches unless refutable is set, and adds its variables to bound.
func (g *generator) pattern(t *typ, depth int, refutable bool, bound *[]variable) string {
	inner := func(t *typ) string { return g.pattern(t, depth-1, refutable && g.oneIn(2), bound) }
	var text string
	switch {
	case depth == 0:
	case t.form == tuple:
		parts := make([]string, len(t.parts))
		for i, part := range t.parts {
			parts[i] = inner(part)
		}
		text = strings.Join(parts, ", ")
	case t == pointType:
		text = "{ x = " + inner(floatType) + "; y = " + inner(floatType) + " }"
	case !refutable:
	case t == intType:
		literals := slices.DeleteFunc(slices.Clone(t.constants), func(c string) bool { return strings.Contains(c, "_") })
		if text = pick(g, literals...) + pick(g, "", " | 4 | 5"); !g.portable {
			text += pick(g, "", "", " | 4611686018427387903", " | -4611686018427387904")
		}
	case t == stringType || t == boolType:
		text = pick(g, t.constants...)
	case t == shapeType:
		text = pick(g, func() string { return pick(g, "Dot", "Dot | Blank") }, func() string { return "Line " + inner(intType) },
			func() string { return "Disc (" + inner(floatType) + ", " + inner(intType) + ")" },
			func() string { return "Pair (" + inner(t) + ", " + inner(t) + ")" })()
	case t == tagType:
		text = pick(g, func() string { return pick(g, "`Off", "`On | `Off") }, func() string { return "`Count " + inner(intType) },
			func() string { return "`Mass " + inner(floatType) })()
	case t.form == option && !g.oneIn(4):
		text = "Some " + inner(t.parts[0])
	case t.form == option:
		text = "None"
	case t.form == result && !g.oneIn(4):
		text = "Ok " + inner(t.parts[0])
	case t.form == result:
		text = "Error " + inner(t.parts[1])
	case t.form == list:
		text = inner(t.parts[0]) + " :: " + inner(t)
	case t.form == array:
		text = "[| " + inner(t.parts[0]) + "; _ |]"
	}
	if text != "" && !g.oneIn(6) {
		return "(" + text + ")"
	}
	v := g.fresh(t)
	if *bound = append(*bound, v); text != "" {
		// The annotation keeps the alias from being more general than its uses expect.
		return "(((" + text + ") : " + t.text + ") as " + v.name + ")"
	}
	return v.name
}
