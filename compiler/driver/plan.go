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

	// An interface runs nothing, so only the implementations' places on the command line count.
	roots := slices.DeleteFunc(slices.Clone(c.tasks), func(t *task) bool { return t != t.module.last() })
	for {
		ordered, cycle := library.Sort(roots, (*task).predecessors)
		if cycle == nil {
			for rank, t := range ordered {
				t.rank = rank
			}
			c.tasks = ordered
			return true
		}
		if !c.breakCycle(cycle) {
			cycle[0].reject(describeCycle(cycle))
			return false
		}
	}
}

func (t *task) predecessors() []*task {
	tasks := make([]*task, len(t.after))
	for i, e := range t.after {
		tasks[i] = e.to
	}
	return tasks
}

// breakCycle drops the most doubtful dependency, and among equals one that goes against the given order.
// If the type checker asks for the module after all, the cycle is reported then.
func (c *compilation) breakCycle(cycle []*task) bool {
	var from, to *task
	most := library.Certain
	for i, next := range cycle[1:] {
		t := cycle[i]
		if t.module == next.module {
			continue
		}
		doubt := c.scope.Doubt(t.module.name, t.free, next.module.name, c.submodules)
		if doubt > most || doubt == most && from != nil && from.rank > to.rank {
			from, to, most = t, next, doubt
		}
	}
	if from == nil {
		return false
	}
	if from.doubtfulCycles == nil {
		from.doubtfulCycles = map[string]*diag.Diagnostic{}
	}
	from.doubtfulCycles[to.module.unit] = describeCycle(cycle)
	from.after = slices.DeleteFunc(from.after, func(e edge) bool { return e.to == to })
	from.named = slices.DeleteFunc(from.named, func(unit string) bool { return unit == to.module.unit })
	return true
}

// submodules lists the modules that a sibling defines, if its source is at hand.
func (c *compilation) submodules(sibling string) []string {
	m := c.modules[c.unitName(sibling)]
	if m == nil || m.declarer().hasFailed() || !m.declarer().parse() {
		return nil
	}
	return slices.Concat(syntax.Submodules(m.declarer().signature), syntax.Submodules(m.declarer().structure))
}

func describeCycle(cycle []*task) *diag.Diagnostic {
	names := []string{cycle[0].module.name}
	var uses []diag.Note
	for i, next := range cycle[1:] {
		if t := cycle[i]; t.module != next.module {
			use := t.after[slices.Index(t.predecessors(), next)]
			names = append(names, next.module.name)
			uses = append(uses, diag.Note{File: t.reporter.File, Span: use.span, Text: t.module.name + " uses " + next.module.name + " here"})
		}
	}
	text := "These modules depend on each other: " + strings.Join(names, " -> ")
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
