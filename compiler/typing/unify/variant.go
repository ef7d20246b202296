package unify

import (
	"slices"

	"caravan/compiler/types"
)

// flatten returns the row of t with every field in its current state.
func flatten(t *types.Type) *types.Row {
	row := t.Row()
	isDecided := func(c types.Case) bool { return c.Field.Kind == types.Either && c.Field.IsDecided() }
	if slices.ContainsFunc(row.Cases, isDecided) {
		current := *row
		current.Cases = make([]types.Case, len(row.Cases))
		for i, c := range row.Cases {
			current.Cases[i] = types.Case{Tag: c.Tag, Field: c.Field.Repr()}
		}
		row = &current
	}
	return row
}

// rowMerge is the unification of two rows.
type rowMerge struct {
	*unifier
	caseSplit
	rows  [2]*types.Row
	fixed [2]types.Fixedness
	// joint is what both rows are extended with, apart from the cases.
	joint types.Row
}

func (u *unifier) unifyRows(a, b *types.Type) *Error {
	ctx := u.env.Ctx
	if u.pattern == nil && u.binders == nil && !u.env.HasEquations() && a.Level == b.Level && (ctx.GrowRow(a, b) || ctx.GrowRow(b, a)) {
		return nil
	}
	m := rowMerge{unifier: u, rows: [2]*types.Row{a.Row(), b.Row()}}
	if u.same(m.rows[First].More, m.rows[Second].More) {
		return nil
	}
	m.fixed = [2]types.Fixedness{m.rows[First].Fixedness(), m.rows[Second].Fixedness()}
	var err *Error
	absorbed := a.OlderThan(b) && m.absorb(Second, a) || m.absorb(First, b) || m.absorb(Second, a)
	if !absorbed {
		err = m.extendBoth()
	}
	if err == nil {
		err = m.eachCommon(m.unifyField)
	}
	if err != nil {
		ctx.Unlink(m.rows[First].More)
		ctx.Unlink(m.rows[Second].More)
		return err
	}
	if row := a.Row(); row.More.Kind == types.Var && row.IsStatic() {
		ctx.Link(row.More, ctx.At(row.More.Level).NewNil())
	}
	if absorbed {
		return nil
	}
	for _, t := range [...]*types.Type{a, b} {
		if t.Repr() == t { // keep the chain of extensions short
			ctx.SetRow(t, flatten(t))
		}
	}
	return nil
}

// absorb handles the common case of a row that adds nothing to the other, the row of the node whole,
// in time that depends on its own size alone. It reports whether it could.
func (m *rowMerge) absorb(side Side, whole *types.Type) bool {
	small, large := m.rows[side], m.rows[side.other()]
	switch {
	case m.pattern != nil || m.binders != nil || m.fixed[side] != types.NotFixed || small.More.Kind != types.Var:
		return false
	case len(small.Cases) == 0 || small.Name != nil && large.Name == nil || small.More.Scope != types.LowestLevel:
		return false
	case small.Closed && (!large.Closed || len(small.Cases) != len(large.Cases)):
		return false
	case small.More.Level < whole.Level || m.env.HasEquations() && large.More.Level < whole.Level:
		return false
	}
	common := make([]commonCase, len(small.Cases))
	for i, c := range small.Cases {
		match := large.Mention(c.Tag)
		if match == nil || isAbsent(match) || isAbsent(c.Field) {
			return false
		}
		common[i].tag, common[i].fields[side], common[i].fields[side.other()] = c.Tag, c.Field, match
	}
	m.both, m.joint = common, *large
	m.joint.Fixed = m.fixed[side.other()]
	joint := m.joint
	m.env.Ctx.Link(small.More, m.env.Ctx.At(whole.Level).NewRowReplacement(&joint))
	return true
}

func (m *rowMerge) extendBoth() *Error {
	m.caseSplit = splitCases(m.rows[First], m.rows[Second])
	if err := m.plan(); err != nil {
		return err
	}
	if err := m.extend(Second); err != nil {
		return err
	}
	return m.extend(First)
}

