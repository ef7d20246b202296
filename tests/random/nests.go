package random

import (
	"slices"
	"strings"
)

// A nest is loops over the memory of Support's arena. They make no call, as the optimiser's best loops do not, and their
// expressions have no effect but Invalid_argument, so the order of evaluation does not matter.

// place is something in the arena that holds a number. In its texts, % is an index and # is what is stored.
type place struct {
	typ         *typ
	read, write string
	// length is how many indices it has, or empty if it takes none.
	length string
}

func element(t *typ, name, access, length string) place {
	return place{t, name + access, name + access + " <- #", length + " " + name}
}

func field(t *typ, text string) place { return place{typ: t, read: text, write: text + " <- #"} }

var places = []place{
	element(intType, "ints", ".(%)", "Array.length"),
	element(intType, "more_ints", ".(%)", "Array.length"),
	element(intType, "cursor.window", ".(%)", "Array.length"),
	{intType, "rows.(%).(%)", "rows.(%).(%) <- #", "Array.length rows"},
	element(floatType, "floats", ".(%)", "Array.length"),
	element(floatType, "more_floats", ".(%)", "Array.length"),
	element(floatType, "doubles", ".{%}", "Bigarray.Array1.dim"),
	element(floatType, "more_doubles", ".{%}", "Bigarray.Array1.dim"),
	element(floatType, "singles", ".{%}", "Bigarray.Array1.dim"),
	element(intType, "shorts", ".{%}", "Bigarray.Array1.dim"),
	{intType, "grid.{% + 1, % + 1}", "grid.{% + 1, % + 1} <- #", "Bigarray.Array2.dim2 grid"},
	{intType, "Int32.to_int words.{%}", "words.{%} <- Int32.of_int #", "Bigarray.Array1.dim words"},
	{intType, "Bytes.get_uint8 bytes %", "Bytes.set_uint8 bytes % #", "Bytes.length bytes"},
	{intType, "Bytes.get_int16_be more_bytes %", "Bytes.set_int16_le more_bytes % #", "Bytes.length more_bytes"},
	{intType, "Int64.to_int (Bytes.get_int64_le bytes %)", "Bytes.set_int32_be bytes % (Int32.of_int #)", "Bytes.length bytes"},
	{intType, "Char.code (Bytes.unsafe_to_string bytes).[%]", "Bytes.set bytes % (Char.unsafe_chr (# land 255))", "Bytes.length bytes"},
	{intType, "Char.code text.[%]", "more_ints.(%) <- #", "String.length text"},
	{intType, "match options.(%) with Some n -> n | None -> 0", "options.(%) <- Some #", "Array.length options"},
	{intType, "Array.length rows.(%)", "rows.(%) <- if # land 1 = 0 then ints else more_ints", "Array.length rows"},
	{intType, "Array.length cursor.window", "cursor.window <- if # land 1 = 0 then ints else more_ints", ""},
	{intType, "Option.value cursor.found ~default:3", "other_cursor.found <- if # land 1 = 0 then None else options.(1)", ""},
	field(intType, "cursor.at"),
	field(intType, "other_cursor.at"),
	field(floatType, "cursor.mass"),
	field(floatType, "body.px"),
	field(floatType, "body.py"),
}

// nester makes one nest.
type nester struct {
	*generator
	// used are the few places that it touches, so that reads and writes meet.
	used []place
	// counters are the loops' variables in scope, the innermost last.
	counters []string
	// A tame nest has plain indices into one or two places, so it seldom raises before its last turn.
	isTame bool
}

// nest returns a function that runs a new nest on many arenas.
func (g *generator) nest() (*node, []variable) {
	n, depth := &nester{generator: g, isTame: g.oneIn(2)}, g.IntN(3)
	for range 2 + g.IntN(3) {
		// Neighbours in the table can be the same memory, and the first few are the commonest kinds.
		at := pick(g, g.IntN(len(places)-1), g.IntN(len(places)-1), g.IntN(6))
		n.used = append(n.used, places[at:at+2]...)
	}
	if n.isTame {
		n.used, depth = n.used[:2], depth/2
	}
	f, loops := g.fresh(arrow([]*typ{intType}, intType)), n.loop(depth)
	if g.oneIn(3) {
		loops = tree(unitType, "try % with Invalid_argument _ -> incr total", loops)
	}
	return tree(nil, "let "+f.name+" = sweep (fun { ints; more_ints; floats; more_floats; rows; options; bytes; more_bytes; text; doubles; "+
		"more_doubles; singles; shorts; words; grid; cursor; other_cursor; body } count offset stride ->\n"+
		"let total = ref 0 and sum = ref 0. in %; !total + of_float !sum)", loops), []variable{f}
}

func (n *nester) limit() string {
	limits := []string{"count", "count", "count", "(count - 1)", "4", "8", "9"}
	for _, p := range n.used {
		if p.length != "" {
			limits = append(limits, "("+p.length+")", "("+p.length+" - 1)")
		}
	}
	if len(n.counters) > 0 {
		limits = append(limits, "("+n.counters[len(n.counters)-1]+" land 15)")
	}
	return pick(n, limits...)
}

