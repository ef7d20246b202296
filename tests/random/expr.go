package random

import (
	"slices"
	"strings"
)

// operate fills a template whose children OCaml may evaluate in any order.
func (g *generator) operate(t *typ, template string, operands ...*node) *node {
	if !g.portable || len(operands) < 2 {
		return tree(t, template, operands...)
	}
	var bindings string
	for _, operand := range operands {
		name := g.fresh(nil).name
		bindings += "let " + name + " : " + operand.typ.text + " = % in "
		template = strings.Replace(template, "%", name, 1)
	}
	return tree(t, bindings+template, operands...)
}

// with fills a template with new expressions of the given types.
func (g *generator) with(t *typ, depth int, template string, types ...*typ) *node {
	operands := make([]*node, len(types))
	for i, operand := range types {
		operands[i] = g.expr(operand, depth-1)
	}
	return g.operate(t, template, operands...)
}

// recent picks a variable that satisfies accept, favouring the innermost.
func (g *generator) recent(accept func(*typ) bool) (found variable, ok bool) {
	for _, v := range slices.Backward(g.scope) {
		if accept(v.typ) {
			if found, ok = v, true; g.oneIn(2) {
				break
			}
		}
	}
	return found, ok
}

// handyType returns the type of something in scope, or else any.
func (g *generator) handyType() *typ {
	if v, ok := g.recent(func(*typ) bool { return true }); ok && !g.oneIn(3) {
		if v.typ.form == function && !g.oneIn(4) {
			return v.typ.after(len(v.typ.parts) - 1)
		}
		return v.typ
	}
	return g.anyType(2)
}

func (g *generator) expr(t *typ, depth int) *node {
	if v, ok := g.recent(func(other *typ) bool { return other.text == t.text }); ok && (depth <= 0 && !g.oneIn(6) || g.oneIn(5)) {
		return leaf(t, v.name)
	}
	if depth <= 0 {
		return g.construct(t, 0, g.expr)
	}
	switch g.IntN(10) {
	case 0, 1:
		return g.construct(t, depth, g.expr)
	case 2, 3, 4:
		given := 0
		if f, ok := g.recent(func(f *typ) bool {
			for count := 1; f.form == function && count < len(f.parts); count++ {
				if f.after(count).text == t.text {
					given = count
					return true
				}
			}
			return false
		}); ok {
			return g.call(f, given, depth)
		}
		fallthrough
	case 5, 6:
		return g.operation(t, depth)
	}
	return g.control(t, depth)
}

func (g *generator) call(f variable, given, depth int) *node {
	if given > 1 && g.oneIn(4) {
		early := 1 + g.IntN(given-1)
		partial := g.fresh(f.typ.after(early))
		return tree(f.typ.after(given), "let "+partial.name+" = % in %", g.call(f, early, depth), g.call(partial, given-early, depth))
	}
	return g.with(f.typ.after(given), depth-given/5, f.name+strings.Repeat(" %", given), f.typ.parts[:given]...)
}

// inert returns an expression that cannot raise.
func (g *generator) inert(t *typ, depth int) *node { return g.construct(t, depth, g.inert) }

// construct builds a value from its parts.
func (g *generator) construct(t *typ, depth int, part func(*typ, int) *node) *node {
	build := func(template string, types ...*typ) *node {
		operands := make([]*node, len(types))
		for i, operand := range types {
			operands[i] = part(operand, depth-1)
		}
		return g.operate(t, template, operands...)
	}
	several := func(open, close string) *node {
		count := 1 + g.IntN(3)
		return build(open+strings.Repeat("%; ", count)+close, slices.Repeat(t.parts, count)...)
	}
	switch {
	case t == rowType:
		return build("{ key = %; weight = %; name = % }", intType, floatType, stringType)
	case t == hooksType && depth > 0:
		return build("{ before = %; act = % }", arrow([]*typ{intType}, intType), arrow([]*typ{intType}, intType))
	case t == pointType:
		return build("{ x = %; y = % }", floatType, floatType)
	case t == shapeType && depth > 0:
		return pick(g, func() *node { return build("Line %", intType) }, func() *node { return build("Disc (%, %)", floatType, intType) },
			func() *node { return build("Pair (%, %)", t, t) })()
	case t == tagType && depth > 0:
		return pick(g, func() *node { return build("(`Count % : tag)", intType) }, func() *node { return build("(`Mass % : tag)", floatType) })()
	case t.form == base:
		return leaf(t, pick(g, "#", "#", "Sys.opaque_identity #"), pick(g, t.constants...))
	case t.form == tuple:
		return build("%"+strings.Repeat(", %", len(t.parts)-1), t.parts...)
	case t.form == function:
		params := g.freshAll(t.parts[:1+g.IntN(len(t.parts)-1)])
		return tree(t, "fun "+g.declare(params)+" -> %", g.under(t.after(len(params)), depth-1, params...))
	case t.form == delayed:
		return tree(t, "lazy %", g.expr(t.parts[0], depth-1))
	case t.form == object:
		return tree(t, "(% : "+t.text+")", g.members(t.parts[0], depth, part(t.parts[0], depth-1)))
	case t.form == ref:
		return build("ref %", t.parts...)
	case g.oneIn(4):
		return leaf(t, t.simplest())
	case t.form == option:
		return build("Some %", t.parts...)
	case t.form == result && g.oneIn(3):
		return build("(Error % : "+t.text+")", t.parts[1])
	case t.form == result:
		return build("(Ok % : "+t.text+")", t.parts[0])
	case t.form == list:
		return several("[ ", "]")
	case t.form == array:
		return several("[| ", "|]")
	}
	return several("List.to_seq [ ", "]")
}
