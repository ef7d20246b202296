package driver

import (
	"maps"
	"slices"
	"strings"

	"caravan/compiler/diag"
	"caravan/compiler/library"
	"caravan/compiler/source"
)

// edge says that a task comes after another, because of the source at span.
type edge struct {
	to   *task
	span source.Span
}

// plan resolves the modules that each file names, and orders the tasks. It fails if there is a cycle.
func (c *compilation) plan() bool {
	c.scope = library.Scope{
		Siblings: c.imports.siblings,
		Import:   func(name string) *library.Import { return c.imports.names[name] },
		Opens:    c.Opens,
	}
	for _, m := range c.modules {
		c.scope.Siblings[m.name] = true
	}
	for _, t := range c.tasks {
		t.resolveUses()
	}

	ordered := make([]*task, 0, len(c.tasks))
	const unseen, open, closed = 0, 1, 2
	state := make([]uint8, len(c.tasks))
	var path []edge
	var visit func(e edge) bool
	visit = func(e edge) bool {
		t := e.to
		path = append(path, e)
		switch state[t.rank] {
		case open:
			reportCycle(path[slices.IndexFunc(path, func(e edge) bool { return e.to == t }):])
			return false
		case unseen:
			state[t.rank] = open
			for _, next := range t.after {
				if !visit(next) {
					return false
				}
			}
			state[t.rank] = closed
			ordered = append(ordered, t)
		}
		path = path[:len(path)-1]
		return true
	}
	// An interface runs nothing, so only the implementations' places on the command line count.
	for _, t := range c.tasks {
		if t == t.module.last() && !visit(edge{to: t}) {
			return false
		}
	}
	for rank, t := range ordered {
		t.rank = rank
	}
	c.tasks = ordered
	return true
}

// reportCycle takes a path that ends where it starts.
func reportCycle(cycle []edge) {
	var names []string
	for _, e := range cycle {
		names = append(names, e.to.module.name)
	}
	first := cycle[0].to
	d := diag.Errorf(cycle[1].span, "These modules depend on each other: %s", strings.Join(slices.Compact(names), " -> "))
	for i, e := range cycle[2:] {
		if from := cycle[i+1].to; from.module != e.to.module {
			d.Notes = append(d.Notes, diag.Note{
				File: from.reporter.File,
				Span: e.span,
				Text: from.module.name + " uses " + e.to.module.name + " here",
			})
		}
	}
	first.reject(d)
}

// resolveUses fills t.named and t.after.
func (t *task) resolveUses() {
	m := t.module
	if t == m.impl && m.intf != nil {
		t.after = append(t.after, edge{to: m.intf})
	}
	uses := t.scope.Uses(m.name, t.free)
	if t.isStdlib {
		uses = stdlibUses(m.name, uses)
	}
	for _, use := range uses {
		for _, unit := range t.unitsOf(use) {
			t.named = append(t.named, unit)
			switch other := t.modules[unit]; {
			case other != nil && t == m.impl:
				t.after = append(t.after, edge{other.last(), use.Span})
			case other != nil:
				t.after = append(t.after, edge{other.declarer(), use.Span})
			case slices.Contains(t.Bazel.Shadowed, unit) && t.imports.interfaces[unit] == nil:
				t.reject(t.Bazel.staleError(m.name, use.String(), use.Span))
			}
		}
	}
}

// unitsOf returns the units that a use stands for. Their files are those that Bazel passes for it.
func (c *compilation) unitsOf(use library.Use) (units []string) {
	if use.Sibling {
		return append(units, c.unitName(use.Module))
	}
	imported := c.imports.names[use.Module]
	if imported.HasUnit {
		units = append(units, use.Module)
	}
	members := []string{use.Member}
	if use.Member == "" {
		members = slices.Sorted(maps.Keys(imported.Members))
	}
	for _, member := range members {
		units = append(units, library.UnitName(use.Module, member))
	}
	return units
}
