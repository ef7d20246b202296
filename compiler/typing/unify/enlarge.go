package unify

import (
	"slices"

	"caravan/compiler/types"
	"caravan/compiler/typing/env"
)

// Enlarge returns a type whose instances are subtypes of t, for a coercion whose source is
// not given. If approximate is set it misses some, which giving the source would allow.
func Enlarge(e *env.Env, t *types.Type) (enlarged *types.Type, approximate bool) {
	const twoAbbreviations = 4
	n := enlarger{env: e}
	enlarged, _ = n.enlarge(t, position{positive: true, budget: twoAbbreviations})
	return enlarged, n.approximate
}

type enlarger struct {
	env         *env.Env
	approximate bool
	// selves maps the self type of a class being enlarged to its enlargement.
	selves types.Map[*types.Type]
}

type position struct {
	positive bool
	// budget is spent alternately: when even on an abbreviation, when odd on an object or variant.
	budget    int
	ancestors []*types.Type
}

type growth uint8

const (
	unchanged growth = iota
	equivalent
	grown
)

func (p position) flipped() position {
	p.positive = !p.positive
	return p
}

func (p position) inside(t *types.Type) position {
	p.ancestors = append(slices.Clip(p.ancestors), t)
	return p
}

// insideRow enters an object or variant, below which only the enclosing rows count as cycles.
func (p position) insideRow(t *types.Type) position {
	if p.budget%2 == 1 {
		p.budget, p.ancestors = p.budget-1, nil
	}
	for n := len(p.ancestors); n > 0 && p.ancestors[n-1].Kind != types.Object && p.ancestors[n-1].Kind != types.Variant; n-- {
		p.ancestors = p.ancestors[:n-1]
	}
	return p.inside(t)
}

func (n *enlarger) enlarge(t *types.Type, p position) (*types.Type, growth) {
	ctx := n.env.Ctx
	t = t.Repr()
	if expansion := unfold(n.env, t, false); expansion != nil && !expansion.HasPrivateRow() {
		if p.budget > 0 {
			return n.abbreviation(t, expansion, p)
		}
		n.approximate = true
	}
	if slices.Contains(p.ancestors, t) {
		n.approximate = true
		return t, unchanged
	}
	switch t.Kind {
	case types.Var:
		if self, ok := n.selves.Get(t); ok && p.positive {
			n.approximate = true
			return self, equivalent
		}
	case types.Nil:
		if p.positive {
			return ctx.NewVar(), grown
		}
		n.approximate = true
	case types.Arrow:
		return n.children(t, p.inside(t), []types.Variance{types.Contravariant, types.Covariant})
	case types.Tuple:
		return n.children(t, p.inside(t), nil)
	case types.Constr:
		return n.children(t, p.inside(t), variances(n.env, t))
	case types.Field, types.Poly:
		return n.children(t, p, nil)
	case types.Object:
		if !t.IsOpenObject() {
			return n.children(t, p.insideRow(t), nil)
		}
	case types.Variant:
		if t.Row().IsStatic() {
			return n.variant(t, p), grown
		}
	}
	return t, unchanged
}

// children enlarges the arguments of t, which are all covariant if variances is nil.
func (n *enlarger) children(t *types.Type, p position, variances []types.Variance) (*types.Type, growth) {
	result, total := n.env.Ctx.Shell(t), unchanged
	for i, arg := range t.Args {
		variance, change := types.Covariant, unchanged
		if variances != nil {
			variance = variances[i]
		}
		switch positive, negative := variance.Has(types.MayPos), variance.Has(types.MayNeg); {
		case positive && negative:
		case positive:
			arg, change = n.enlarge(arg, p)
		case negative:
			arg, change = n.enlarge(arg, p.flipped())
		default:
			arg, change = n.env.Ctx.NewVar(), grown
		}
		result.Args[i], total = arg, max(total, change)
	}
	if total == unchanged {
		return t, unchanged
	}
	return result, total
}

func (n *enlarger) abbreviation(t, expansion *types.Type, p position) (*types.Type, growth) {
	if p.budget%2 == 0 {
		p.budget--
	}
	if expansion.Kind == types.Object && p.positive && !expansion.IsOpenObject() {
		if enlarged := n.class(t, expansion, p); enlarged != nil {
			return enlarged, grown
		}
	}
	if enlarged, change := n.enlarge(expansion, p); change != unchanged {
		return enlarged, change
	}
	return t, unchanged
}

// class enlarges the type of a class's objects: self may be enlarged where it occurs
// positively, and is t elsewhere. It returns nil if t is not such a type.
func (n *enlarger) class(t, expansion *types.Type, p position) *types.Type {
	ctx := n.env.Ctx
	open := n.env.FindOpenClassType(t.Path)
	if open == nil || open.Manifest == nil {
		return nil
	}
	self := ApplyAt(n.env, ctx.Level, open.Params, open.Manifest, t.Args)
	if self == nil || self.Kind != types.Object {
		return nil
	}
	name, fields := self.Abbreviation(), self.Fields()
	if name == nil || !name.Path.Same(t.Path) || Occurs(self, ctx.NewTuple(name.Args...)) {
		return nil
	}
	enlarged := ctx.NewVar()
	ctx.Replace(self, ctx.NewVar())
	n.selves.Put(self, enlarged)
	fields, change := n.enlarge(fields, position{true, p.budget - 1, []*types.Type{expansion}})
	if change == grown || Occurs(self, fields) {
		name = nil
	}
	ctx.Replace(enlarged, ctx.NewObject(fields, name))
	if UnifyVar(n.env, self, t) != nil {
		return nil
	}
	return enlarged
}

func (n *enlarger) variant(t *types.Type, p position) *types.Type {
	ctx, inner := n.env.Ctx, p.insideRow(t)
	row := &types.Row{Cases: possible(t.Row().Cases), More: ctx.NewVar(), Closed: p.positive, Name: t.Row().Name}
	for i, c := range row.Cases {
		field := c.Field.Repr()
		if field.Arg == nil {
			if p.positive {
				row.Cases[i].Field = types.EitherField(true, nil, false)
			}
			continue
		}
		arg, change := n.enlarge(field.Arg, inner)
		if change != unchanged {
			row.Name = nil
		}
		if row.Cases[i].Field = types.PresentField(arg); p.positive && p.budget > 0 {
			row.Cases[i].Field = types.EitherField(false, []*types.Type{arg}, false)
		}
	}
	return ctx.NewVariant(row)
}
