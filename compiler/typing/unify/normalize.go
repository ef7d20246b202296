package unify

import (
	"slices"

	"caravan/compiler/types"
)

// Normalize tidies t for an interface: it drops absent tags and repeated conjuncts,
// and replaces a closed object type that has the name of a class by that name.
func Normalize(ctx *types.Context, t *types.Type) {
	var seen types.Set
	t.Walk(&seen, func(t *types.Type) bool {
		switch {
		case t.Kind == types.Variant:
			ctx.SetRow(t, tidyRow(t.Row()))
		case t.Kind == types.Object && t.Abbreviation() != nil:
			name := t.Abbreviation()
			switch end := name.Args[0].Repr().Kind; {
			case Occurs(t, ctx.NewTuple(name.Args[1:]...)):
				ctx.SetAbbreviation(t, nil)
			case end == types.Nil:
				ctx.Replace(t, ctx.NewConstr(name.Path, name.Args[1:]...))
			case end != types.Var && end != types.Univar:
				ctx.SetAbbreviation(t, nil)
			}
		}
		return true
	})
}

func tidyRow(row *types.Row) *types.Row {
	tidy := *row
	tidy.Cases = possible(row.Cases)
	for i, c := range tidy.Cases {
		if field := c.Field.Repr(); len(field.Conjuncts) > 1 {
			tidy.Cases[i].Field = field.WithConjuncts(DistinctConjuncts(field))
		}
	}
	return &tidy
}

// DistinctConjuncts returns the conjuncts of a field without those that are written alike.
func DistinctConjuncts(field *types.RowField) (distinct []*types.Type) {
	const maxDepth = 8
	for _, conjunct := range field.Conjuncts {
		if !slices.ContainsFunc(distinct, func(t *types.Type) bool { return alike(t, conjunct, maxDepth) }) {
			distinct = append(distinct, conjunct)
		}
	}
	return distinct
}

func alike(a, b *types.Type, depth int) bool {
	if a, b = a.Repr(), b.Repr(); a == b || depth == 0 || a.Kind != b.Kind {
		return a == b
	}
	sameForm := a.Kind == types.Tuple || a.Kind == types.Arrow && a.Label() == b.Label() || a.Kind == types.Constr && a.Path.Same(b.Path)
	return sameForm && slices.EqualFunc(a.Args, b.Args, func(a, b *types.Type) bool { return alike(a, b, depth-1) })
}