// plan works out the joint row.
func (m *rowMerge) plan() *Error {
	a, b := m.rows[First], m.rows[Second]
	if err := m.checkHashes(); err != nil {
		return err
	}
	switch {
	case m.fixed[First] == types.NotFixed && m.fixed[Second] == types.NotFixed:
		m.joint.More = m.env.Ctx.At(min(a.More.Level, b.More.Level)).NewVar()
	case m.fixed[First] == types.NotFixed || m.fixed[Second] != types.NotFixed && b.More.Level < a.More.Level:
		m.joint.More, m.joint.Fixed = b.More, m.fixed[Second]
	default:
		m.joint.More, m.joint.Fixed = a.More, m.fixed[First]
	}
	m.joint.Closed = a.Closed || b.Closed

	survives := func(c commonCase) bool { return !isAbsent(c.fields[First]) && !isAbsent(c.fields[Second]) }
	if m.joint.Closed && (b.Closed || allAbsent(m.only[First])) && (a.Closed || allAbsent(m.only[Second])) &&
		!slices.ContainsFunc(m.both, survives) {
		return failure(NoCommonTag, First)
	}
	if m.keepsName(First) {
		m.joint.Name = a.Name
	} else if m.keepsName(Second) {
		m.joint.Name = b.Name
	}
	return nil
}

// checkHashes refuses to bring together two tags that are the same at run time.
func (m *rowMerge) checkHashes() *Error {
	few, many := m.only[First], m.only[Second]
	if len(few) > len(many) {
		few, many = many, few
	}
	if len(few) == 0 {
		return nil
	}
	tags := make(map[int32]string, len(few))
	for _, c := range few {
		tags[types.HashTag(c.Tag)] = c.Tag
	}
	for _, c := range many {
		if twin, found := tags[types.HashTag(c.Tag)]; found {
			return failure(SameHash, First, twin, c.Tag)
		}
	}
	return nil
}

// keepsName reports whether the joint row has exactly the tags that one side's name stands for.
func (m *rowMerge) keepsName(side Side) bool {
	own, other := m.rows[side], m.rows[side.other()]
	lost := func(c commonCase) bool { return !isAbsent(c.fields[side]) && isAbsent(c.fields[side.other()]) }
	return own.Name != nil && (own.Closed || allAbsent(m.only[side.other()])) &&
		(!other.Closed || allAbsent(m.only[side]) && !slices.ContainsFunc(m.both, lost))
}

// extend gives one row the tags that only the other has, and the joint end.
func (m *rowMerge) extend(side Side) *Error {
	ctx, row, extra := m.env.Ctx, m.rows[side], m.only[side.other()]
	if row.Closed {
		dropOptional(ctx, extra)
	}
	if m.joint.Closed {
		extra = possible(extra)
	}
	isFixed := m.fixed[side] != types.NotFixed
	switch {
	case isFixed && m.joint.Closed && !row.Closed:
		return failure(FixedRow, side)
	case isFixed && len(extra) > 0:
		return failure(FixedRow, side, tagsOf(extra)...)
	case row.Closed && len(extra) > 0:
		return failure(MissingTags, side, tagsOf(extra)...)
	}
	end := row.More.Repr()
	if m.env.HasEquations() {
		whole := *row
		if err := UpdateLevel(m.env, end.Level, ctx.Generic().NewVariant(&whole)); err != nil {
			return err
		}
	}
	if isFixed {
		if end.Kind != types.Var {
			return m.unify(end, m.joint.More)
		}
		ctx.Link(end, m.joint.More)
		return nil
	}
	joint := m.joint
	joint.Cases = extra
	extension := ctx.Generic().NewVariant(&joint)
	if err := confine(m.env, end, extension); err != nil {
		return err
	}
	ctx.Link(end, extension)
	return nil
}

func (m *rowMerge) unifyField(tag string, a, b *types.RowField) *Error {
	switch {
	case a == b:
		return nil
	case a.Kind == types.Either && b.Kind == types.Either:
		return m.unifyEithers(tag, a, b)
	case a.Kind == types.Either:
		return m.decide(First, tag, a, b)
	case b.Kind == types.Either:
		return m.decide(Second, tag, b, a)
	case a.Kind == types.Absent && b.Kind == types.Present:
		return failure(MissingTags, First, tag)
	case a.Kind == types.Present && b.Kind == types.Absent:
		return failure(MissingTags, Second, tag)
	case (a.Arg == nil) != (b.Arg == nil):
		return clash()
	case a.Arg != nil:
		return m.unify(a.Arg, b.Arg)
	}
	return nil
}

