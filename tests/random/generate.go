package random

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

type variable struct {
	name string
	typ  *typ
}

type generator struct {
	*rand.Rand
	// portable keeps to what ocamlopt defines and gets right.
	portable bool
	scope    []variable
	names    int
}

// Generate returns the program for a seed. Its modules' names start with prefix. If portable is set, what it prints does
// not depend on the order in which a compiler evaluates operands, and it has no pattern of an extreme int, which
// ocamlopt can fail to match.
func Generate(seed uint64, prefix string, portable bool) *Program {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), portable: portable}
	p := &Program{}
	for i := range 2 {
		m := &module{name: prefix + string(rune('a'+i))}
		outer := len(g.scope)
		if i == 0 {
			m.items = append(m.items, leaf(nil, "let () = checksum := 0"))
		}
		for range 1 + g.IntN(2) {
			m.items = append(m.items, g.item())
		}
		for _, v := range g.scope[outer:] {
			m.items = append(m.items, tree(nil, `let () = guard "`+m.name+"."+v.name+`" (fun () -> %)`, g.observe(v)))
		}
		for j := outer; j < len(g.scope); j++ {
			g.scope[j].name = m.name + "." + g.scope[j].name
		}
		p.modules = append(p.modules, m)
	}
	return p
}

func pick[T any](source interface{ IntN(int) int }, choices ...T) T {
	return choices[source.IntN(len(choices))]
}

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *generator) fresh(t *typ) variable {
	g.names++
	return variable{"v" + strconv.Itoa(g.names), t}
}

func (g *generator) freshAll(types []*typ) []variable {
	vars := make([]variable, len(types))
	for i, t := range types {
		vars[i] = g.fresh(t)
	}
	return vars
}

// under returns an expression that may use vars.
func (g *generator) under(t *typ, depth int, vars ...variable) *node {
	outer := g.scope
	g.scope = append(slices.Clip(outer), vars...)
	defer func() { g.scope = outer }()
	return g.expr(t, depth)
}

func (g *generator) anyType(depth int) *typ {
	if depth == 0 || g.oneIn(2) {
		return pick(g, baseTypes...)
	}
	switch f := pick(g, tuple, tuple, option, option, result, result, list, array, ref, ref, sequence, sequence, delayed, object, function, function, function); f {
	case tuple:
		return compound(f, g.types(2+g.IntN(2), depth-1)...)
	case option:
		return compound(f, g.payloadType(depth-1))
	case result:
		return compound(f, g.payloadType(depth-1), pick(g, intType, g.payloadType(depth-1)))
	case function:
		return arrow(g.types(1+g.IntN(3), depth-1), g.anyType(depth-1))
	default:
		return compound(f, g.anyType(depth-1))
	}
}

// payloadType favours options and results within one another, which the optimiser keeps in registers.
func (g *generator) payloadType(depth int) *typ {
	inner := g.anyType(depth)
	return pick(g, inner, inner, inner, compound(option, inner), compound(result, inner, shapeType), compound(tuple, inner, intType))
}

func (g *generator) types(count, depth int) []*typ {
	types := make([]*typ, count)
	for i := range types {
		types[i] = g.anyType(depth)
	}
	return types
}

func (g *generator) attribute() string {
	return pick(g, "", "", "", "", "", "[@inline never]", "[@inline never]", "[@inline]")
}

// declare returns the text of parameters.
func (g *generator) declare(vars []variable) string {
	texts := make([]string, len(vars))
	for i, v := range vars {
		texts[i] = "(" + v.name + " : " + v.typ.text + ")"
	}
	return strings.Join(texts, " ")
}

func (g *generator) params() []variable {
	count := 1 + g.IntN(3)
	if g.oneIn(12) {
		count = 8 + g.IntN(14)
	}
	return g.freshAll(g.types(count, 1+g.IntN(2)))
}

func typesOf(vars []variable) []*typ {
	types := make([]*typ, len(vars))
	for i, v := range vars {
		types[i] = v.typ
	}
	return types
}

// item returns a top-level definition and brings it into scope.
func (g *generator) item() *node {
	var item *node
	var defined []variable
	switch g.IntN(17) {
	case 0:
		// A value that is made at start-up. The fallback keeps the program going if that raises.
		v := g.fresh(g.anyType(2))
		item, defined = tree(nil, fmt.Sprintf("let %s : %s = fuel := 300; try %% with _ -> %s", v.name, v.typ.text, v.typ.simplest()), g.expr(v.typ, 3)), []variable{v}
	case 1:
		v := g.fresh(g.anyType(2))
		item, defined = tree(nil, "let "+v.name+" : "+v.typ.text+" = %", g.inert(v.typ, 3)), []variable{v}
	case 2:
		item, defined = g.functor()
	case 3, 4:
		item, defined = g.recursiveGroup(3)
	case 5:
		item, defined = g.classes()
	case 6, 7, 8:
		item, defined = g.nest()
	case 9, 10:
		item, defined = g.stream()
	case 11, 12:
		item, defined = g.builder()
	case 13:
		item, defined = g.tester()
	default:
		// Such a function can crash when ocamlopt has compiled it.
		if !g.portable && g.oneIn(10) {
			item, defined = g.wideFunction()
		} else {
			item, defined = g.function(g.anyType(2), 3+g.IntN(2))
		}
	}
	g.scope = append(g.scope, defined...)
	return item
}

