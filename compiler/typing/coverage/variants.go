package coverage

import (
	"slices"

	"caravan/compiler/typed"
	"caravan/compiler/types"
)

// CloseVariants narrows the polymorphic variant types of a match's patterns to the tags that it
// handles, wherever the match would not be exhaustive if they stayed open.
func CloseVariants(context *types.Context, expand Expander, patterns []typed.Pattern) {
	c := newConverter(expand)
	rows := make([]row, len(patterns))
	for i, p := range patterns {
		rows[i] = c.row(p)
	}
	if len(rows) > 0 {
		effortFor(len(rows), patterns[0].Base().Span).closeVariants(context, rows)
	}
}

func (e *effort) closeVariants(context *types.Context, rows []row) {
	if !slices.ContainsFunc(rows, func(r row) bool { return r.cells != nil && r.cells.hasVariant }) {
		return
	}
	c := e.split(rows)
	if len(c.groups) == 0 {
		e.closeVariants(context, c.others())
		return
	}
	if !c.isCoherent() {
		return
	}
	complete := c.isComplete(false)
	if !complete && !c.isComplete(true) {
		// The match is partial unless the wildcard rows handle everything, so only they can keep a later column open.
		for _, g := range c.groups {
			for _, number := range g.rows {
				c.rows[number].guarded = true
			}
		}
	}
	for _, g := range c.groups {
		e.closeVariants(context, c.specialise(&g, false))
	}
	variant := c.groups[0].first.variantType
	if complete || variant == nil || variant.Row().Fixedness() != types.NotFixed {
		return
	}
	if s := (search{effort: e, closing: true}); s.run(c.others(), wildcardsLike(rows[0].cells.next)) {
		closeRow(context, variant.Row())
	}
}

// closeRow removes the possible tags that no pattern mentions, and forbids new ones.
func closeRow(context *types.Context, row *types.Row) {
	name, undecided := row.Name, false
	for _, tag := range row.Cases {
		switch field := tag.Field.Repr(); {
		case field.Kind != types.Either:
		case field.Matched:
			undecided = true
		default:
			context.LinkField(field, types.AbsentField)
			name = nil
		}
	}
	if row.Closed && name == row.Name || !row.More.IsVar() {
		return
	}
	builder := context.At(row.More.Level)
	more := builder.NewNil()
	if undecided {
		more = builder.NewVar()
	}
	context.Link(row.More, builder.NewVariant(&types.Row{More: more, Closed: true, Fixed: row.Fixed, Name: name}))
}
