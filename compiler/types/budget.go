package types

import (
	"caravan/compiler/diag"
	"caravan/compiler/source"
)

// What checking may make, counted in type nodes.
const (
	nodesPerPhrase     = 2_000_000
	nodesPerPhraseByte = 64
	// A short phrase can name a long signature, so the text before it counts too, up to a point.
	nodesPerEarlierByte = 32
	maxNodesForEarlier  = 8_000_000

	nodesPerUnit     = 4_000_000
	nodesPerUnitByte = 64

	// Copying a signature renames its items, so identifiers measure the growth of module types.
	nodesPerIdent     = 2
	nodesPerExpansion = 3
	// NodesPerSignature is the cost of copying or entering a signature, apart from its items.
	NodesPerSignature = 24
)

// Budget is what remains of the work allowed for one phrase. The zero Budget has no limit.
type Budget struct {
	limited bool
	left    int
	blame   source.Span
}

// BudgetFor returns a budget that runs out if types grow out of all proportion to the phrase at span.
func BudgetFor(span source.Span) Budget {
	earlier := min(nodesPerEarlierByte*int(span.Start), maxNodesForEarlier)
	return Budget{true, nodesPerPhrase + earlier + nodesPerPhraseByte*int(span.End-span.Start), span}
}

// SetBudget makes checking fail once budget is spent, and returns the one that it replaces.
func (c *Context) SetBudget(budget Budget) (previous Budget) {
	previous, c.nodes.budget = c.nodes.budget, budget
	return previous
}

// LimitUnit bounds what all budgets together may spend, in proportion to the unit's size in bytes.
func (c *Context) LimitUnit(size int) { c.nodes.unitLimit = nodesPerUnit + nodesPerUnitByte*size }

// Spend counts work that makes no nodes, but costs as much as that many.
func (c *Context) Spend(nodes int) { c.nodes.spend(nodes) }

const phraseTooLarge = "The types in this definition are too large to check"

func (s *nodeSource) spend(nodes int) {
	if !s.budget.limited {
		return
	}
	s.budget.left -= nodes
	s.spent += nodes
	if s.budget.left < 0 {
		s.exhaust(phraseTooLarge)
	}
	if s.unitLimit > 0 && s.spent > s.unitLimit {
		s.exhaust("The types in this definition and those before it are together too large to check")
	}
}

func (s *nodeSource) exhaust(complaint string) {
	failure := diag.Errorf(s.budget.blame, "%s", complaint)
	failure.Code = diag.TooLarge
	diag.Fail(failure.WithHint("Types that double with each definition grow exponentially; an abstract type or a variant stops that."))
}