// fits reports whether an Either field may become the Present field decided.
func fits(either, decided *types.RowField) bool {
	if decided.Arg == nil {
		return either.Constant && len(either.Conjuncts) == 0
	}
	return !either.Constant
}

// decide makes an Either field of one side present or absent.
func (m *rowMerge) decide(side Side, tag string, either, decided *types.RowField) *Error {
	switch {
	case decided.Kind == types.Absent && either.Matched:
		return failure(MissingTags, side.other(), tag)
	case decided.Kind == types.Present && !fits(either, decided):
		return clash()
	case m.fixed[side] != types.NotFixed:
		return failure(FixedRow, side, tag)
	}
	m.env.Ctx.LinkField(either, decided)
	if decided.Arg == nil {
		return nil
	}
	if err := confine(m.env, m.rows[side].More.Repr(), decided.Arg); err != nil {
		return err
	}
	return each(either.Conjuncts, func(conjunct *types.Type) *Error {
		if side == First {
			return m.unify(conjunct, decided.Arg)
		}
		return m.unify(decided.Arg, conjunct)
	})
}

func (m *rowMerge) unifyEithers(tag string, a, b *types.RowField) *Error {
	if a.SameOutcome(b) {
		return nil
	}
	ctx := m.env.Ctx
	constant, matched := a.Constant || b.Constant, a.Matched || b.Matched
	isFixed := m.joint.Fixed != types.NotFixed
	joint := types.EitherField(constant, nil, matched)
	if isFixed && !constant && len(a.Conjuncts) == len(b.Conjuncts) {
		ctx.LinkField(a, joint)
		ctx.LinkField(b, joint)
		return pairwise(a.Conjuncts, b.Conjuncts, m.unify)
	}
	if all := slices.Concat(a.Conjuncts, b.Conjuncts); (matched || isFixed) && len(all) > 0 {
		// The tag is as good as present, so a conjunction would be useless.
		if constant {
			return clash()
		}
		if err := m.unifyAll(all); err != nil {
			return err
		}
		if a.IsDecided() || b.IsDecided() {
			return m.unifyField(tag, a.Repr(), b.Repr())
		}
	}

	// Each side gains the conjuncts that only the other has. Those with univars cannot move, and must agree.
	fields := [2]*types.RowField{a, b}
	var gained, pinned [2][]*types.Type
	for _, side := range [...]Side{First, Second} {
		for _, conjunct := range fields[side].Conjuncts {
			switch {
			case types.Contains(fields[side.other()].Conjuncts, conjunct):
			case m.checkUnivars(conjunct) != nil:
				pinned[side] = append(pinned[side], conjunct)
			default:
				gained[side.other()] = append(gained[side.other()], conjunct)
			}
		}
	}
	if all := slices.Concat(pinned[First], pinned[Second]); len(pinned[First]) > 0 && len(pinned[Second]) > 0 {
		if err := m.unifyAll(all); err != nil {
			return err
		}
	} else if len(all) > 0 {
		return m.checkUnivars(all[0])
	}
	// A field that learns nothing stays as it is, which keeps a much used one from growing a chain.
	for side, field := range fields {
		if len(gained[side]) == 0 && len(field.Conjuncts) == 0 && field.Constant == constant && field.Matched == matched && !field.IsDecided() {
			joint = field
			break
		}
	}
	for side, field := range fields {
		end := m.rows[side].More.Repr()
		if err := each(gained[side], func(t *types.Type) *Error { return confine(m.env, end, t) }); err != nil {
			return err
		}
		if field != joint && !field.IsDecided() {
			ctx.LinkField(field, joint.WithConjuncts(gained[side]))
		}
	}
	return nil
}

func (u *unifier) unifyAll(list []*types.Type) *Error {
	return each(list[1:], func(t *types.Type) *Error { return u.unify(list[0], t) })
}
