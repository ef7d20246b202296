package unify

import (
	"caravan/compiler/types"
)

// methodSplit sorts the methods of two object types by where they are.
type methodSplit struct {
	both [][2]types.Method
	only [2][]types.Method
	rest [2]*types.Type
}

func splitMethods(a, b *types.Type) (s methodSplit) {
	var as, bs []types.Method
	as, s.rest[First] = a.Methods()
	bs, s.rest[Second] = b.Methods()
	for len(as) > 0 || len(bs) > 0 {
		switch {
		case len(bs) == 0 || len(as) > 0 && as[0].Name < bs[0].Name:
			s.only[First], as = append(s.only[First], as[0]), as[1:]
		case len(as) == 0 || bs[0].Name < as[0].Name:
			s.only[Second], bs = append(s.only[Second], bs[0]), bs[1:]
		default:
			s.both, as, bs = append(s.both, [2]types.Method{as[0], bs[0]}), as[1:], bs[1:]
		}
	}
	return s
}

// eachCommon relates the types of the methods that both sides have.
func (s *methodSplit) eachCommon(relate func(a, b types.Method) *Error) *Error {
	for _, pair := range s.both {
		if err := relate(pair[0], pair[1]); err != nil {
			return err.under(MethodMismatch, pair[0].Name)
		}
	}
	return nil
}

func (u *unifier) unifyFields(a, b *types.Type) *Error {
	ctx := u.env.Ctx
	s := splitMethods(a, b)
	restA, restB := s.rest[First], s.rest[Second]
	var rest *types.Type
	switch {
	case len(s.only[Second]) == 0:
		rest = restA
	case len(s.only[First]) == 0:
		rest = restB
	default:
		rest = ctx.At(min(a.Level, b.Level)).NewVar()
	}
	err := u.unify(ctx.At(a.Level).NewFields(s.only[First], rest), restB)
	if err == nil {
		err = u.unify(restA, ctx.At(b.Level).NewFields(s.only[Second], rest))
	}
	if err != nil {
		err.Trace = nil // the ends of the rows mean nothing to a reader
	} else {
		err = s.eachCommon(func(a, b types.Method) *Error {
			if a.Presence.Repr().Visibility == types.Private {
				ctx.LinkPresence(a.Presence, b.Presence)
			} else if b.Presence.Repr().Visibility == types.Private {
				ctx.LinkPresence(b.Presence, a.Presence)
			}
			if u.env.HasEquations() && !u.inExpansion {
				if err := confine(u.env, rest.Repr(), a.Type); err != nil {
					return err
				}
			}
			return u.unify(a.Type, b.Type)
		})
	}
	if err != nil {
		ctx.Unlink(restA)
		ctx.Unlink(restB)
	}
	return err
}

// unifyRowEnds handles two nodes of different kinds, which agree only if private methods can be hidden.
func (u *unifier) unifyRowEnds(a, b *types.Type) *Error {
	closed, other := First, b
	switch {
	case b.Kind == types.Nil:
		closed, other = Second, a
	case a.Kind != types.Nil:
		return clash()
	}
	if other.Kind == types.Constr {
		return failure(AbstractRow, closed.other())
	}
	if other.Kind != types.Field {
		return clash()
	}
	if other.Name == types.DummyMethod {
		return failure(SelfClosed, First)
	}
	if other.Presence().Visibility != types.Private {
		return failure(MissingMethod, closed, other.Name)
	}
	u.env.Ctx.LinkPresence(other.Presence(), types.HiddenMethod)
	return u.unify(a, b)
}

// keepObjectName passes the name of an object type to the one that now stands for it, unless that has a good one.
func (u *unifier) keepObjectName(from, to *types.Type) {
	if to.Kind != types.Object || from.Abbreviation() == nil && to.Abbreviation() == nil {
		return
	}
	if name := to.Abbreviation(); name != nil {
		if end := name.Args[0].Repr().Kind; end == types.Var || end == types.Univar || end == types.Nil {
			return
		}
	}
	u.env.Ctx.SetAbbreviation(to, from.Abbreviation())
}
