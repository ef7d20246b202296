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

	// What a phrase makes beyond this much counts towards the limit of its unit.
	ordinaryNodes        = 20_000
	ordinaryNodesPerByte = 256
	nodesPerUnit         = 3_000_000
	nodesPerUnitByte     = 16
	// Nested recursive modules check one phrase exponentially often, so starting one counts too.
	nodesPerStart = 16

	// Copying a signature renames its items, so identifiers measure the growth of module types.
	nodesPerIdent     = 2
	nodesPerExpansion = 3
	// NodesPerSignature is the cost of copying or entering a signature, apart from its items.
	NodesPerSignature = 24
)

// Budget is what remains of the work allowed for one phrase. The zero Budget has no limit.
type Budget struct {
	limited bool
	// left is what may still be spent, and ordinary the part of that which the unit does not pay for.
	left, ordinary int
	blame          source.Span
}

// BudgetFor returns a budget that runs out if types grow out of all proportion to the phrase at span.
func BudgetFor(span source.Span) Budget {
	earlier := min(nodesPerEarlierByte*int(span.Start), maxNodesForEarlier)
	size := int(span.End - span.Start)
	return Budget{true, nodesPerPhrase + earlier + nodesPerPhraseByte*size, ordinaryNodes + ordinaryNodesPerByte*size, span}
}

// SetBudget makes checking fail once budget is spent, and returns the one that it replaces.
func (c *Context) SetBudget(budget Budget) (previous Budget) {
	previous, c.nodes.budget = c.nodes.budget, budget
	return previous
}

// StartPhrase sets the budget for the phrase at span.
func (c *Context) StartPhrase(span source.Span) {
	c.SetBudget(BudgetFor(span))
	c.nodes.excess += nodesPerStart
}

// LimitUnit bounds what all phrases together may spend beyond the ordinary, in proportion to the unit's size in bytes.
func (c *Context) LimitUnit(size int) { c.nodes.unitLimit = nodesPerUnit + nodesPerUnitByte*size }

// Spend counts work that makes no nodes, but costs as much as that many.
func (c *Context) Spend(nodes int) { c.nodes.spend(nodes) }

const phraseTooLarge = "The types in this definition are too large to check"

func (s *nodeSource) spend(nodes int) {
	if !s.budget.limited {
		return
	}
	s.budget.left -= nodes
	if s.budget.ordinary -= nodes; s.budget.ordinary < 0 {
		s.excess += nodes
	}
	if s.budget.left < 0 {
		s.exhaust(phraseTooLarge)
	}
	if s.unitLimit > 0 && s.excess > s.unitLimit {
		s.exhaust("The types in this definition and those before it are together too large to check")
	}
}

func (s *nodeSource) exhaust(complaint string) {
	failure := diag.Errorf(s.budget.blame, "%s", complaint)
	failure.Code = diag.TooLarge
	diag.Fail(failure.WithHint("Types that double with each definition grow exponentially; an abstract type or a variant stops that."))
}
