package passes

import (
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/opt/fold"
)

// outline is how a function builds a value: a constant constructor, a box or block made for the purpose, or else a hole.
type outline struct {
	// The info's form tells a constant from a hole, and its kind is the hole's.
	ir.VarInfo
	shape  shape
	fields []*outline
	// static is the shape of the constants that a hole has held, if it has held nothing else.
	static shape
}

func (o *outline) isBuilt() bool { return o.shape.op != ir.OpInvalid }

func (o *outline) isHole() bool { return !o.isBuilt() && o.Form == ir.Variable }

// holes appends the kinds of what must be known to build the value.
func (o *outline) holes(kinds []ir.Kind) []ir.Kind {
	if o.isHole() {
		return append(kinds, o.Kind.Erased())
	}
	for _, field := range o.fields {
		kinds = field.holes(kinds)
	}
	return kinds
}

// merged returns the outline that covers both, or nil if that would have to give up an allocation.
// Nothing can tell a static number from a fresh one, but a static block must stay itself.
func merged(a, b *outline) *outline {
	if !a.isBuilt() {
		a, b = b, a
	}
	switch {
	case !a.isBuilt() && a.VarInfo == b.VarInfo && a.static == b.static:
		return a
	case !a.isBuilt():
		return &outline{VarInfo: ir.VarInfo{Kind: a.Kind.Erased()}}
	case a.shape.op == ir.OpBox && b.static == a.shape:
		return a
	case a.shape != b.shape:
		return nil
	}
	both := &outline{shape: a.shape, fields: make([]*outline, len(a.fields))}
	for i := range a.fields {
		if both.fields[i] = merged(a.fields[i], b.fields[i]); both.fields[i] == nil {
			return nil
		}
	}
	return both
}

// takeApart appends the values that v, which fits the outline, has in its holes.
func (o *outline) takeApart(b *ir.Builder, w fold.World, v ir.Var, values []ir.Var) []ir.Var {
	if o.isHole() {
		return append(values, v)
	}
	if o.isBuilt() {
		for i, part := range o.shape.takeApart(b, w.Describe(v)) {
			values = o.fields[i].takeApart(b, w, part, values)
		}
	}
	return values
}

// rebuild appends the making of the value, with next giving what is in each hole.
func (o *outline) rebuild(b *ir.Builder, next func(ir.Kind) ir.Var) ir.Var {
	switch {
	case o.isHole():
		return next(o.Kind.Erased())
	case !o.isBuilt():
		return b.Const(o.VarInfo)
	}
	parts := make([]ir.Var, len(o.fields))
	for i, field := range o.fields {
		parts[i] = field.rebuild(b, next)
	}
	return o.shape.rebuild(b, parts)
}

// places hands out the places of a list of kinds, each once.
type places struct {
	kinds []ir.Kind
	taken []int
}

// take returns the first free place of a kind, adding one if there is none.
func (p *places) take(kind ir.Kind) int {
	at := 0
	for at < len(p.kinds) && (p.kinds[at] != kind || slices.Contains(p.taken, at)) {
		at++
	}
	if at == len(p.kinds) {
		p.kinds = append(p.kinds, kind)
	}
	p.taken = append(p.taken, at)
	return at
}
