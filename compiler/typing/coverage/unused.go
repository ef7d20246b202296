package coverage

import (
	"slices"

	"caravan/compiler/diag"
	"caravan/compiler/source"
)

// usage tracks the patterns that can be reported as unused: whole cases, and alternatives.
type usage struct {
	used bool
	// pending counts such patterns, here and below, that are not yet known to be used.
	pending int
	parent  *pattern
}

// track prepares the usage of p and its parts, and returns how many are pending.
func (p *pattern) track(parent *pattern) int {
	if p == wildcard {
		return 0
	}
	p.parent = parent
	if parent == nil || parent.kind == orKind {
		p.pending = 1
	}
	for _, arg := range p.args {
		p.pending += arg.track(p)
	}
	return p.pending
}

func (p *pattern) markUsed() {
	if !p.used {
		p.used = true
		for ; p != nil; p = p.parent {
			p.pending--
		}
	}
}

// CheckUnused warns of cases and alternatives that no value reaches.
// It fails with diag.Fail if a value can reach a refutation case.
func CheckUnused(m Match) {
	refutes := slices.ContainsFunc(m.Cases, func(c Case) bool { return c.Refutation })
	if !refutes && (!m.Reporter.Enabled(diag.RedundantCase) || len(m.Cases) == 1 && isIrrefutable(m.Cases[0].Pattern)) {
		return
	}
	c := newConverter(m.Expand)
	rows := make([]row, len(m.Cases))
	for i, source := range m.Cases {
		p := c.convert(source.Pattern)
		if p == wildcard {
			p = &pattern{}
		}
		p.track(nil)
		rows[i] = row{cells: cons(p, nil), source: p, guarded: source.Guarded}
	}
	marking := effortFor(len(rows), m.Span)
	decided := marking.suffices(func() { marking.markReachable(rows) })
	m.effort = effortFor(len(rows), m.Span)

	// Asking the type checker is slow, so only a case that earlier GADT cases narrow is tried for warning 56.
	findsUnreachable := c.hasGeneralised && m.Reporter.Enabled(diag.UnreachableCase)
	headsSeen := map[head]bool{}
	var earlier []row
	for i, source := range m.Cases {
		p, span := rows[i].source, source.Pattern.Base().Span
		narrowed := len(earlier) > 0 && (p.kind != constructorKind || headsSeen[p.head])
		switch {
		case source.Refutation:
			m.effort = effortFor(len(rows), span)
			if example := m.unhandled(earlier, p, explodeDepth); example != nil {
				diag.Failf(span, "This case claims that no value reaches it, but one can: %s", example)
			}
		case !decided:
		case !p.used:
			m.Reporter.Warnf(diag.RedundantCase, span, "this case is never used: earlier ones take all that it matches.")
		case findsUnreachable && narrowed && m.isUnreachable(earlier, p):
			m.Reporter.Warnf(diag.UnreachableCase, span,
				"the types let no value reach this case. Make its body a dot (-> .) to have that checked.")
		default:
			m.reportAlternatives(p)
		}
		if !source.Guarded && (refutes || findsUnreachable) {
			earlier, headsSeen[p.head] = append(earlier, rows[i]), true
		}
	}
}

func (m Match) isUnreachable(earlier []row, p *pattern) (unreachable bool) {
	m.effort.suffices(func() { unreachable = m.unhandled(earlier, p, explodeDepth) == nil })
	return unreachable
}

// markReachable decides for all rows at once which are the first to match some value.
func (e *effort) markReachable(rows []row) {
	if i := slices.IndexFunc(rows, row.handlesAll); i >= 0 {
		rows = rows[:i+1]
	}
	for len(rows) > 0 && !rows[len(rows)-1].isUndecided() {
		rows = rows[:len(rows)-1]
	}
	if len(rows) == 0 {
		return
	}
	if !slices.ContainsFunc(rows, func(r row) bool { return !r.matchesAll() }) {
		for i, r := range rows {
			// A failed guard does not try the case's other alternatives.
			if i == 0 || r.source != rows[i-1].source {
				r.markUsed()
			}
		}
		return
	}
	c := e.split(rows)
	// If some value has none of the heads, a wildcard row that is used at all is used for that value.
	complete := c.isCoherent() && c.isComplete(false)
	for _, g := range c.possibleGroups() {
		e.markReachable(c.specialise(&g, !complete))
	}
	if !complete {
		e.markReachable(c.others())
	}
}

// isUndecided reports whether reaching r would teach anything new.
func (r row) isUndecided() bool {
	if r.settled || r.source.pending == 0 {
		return false
	}
	if !r.source.used {
		return true
	}
	for c := r.choices; c != nil; c = c.next {
		if !c.pattern.used {
			return true
		}
	}
	for c := r.cells; c != nil; c = c.next {
		if c.pattern.pending > 0 {
			return true
		}
	}
	return false
}

func (r row) markUsed() {
	r.source.markUsed()
	for c := r.choices; c != nil; c = c.next {
		c.pattern.markUsed()
	}
}

func (m Match) reportAlternatives(p *pattern) {
	if p.pending == 0 {
		return
	}
	// The alternatives that 'a'..'z' or #t expands to share one span, and are unused only together.
	usedAt := map[source.Span]bool{}
	for _, arg := range p.args {
		usedAt[arg.span] = usedAt[arg.span] || arg.used
	}
	for _, arg := range p.args {
		if p.kind != orKind || arg.used {
			m.reportAlternatives(arg)
		} else if !usedAt[arg.span] {
			m.Reporter.Warnf(diag.RedundantSubpat, arg.span, "this alternative is never used: earlier ones take all that it matches.")
		}
	}
}