// loop returns a loop with depth more inside it.
func (n *nester) loop(depth int) *node {
	// In a template, I is the counter, and LOW and HIGH are its ends.
	template := pick(n.generator,
		"for I = LOW to HIGH do % done",
		"for I = LOW to HIGH - 1 do % done",
		"for I = LOW to HIGH - 1 do % done",
		"for I = HIGH - 1 downto LOW do % done",
		"for I = HIGH downto LOW do % done",
		"let next = ref LOW in while !next "+pick(n, "<", "<=")+" HIGH do let I = !next in %; next := I + "+pick(n, "1", "1", "2")+" done",
		"let next = ref HIGH in while !next "+pick(n, ">", ">=")+" LOW do let I = !next in %; decr next done",
		"let rec from I = if I "+pick(n, ">=", ">")+" HIGH then () else (%; from (I + 1)) in from LOW",
		"let rec from I = if I < HIGH then if !total land 3 = 1 then (incr total; from (I + 1)) else (%; from (I + 1)) in from LOW",
		"let rec from I = %; if I < HIGH then from (I + 1) in from LOW",
		// Only a bounds check ends these.
		"for I = LOW to max_int do total := !total + ints.(I); % done",
		"for I = HIGH downto min_int do total := !total + more_ints.(I); % done",
		"for I = max_int - (HIGH land 15) to max_int do % done",
		"Array.iteri (fun I x -> total := !total + x; %) ints")
	counter := n.fresh(nil).name
	template = strings.NewReplacer("LOW", pick(n, "0", "0", "0", "1", "(-1)", "(offset land 3)"), "HIGH", n.limit(), "I", counter).Replace(template)
	outer := n.counters
	n.counters = append(slices.Clip(outer), counter)
	defer func() { n.counters = outer }()
	body := n.statement(1)
	if depth > 0 {
		body = n.loop(depth - 1)
	} else if n.oneIn(6) {
		return tree(unitType, template, n.dispatch())
	}
	if n.isTame {
		read, written := pick(n, n.used...), pick(n, n.used...)
		body = tree(unitType, "%; total := 3 * !total + "+strings.Replace(read.typ.digest, "#", "%", 1)+"; %",
			body, n.access(read.typ, read.read), n.access(unitType, written.write, n.number(written.typ, 0)))
		return tree(unitType, template, body)
	}
	for range n.IntN(3) {
		both := []*node{body, n.statement(1)}
		n.Shuffle(2, func(i, j int) { both[i], both[j] = both[j], both[i] })
		body = tree(unitType, "%; %", both...)
	}
	return tree(unitType, template, body)
}

func (n *nester) statement(depth int) *node {
	switch choice := n.IntN(12); {
	case choice < 4:
		p := pick(n, n.used...)
		return n.access(unitType, p.write, n.number(p.typ, 2))
	case choice < 7:
		return tree(unitType, "total := 3 * !total + %", n.number(intType, 2))
	case choice < 9:
		return tree(unitType, "sum := !sum +. %", n.number(floatType, 2))
	case choice == 9 && depth > 0:
		return tree(unitType, "if % then % else "+pick(n, "()", "incr total", "raise_notrace Exit"), n.condition(), n.statement(depth-1))
	case choice == 10 && depth > 0:
		return tree(unitType, "try % with Invalid_argument _ -> decr total", n.statement(depth-1))
	}
	return tree(unitType, "if % then "+pick(n, "raise Exit", "incr total"), n.condition())
}

// dispatch returns a match that becomes a jump table, as an interpreter's does.
func (n *nester) dispatch() *node {
	code := tree(unitType, "match % with", n.access(intType, pick(n, "ints.(%)", "%")))
	for _, pattern := range []string{"0", "1", "2", "3", "4", "5", "6", "7", "8 | 10", "9", "_"} {
		code.template, code.children = code.template+" | "+pattern+" -> %", append(code.children, n.statement(0))
	}
	return code
}

func (n *nester) condition() *node {
	t := pick(n, intType, intType, floatType)
	return tree(boolType, "% "+pick(n, "=", "<", ">", "<>", "<=", ">=")+" %", n.number(t, 1), n.number(t, 0))
}

// access fills a place's text with indices, and then with the value to be stored if there is one.
func (n *nester) access(t *typ, template string, stored ...*node) *node {
	var parts []*node
	for range strings.Count(template, "%") {
		parts = append(parts, n.index())
	}
	return tree(t, strings.Replace(template, "#", "%", 1), append(parts, stored...)...)
}

func (n *nester) index() *node {
	inner, some := n.counters[len(n.counters)-1], pick(n, n.counters...)
	if n.isTame {
		return leaf(intType, pick(n, inner, inner, inner, inner, some, "1", "2", inner+" + 1", inner+" * stride"))
	}
	if n.oneIn(12) {
		return tree(intType, pick(n, "%", "% land 7", "% mod 9"), n.number(intType, 1))
	}
	return leaf(intType, pick(n, inner, inner, inner, inner, some, some, "0", "1", "offset", inner+" + 1", inner+" - 1",
		inner+" + offset", "count - "+inner, "count - 1 - "+inner, inner+" * stride", inner+" * stride + offset", "2 * "+inner,
		"("+inner+" - offset) * stride", some+" * 2 + "+inner, inner+" land 7", inner+" / 2", inner+" mod Array.length ints", inner+" + cursor.at"))
}

func (n *nester) number(t *typ, depth int) *node {
	p := pick(n, n.used...)
	switch choice := n.IntN(4); {
	case depth > 0 && choice == 0 && t == intType:
		return tree(t, pick(n, "% + %", "% - %", "% * %", "% lxor %", "max % %", "% asr (% land 7)"), n.number(t, depth-1), n.number(t, depth-1))
	case depth > 0 && choice == 0:
		return tree(t, "% "+pick(n, "+.", "-.", "*.")+" %", n.number(t, depth-1), n.number(t, depth-1))
	case depth > 0 && p.typ == t:
		return n.access(t, p.read)
	case t == floatType:
		return tree(t, pick(n, "float_of_int %", "!sum +. float_of_int %"), n.number(intType, depth))
	case depth > 0:
		return tree(t, "of_float %", n.access(p.typ, p.read))
	}
	return leaf(t, pick(n, pick(n, n.counters...), "!total", "count", "offset", "stride * count", "1", "3"))
}
