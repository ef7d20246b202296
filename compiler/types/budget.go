package types

import (
	"caravan/compiler/diag"
	"caravan/compiler/source"
)

// What checking one phrase may make, counted in type nodes.
const (
	nodesPerPhrase = 2_000_000
	nodesPerByte   = 64
	// Copying a signature renames its items, so identifiers measure the growth of module types.
	nodesPerIdent = 2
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
	return Budget{true, nodesPerPhrase + nodesPerByte*int(span.End-span.Start), span}
}

// SetBudget makes checking fail once budget is spent, and returns the one that it replaces.
func (c *Context) SetBudget(budget Budget) (previous Budget) {
	previous, c.nodes.budget = c.nodes.budget, budget
	return previous
}

// Spend counts work that makes no nodes, but costs as much as that many.
func (c *Context) Spend(nodes int) { c.nodes.budget.spend(nodes) }

func (b *Budget) spend(nodes int) {
	if b.limited {
		if b.left -= nodes; b.left < 0 {
			b.exhaust()
		}
	}
}

func (b *Budget) exhaust() {
	b.limited = false
	failure := diag.Errorf(b.blame, "The types in this definition are too large to check")
	failure.Code = diag.TooLarge
	diag.Fail(failure.WithHint("Types that double with each definition grow exponentially; an abstract type or a variant stops that."))
}
