package backend

import "caravan/compiler/ir"

// callGraph knows the functions of one unit.
type callGraph struct {
	funcs         map[ir.Symbol]*node
	foreignGroups map[ir.Symbol][]ir.Symbol
}

type node struct {
	*ir.Func
	visited bool
	// ends says that every chain of direct tail calls from here stops, or leaves the unit.
	ends bool
}

func newCallGraph(unit *ir.Unit) *callGraph {
	g := &callGraph{funcs: make(map[ir.Symbol]*node, len(unit.Funcs)), foreignGroups: unit.ForeignGroups}
	nodes := make([]node, len(unit.Funcs))
	for i, f := range unit.Funcs {
		nodes[i].Func = f
		g.funcs[f.Name] = &nodes[i]
	}
	for i := range nodes {
		g.visit(&nodes[i])
	}
	return g
}

func (g *callGraph) visit(n *node) bool {
	if n.visited {
		return n.ends
	}
	n.visited = true
	ends := true
	for _, b := range n.Blocks {
		if call := b.TailCall(); call != nil && call.Op == ir.OpCall {
			if callee := g.funcs[call.Sym]; callee != nil {
				ends = g.visit(callee) && ends
			}
		}
	}
	n.ends = ends
	return ends
}

// Group implements amd64.Unit.
func (g *callGraph) Group(function ir.Symbol) []ir.Symbol {
	if n := g.funcs[function]; n != nil && len(n.Group) > 0 {
		return n.Group
	}
	if group := g.foreignGroups[function]; group != nil {
		return group
	}
	return []ir.Symbol{function}
}

// MayCycle implements amd64.Unit. Direct calls cannot cycle between units, and in every cycle some call goes to a
// function whose name is no earlier than its caller's.
func (g *callGraph) MayCycle(caller, callee ir.Symbol) bool {
	n := g.funcs[callee]
	return n != nil && !n.ends && callee >= caller
}
