package random

// nestedType returns a type of small blocks within one another, which a function can return in registers.
func (g *generator) nestedType(depth int) *typ {
	if depth == 0 {
		return pick(g, intType, intType, intType, floatType, floatType, int64Type, tokenType, tokenType, shapeType, pointType, tagType)
	}
	inner := func() *typ { return g.nestedType(g.IntN(depth)) }
	return pick(g, compound(option, g.nestedType(depth-1)), compound(result, g.nestedType(depth-1), inner()), compound(tuple, inner(), inner()))
}

// builder returns a function that builds its nested result in several ways, and another that takes such results apart.
func (g *generator) builder() (*node, []variable) {
	outcome := g.nestedType(1 + g.IntN(3))
	params := g.freshAll([]*typ{intType, g.nestedType(0), pick(g, outcome.parts...)})
	f, user, outer := g.fresh(arrow(typesOf(params), outcome)), g.fresh(arrow([]*typ{intType}, intType)), g.scope
	defer func() { g.scope = outer }()
	g.scope = append(outer[:len(outer):len(outer)], params...)
	body := g.alternatives(outcome, params[0].name, 2)

	turn := g.fresh(intType)
	g.scope = append(outer[:len(outer):len(outer)], turn)
	call := g.operate(outcome, f.name+" "+turn.name+" % %", g.expr(params[1].typ, 1), g.expr(params[2].typ, 1))
	switch g.IntN(4) {
	case 0:
		call = tree(outcome, "if "+turn.name+" land 4 = 0 then % else %", call, g.alternatives(outcome, turn.name, 1))
	case 1:
		call = g.alternatives(outcome, turn.name, 2)
	}
	// A call between making and matching keeps the optimiser from sending each alternative straight to its arm.
	use := pick(g, "let made = % in ", "let made = % in pause (); ", "let made = !kept in kept := %; ")
	return tree(nil, "let"+pick(g, "[@inline never]", "[@inline never]", "")+" "+f.name+" "+g.declare(params)+" : "+outcome.text+" = %\n"+
			"let "+user.name+" first = let kept = ref "+outcome.simplest()+" in for "+turn.name+" = first land 1 to 7 do tick (); "+use+
			"note "+outcome.digestOf("made")+" done; 0", body, call),
		[]variable{f, user}
}

// alternatives returns one of several values that are built on the spot, as the bits of selector say.
func (g *generator) alternatives(t *typ, selector string, depth int) *node {
	if depth > 0 && !g.oneIn(4) {
		return tree(t, "if "+selector+" land "+[...]string{1: "1", 2: "2"}[depth]+" = 0 then % else %",
			g.alternatives(t, selector, depth-1), g.alternatives(t, selector, depth-1))
	}
	var built func(*typ, int) *node
	built = func(t *typ, _ int) *node {
		if t.form == base || g.oneIn(6) {
			return g.expr(t, g.IntN(2))
		}
		return g.construct(t, 1, built)
	}
	if !g.oneIn(3) {
		return g.construct(t, 1, built)
	}
	// A part that is used twice, or seen elsewhere too, must stay one block.
	shared, outer := g.fresh(pick(g, tokenType, pick(g, t.parts...))), g.scope
	value := built(shared.typ, 1)
	g.scope = append(outer[:len(outer):len(outer)], shared)
	defer func() { g.scope = outer }()
	return tree(t, "let "+shared.name+" = % in "+pick(g, "", "note "+shared.typ.digestOf(shared.name)+"; ")+"%", value, g.construct(t, 1, built))
}
