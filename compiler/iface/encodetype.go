package iface

import (
	"slices"

	"caravan/compiler/types"
)

// maxTreeSize is the size up to which a type is written out again wherever it occurs.
const maxTreeSize = 48

func isStructure(t *types.Type) bool {
	return t.Kind == types.Arrow || t.Kind == types.Tuple || t.Kind == types.Constr || t.Kind == types.Package
}

// spend returns what is left of budget after counting the nodes of t as a tree. It is negative if they are too many.
func spend(budget int, t *types.Type) int {
	budget--
	if t = t.Repr(); isStructure(t) {
		for i := 0; i < len(t.Args) && budget >= 0; i++ {
			budget = spend(budget, t.Args[i])
		}
	}
	return budget
}

func (w *encoder) types(list []*types.Type) { writeList(w, list, w.typ) }

func (w *encoder) optionalType(t *types.Type) {
	if w.Bool(t != nil); t != nil {
		w.typ(t)
	}
}

func (w *encoder) argLabel(label types.Label) {
	w.Uint(int(label.Kind))
	w.String(label.Name)
}

func (w *encoder) typ(t *types.Type) {
	t = t.Repr()
	numbers, key := &w.numbers, t
	if t.Kind == types.Variant {
		numbers, key = &w.variants, t.Row().More // several nodes may stand for one row
	}
	if number, written := numbers.Get(key); written {
		w.Uint(backReference + number)
		return
	}
	isTree := t.Kind == types.Nil || isStructure(t) && spend(maxTreeSize, t) >= 0 && (t.Kind != types.Constr || !types.IsRowName(t.Path.Name))
	if isTree {
		w.Uint(int(t.Kind))
	} else {
		w.Uint(numbered + int(t.Kind))
		numbers.Put(key, w.numbering)
		w.numbering++
	}
	switch t.Kind {
	case types.Var, types.Univar:
		w.String(t.Name)
	case types.Arrow:
		w.argLabel(t.Label())
		w.Bool(t.Guessed)
		w.typ(t.Param())
		w.typ(t.Result())
	case types.Constr:
		w.path(t.Path)
		w.types(t.Args)
	case types.Tuple, types.Poly:
		w.types(t.Args)
	case types.Package:
		w.path(t.Path)
		w.types(t.Args)
		for _, name := range t.ConstraintNames() {
			w.String(name)
		}
	case types.Object, types.Field:
		w.object(t)
	case types.Variant:
		w.row(t.Row())
	}
}

func (w *encoder) abbreviation(name *types.Abbreviation) {
	if w.Bool(name != nil); name != nil {
		w.path(name.Path)
		w.types(name.Args)
	}
}

func (w *encoder) object(t *types.Type) {
	methods, rest := t.Methods()
	methods = slices.DeleteFunc(methods, func(m types.Method) bool { return m.Presence.Visibility != types.Public })
	writeList(w, methods, func(m types.Method) {
		w.String(m.Name)
		w.typ(m.Type)
	})
	w.typ(rest)
	name := t.Abbreviation()
	if name != nil && !name.Args[0].Same(rest) {
		name = nil // the type has grown since it was named
	}
	w.abbreviation(name)
}

func (w *encoder) row(row *types.Row) {
	cases := slices.DeleteFunc(slices.Clone(row.Cases), func(c types.Case) bool { return c.Field.Repr().Kind == types.Absent })
	writeList(w, cases, func(c types.Case) {
		field := c.Field.Repr()
		w.String(c.Tag)
		if w.Bool(field.Kind == types.Present); field.Kind == types.Present {
			w.optionalType(field.Arg)
			return
		}
		w.Bool(field.Constant)
		w.types(field.Conjuncts)
		w.Bool(field.Matched)
	})
	if row.IsStatic() && row.More.Kind == types.Var {
		w.Uint(int(types.Nil))
	} else {
		w.typ(row.More)
	}
	w.Bool(row.Closed)
	w.Uint(int(row.Fixed))
	w.abbreviation(row.Name)
}
