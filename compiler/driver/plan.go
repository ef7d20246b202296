package driver

import (
	"maps"
	"slices"
	"strings"

	"caravan/compiler/diag"
	"caravan/compiler/library"
	"caravan/compiler/source"
	"caravan/compiler/syntax"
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

	for {
		ordered, cycle := c.sortTasks()
		if cycle == nil {
			for rank, t := range ordered {
				t.rank = rank
			}
			c.tasks = ordered
			return true
		}
		if !breakCycle(cycle) {
			cycle[0].to.reject(describeCycle(cycle))
			return false
		}
	}
}

// sortTasks returns the tasks in dependency order, or else a path that ends where it starts.
func (c *compilation) sortTasks() (ordered []*task, cycle []edge) {
	const unseen, open, closed = 0, 1, 2
	state := make([]uint8, len(c.tasks))
	var path []edge
	var visit func(e edge) bool
	visit = func(e edge) bool {
		t := e.to
		path = append(path, e)
		switch state[t.rank] {
		case open:
			cycle = path[slices.IndexFunc(path, func(e edge) bool { return e.to == t }):]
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
			return nil, cycle
		}
	}
	return ordered, nil
}

// breakCycle drops a dependency that may not be one: after "open Server", Config may mean Server.Config. It prefers
// one that goes against the given order. If the type checker asks for the module after all, the cycle is reported then.
func breakCycle(cycle []edge) bool {
	var from, to *task
	for i, e := range cycle[1:] {
		t := cycle[i].to
		followsOpen := len(t.Opens) > 0 || slices.ContainsFunc(t.free, func(d syntax.Dependency) bool {
			return d.Opened && d.Span.Start < e.span.Start
		})
		if followsOpen && !e.span.IsZero() && (from == nil || from.rank > to.rank) {
			from, to = t, e.to
		}
	}
	if from == nil {
		return false
	}
	from.after = slices.DeleteFunc(from.after, func(e edge) bool { return e.to == to })
	from.named = slices.DeleteFunc(from.named, func(unit string) bool { return unit == to.module.unit })
	if from.doubtfulCycles == nil {
		from.doubtfulCycles = map[string]*diag.Diagnostic{}
	}
	from.doubtfulCycles[to.module.unit] = describeCycle(cycle)
	return true
}

func describeCycle(cycle []edge) *diag.Diagnostic {
	var names []string
	var uses []diag.Note
	for i, e := range cycle {
		if names = append(names, e.to.module.name); i > 0 && names[i-1] != names[i] {
			uses = append(uses, diag.Note{File: cycle[i-1].to.reporter.File, Span: e.span, Text: names[i-1] + " uses " + names[i] + " here"})
		}
	}
	text := "These modules depend on each other: " + strings.Join(slices.Compact(names), " -> ")
	return &diag.Diagnostic{File: uses[0].File, Span: uses[0].Span, Text: text, Notes: uses[1:]}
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
