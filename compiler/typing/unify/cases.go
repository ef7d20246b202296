package unify

import (
	"slices"

	"caravan/compiler/types"
)

// caseSplit sorts the tags of two rows by where they are.
type caseSplit struct {
	both []commonCase
	only [2][]types.Case
}

type commonCase struct {
	tag    string
	fields [2]*types.RowField
}

func splitCases(a, b *types.Row) (s caseSplit) {
	as, bs := a.Cases, b.Cases
	for len(as) > 0 && len(bs) > 0 {
		switch {
		case as[0].Tag == bs[0].Tag:
			s.both = append(s.both, commonCase{as[0].Tag, [2]*types.RowField{as[0].Field, bs[0].Field}})
			as, bs = as[1:], bs[1:]
		case as[0].Tag < bs[0].Tag:
			s.only[First], as = append(s.only[First], as[0]), as[1:]
		default:
			s.only[Second], bs = append(s.only[Second], bs[0]), bs[1:]
		}
	}
	s.only[First], s.only[Second] = append(s.only[First], as...), append(s.only[Second], bs...)
	return s
}

// eachCommon relates the current fields of the tags that both rows have.
func (s *caseSplit) eachCommon(relate func(tag string, a, b *types.RowField) *Error) *Error {
	for _, c := range s.both {
		if err := relate(c.tag, c.fields[First].Repr(), c.fields[Second].Repr()); err != nil {
			return err.under(TagMismatch, c.tag)
		}
	}
	return nil
}

func isAbsent(f *types.RowField) bool { return f.Repr().Kind == types.Absent }

func allAbsent(cases []types.Case) bool {
	return !slices.ContainsFunc(cases, func(c types.Case) bool { return !isAbsent(c.Field) })
}

// possible returns the cases that are not absent.
func possible(cases []types.Case) []types.Case {
	return slices.DeleteFunc(slices.Clone(cases), func(c types.Case) bool { return isAbsent(c.Field) })
}

// dropOptional makes absent the cases that are only allowed, and that no pattern has matched.
func dropOptional(ctx *types.Context, cases []types.Case) {
	for _, c := range cases {
		if field := c.Field.Repr(); field.Kind == types.Either && !field.Matched {
			ctx.LinkField(field, types.AbsentField)
		}
	}
}

func tagsOf(cases []types.Case) []string {
	tags := make([]string, len(cases))
	for i, c := range cases {
		tags[i] = c.Tag
	}
	return tags
}