func (g *generator) function(outcome *typ, depth int) (*node, []variable) {
	params := g.params()
	f := g.fresh(arrow(typesOf(params), outcome))
	return tree(nil, "let"+g.attribute()+" "+f.name+" "+g.declare(params)+" : "+outcome.text+" = "+pick(g, "", "tick (); ")+"%",
		g.under(outcome, depth, params...)), []variable{f}
}

// wideFunction keeps more values alive across a call and a handler than the register allocator follows, and then makes of
// them a block that can be too large for the nursery.
func (g *generator) wideFunction() (*node, []variable) {
	seed, f := g.fresh(intType), g.fresh(arrow([]*typ{intType}, intType))
	var bindings, fields strings.Builder
	for i := range pick(g, 40, 140, 270) {
		name, n := g.fresh(nil).name, "("+seed.name+" + "+strconv.Itoa(i)+")"
		value, field := n, "Line "+name
		switch g.IntN(4) {
		case 0:
			value, field = "float_of_int "+n, "Disc ("+name+", 1)"
		case 1:
			value, field = "Sys.opaque_identity (Line "+n+")", name
		case 2:
			value, field = "ref "+n+" in let () = if "+n+" land 3 = 0 then incr "+name, "Line !"+name
		}
		bindings.WriteString("let " + name + " = " + value + " in ")
		fields.WriteString(field + "; ")
	}
	return tree(nil, "let[@inline never] "+f.name+" "+seed.name+" = tick (); "+bindings.String()+"note (try % with Oops n -> n); "+
		"Array.fold_left (fun n shape -> 3 * n + of_shape 1 shape) 0 [| "+fields.String()+"|]", g.under(intType, 2, seed)), []variable{f}
}

// recursiveGroup returns functions of one type that call one another, in and out of tail position, with a falling count.
func (g *generator) recursiveGroup(depth int) (*node, []variable) {
	types, outcome := typesOf(g.params()), g.anyType(2)
	members := g.freshAll(slices.Repeat([]*typ{arrow(append([]*typ{intType}, types...), outcome)}, pick(g, 1, 1, 1, 2, 3)))
	group := &node{}
	for i, member := range members {
		count, params := g.fresh(intType), g.freshAll(types)
		outer := g.scope
		g.scope = append(append(slices.Clip(outer), count), params...)
		again := func() *node {
			args := make([]*node, len(params))
			for j, param := range params {
				if args[j] = leaf(param.typ, param.name); g.oneIn(2) {
					args[j] = g.expr(param.typ, depth-2)
				}
			}
			return g.operate(outcome, pick(g, members...).name+" (("+count.name+" land 7) - 1)"+strings.Repeat(" %", len(args)), args...)
		}
		step := again()
		switch g.IntN(4) {
		case 0:
			inner := g.fresh(outcome)
			step = tree(outcome, "let "+inner.name+" = % in %", step, g.under(outcome, depth-1, inner))
		case 1:
			step = tree(outcome, "if % then % else %", g.expr(boolType, depth-2), step, again())
		}
		group.template += [...]string{"let" + g.attribute() + " rec ", "\nand "}[min(i, 1)] + member.name + " " + g.declare(append([]variable{count}, params...)) +
			" : " + outcome.text + " = tick (); if " + count.name + " <= 0 then % else %"
		group.children = append(group.children, g.expr(outcome, depth-1), step)
		g.scope = outer
	}
	return group, members
}

// functor returns a functor with state, and two applications of it.
func (g *generator) functor() (*node, []variable) {
	operation, constant := g.fresh(arrow(g.types(1+g.IntN(2), 1), g.anyType(1))), g.fresh(g.anyType(1))
	state, name := g.fresh(compound(ref, g.anyType(1))), "F"+g.fresh(nil).name
	outer := g.scope
	initial := g.inert(state.typ, 1)
	g.scope = append(slices.Clip(outer), variable{"X." + operation.name, operation.typ}, variable{"X." + constant.name, constant.typ}, state)
	first, defined := g.function(g.anyType(1), 2)
	g.scope = append(g.scope, defined...)
	second, more := g.recursiveGroup(2)
	g.scope = outer
	item := tree(nil, fmt.Sprintf("module %s (X : sig val %s : %s val %s : %s end) = struct\nlet %s : %s = %%\n%%\n%%\nend", name,
		operation.name, operation.typ.text, constant.name, constant.typ.text, state.name, state.typ.text), initial, first, second)
	var exported []variable
	for _, applied := range []string{name + "a", name + "b"} {
		item.template += fmt.Sprintf("\nmodule %s = %s (struct let %s : %s = %% let %s : %s = %% end)", applied, name,
			operation.name, operation.typ.text, constant.name, constant.typ.text)
		item.children = append(item.children, g.inert(operation.typ, 2), g.inert(constant.typ, 1))
		exported = append(exported, variable{applied + "." + defined[0].name, defined[0].typ}, variable{applied + "." + more[0].name, more[0].typ})
	}
	return item, exported
}

// observe returns an int that depends on a variable, calling it if it is a function.
func (g *generator) observe(v variable) *node {
	value := leaf(v.typ, v.name)
	if v.typ.form == function {
		value = g.call(v, len(v.typ.parts)-1, 2)
	}
	return tree(intType, "let seen = % in "+value.typ.digestOf("seen"), value)
}
