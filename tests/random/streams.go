package random

import (
	"slices"
	"strings"
)

// flavour is a type of stream. One with no skip gives an element at every step.
type flavour struct{ done, yield, skip string }

var flavours = []flavour{{done: "Seq.Nil", yield: "Seq.Cons"}, {done: "Done", yield: "Yield", skip: "Skip"}}

// stage is a function from some state, and perhaps another stream, to a stream.
type stage struct {
	name     string
	state    []*typ
	isSource bool
}

// streamer makes stages of its own, and a loop that runs a pipeline of them.
type streamer struct {
	*generator
	flavour
	element *typ
	stages  []stage
}

// stream returns stages, and a function that consumes a pipeline.
func (g *generator) stream() (*node, []variable) {
	s := &streamer{generator: g, flavour: pick(g, flavours...), element: pick(g, intType, intType, floatType, tokenType, g.anyType(1))}
	item := &node{}
	for i := range 2 + g.IntN(3) {
		group := make([]stage, pick(g, 1, 1, 2))
		for j := range group {
			group[j] = stage{g.fresh(nil).name, append([]*typ{intType}, pick(g, nil, g.types(1, 1), []*typ{s.element})...), i == 0 || g.oneIn(6)}
		}
		for j, member := range group {
			item.template += [...]string{"let rec %\n", "and %\n"}[j]
			item.children = append(item.children, s.define(member, group))
		}
		s.stages = append(s.stages, group...)
	}
	params := []variable{g.fresh(intType), g.fresh(s.element)}
	f, outer := g.fresh(arrow(typesOf(params), intType)), g.scope
	g.scope = append(slices.Clip(outer), params...)
	defer func() { g.scope = outer }()
	item.template += "let " + f.name + " " + g.declare(params) + " = %"
	item.children = append(item.children, s.consume(g.oneIn(4)))
	return item, []variable{f}
}

// define returns the definition of a stage, whose first piece of state is a count. Each step uses fuel.
func (s *streamer) define(member stage, group []stage) *node {
	state, outer := s.freshAll(member.state), s.scope
	s.scope = append(slices.Clip(outer), state...)
	defer func() { s.scope = outer }()
	count := state[0].name
	if member.isSource {
		return tree(nil, member.name+" "+s.declare(state)+" () = tick (); if "+count+" <= 0 then "+s.done+" else %", s.step(count, "", group, 1))
	}
	n := tree(nil, member.name+" "+s.declare(state)+" input () = tick (); match input () with "+s.done+" -> "+
		pick(s, s.done, s.done, "if "+count+" > 0 then "+s.yield+" ("+s.element.simplest()+", fun () -> "+s.done+") else "+s.done))
	if s.skip != "" {
		n.template, n.children = n.template+" | Skip rest -> %", append(n.children, s.step(count, "rest", group, 0))
	}
	x := s.fresh(s.element)
	s.scope = append(s.scope, x)
	n.template += " | " + s.yield + " (" + s.declare([]variable{x}) + ", rest) -> %"
	n.children = append(n.children, s.step(count, "rest", group, 1))
	return n
}

// step returns what a stage gives, with input as the rest of the stream that it reads, if there is one.
func (s *streamer) step(count, input string, group []stage, depth int) *node {
	if depth > 0 && s.oneIn(2) {
		return tree(nil, "(if % then % else %)", pick(s, leaf(boolType, count+" land 1 = 0"), s.expr(boolType, 1)),
			s.step(count, input, group, depth-1), s.step(count, input, group, depth-1))
	}
	rest := s.rest(count, input, group)
	switch choice := s.IntN(10); {
	case choice == 0:
		return tree(nil, "(% ())", rest)
	case choice < 3 && s.skip != "":
		return tree(nil, "(Skip %)", rest)
	case choice == 3:
		return tree(nil, "(let first = % in let second = % in let rest = % in "+s.yield+" (first, fun () -> "+s.yield+" (second, rest)))",
			s.expr(s.element, 0), s.expr(s.element, 1), rest)
	}
	return tree(nil, "(let first = % in "+s.yield+" (first, %))", s.expr(s.element, s.IntN(2)), rest)
}

func (s *streamer) rest(count, input string, group []stage) *node {
	next := pick(s, group...)
	switch {
	case input != "" && s.oneIn(6):
		return leaf(nil, input)
	case input != "" && s.oneIn(12):
		// The state then grows as the stream runs.
		return tree(nil, "(let input = % in %)", s.rest(count, input, group), s.apply(next, leaf(intType, "1"), leaf(nil, "input")))
	case len(s.stages) > 0 && s.oneIn(8):
		next = pick(s, s.stages...)
	}
	if input == "" {
		input = "(fun () -> " + s.done + ")"
	}
	return s.apply(next, leaf(intType, count+" - 1"), leaf(nil, input))
}

func (s *streamer) apply(to stage, count, input *node) *node {
	n := tree(nil, "(let count = % in ", count)
	for _, t := range to.state[1:] {
		n.template, n.children = n.template+"let state = % in ", append(n.children, s.expr(t, s.IntN(2)))
	}
	call := to.name + " count" + strings.Repeat(" state", len(to.state)-1)
	if !to.isSource {
		call, n.children = call+" %", append(n.children, input)
	}
	n.template += call + ")"
	return n
}

func (s *streamer) pipeline() *node {
	count := func() *node { return tree(intType, "2 + % land 3", s.expr(intType, 0)) }
	n := s.apply(s.stages[0], count(), nil)
	for range s.IntN(4) {
		next := pick(s, s.stages...)
		if next.isSource {
			n = tree(nil, "(if % then % else %)", s.expr(boolType, 1), n, s.apply(next, count(), nil))
		} else {
			n = tree(nil, "(let input = % in %)", n, s.apply(next, count(), leaf(nil, "input")))
		}
	}
	return n
}

// consume returns a loop over a pipeline, with another such loop inside it if nested is set.
func (s *streamer) consume(nested bool) *node {
	source, x, outer := s.pipeline(), s.fresh(s.element), s.scope
	s.scope = append(slices.Clip(outer), x)
	defer func() { s.scope = outer }()
	use := leaf(intType, s.element.digestOf(x.name))
	if nested {
		use = s.consume(false)
	}
	skip := ""
	if s.skip != "" {
		skip = " | Skip rest -> run (total + 1) previous rest"
	}
	// Some loops go back to an earlier stream, some put a value of this turn in the next, and some hand
	// the rest to code that knows nothing of it.
	next := pick(s, "run total stream rest", "run total stream rest", "run total rest rest",
		"run total stream (if total land 1 = 0 then rest else fun () -> note stamp; "+s.done+")",
		"if total land 7 = 0 then run (total + 1) stream previous else run total stream rest",
		"if total land 3 = 0 then (match Sys.opaque_identity rest () with "+s.done+" -> total | _ -> -total) else run total stream rest",
		"(match rest () with "+s.done+" -> total | _ -> run total stream rest)")
	return tree(intType, "let source = % in let rec run total previous stream = tick (); let stamp = 5 * total in match stream () with "+s.done+" -> total"+skip+
		" | "+s.yield+" ("+s.declare([]variable{x})+", rest) -> let total = 3 * total + % in note total; "+next+" in run 1 source source", source, use)
}
