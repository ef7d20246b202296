package iface

import (
	"caravan/compiler/ast"
	"caravan/compiler/types"
)

// numberedNode is a type that later ones may refer back to.
type numberedNode struct {
	typ      *types.Type
	finished bool
	// rows counts the objects and variants around it.
	rows int
}

func (r *decoder) types() []*types.Type { return readList(r, r.typ) }

func (r *decoder) optionalType() *types.Type {
	if r.Bool() {
		return r.typ()
	}
	return nil
}

func (r *decoder) argLabel() types.Label {
	return types.Label{Kind: ast.LabelKind(r.Index(int(ast.Optional) + 1)), Name: r.String()}
}

func (r *decoder) typ() *types.Type {
	r.descend()
	defer r.ascend()
	tag := r.Index(backReference + len(r.numbers))
	if tag >= backReference {
		node := r.numbers[tag-backReference]
		// Only an object or a variant may close a cycle.
		r.check(node.finished || node.rows < r.rows)
		return node.typ
	}
	kind := types.Kind(tag % typeKinds)
	switch {
	case tag < numbered:
		return r.form(kind)
	case kind == types.Var || kind == types.Univar:
		variable := r.form(kind)
		r.numbers = append(r.numbers, numberedNode{typ: variable, finished: true})
		return variable
	}
	// The node may occur inside itself. Until it is defined it is a tuple, which no row may end in.
	stub, number := r.build.NewTuple(), len(r.numbers)
	r.numbers = append(r.numbers, numberedNode{typ: stub, rows: r.rows})
	types.Define(stub, r.form(kind))
	r.numbers[number].finished = true
	return stub
}

func (r *decoder) form(kind types.Kind) *types.Type {
	if kind == types.Object || kind == types.Variant {
		r.rows++
		defer func() { r.rows-- }()
	}
	switch kind {
	case types.Var:
		return r.build.NewNamedVar(r.String())
	case types.Univar:
		return r.build.NewUnivar(r.String())
	case types.Arrow:
		label, guessed := r.argLabel(), r.Bool()
		arrow := r.build.NewArrow(label, r.typ(), r.typ())
		arrow.Guessed = guessed
		return arrow
	case types.Tuple:
		return r.build.NewTuple(r.types()...)
	case types.Constr:
		return r.build.NewConstr(r.path(), r.types()...)
	case types.Poly:
		if parts := r.types(); len(parts) > 0 {
			return r.build.NewPoly(parts[0], parts[1:]...)
		}
		r.Fail()
	case types.Package:
		path, args := r.path(), r.types()
		names := make([]string, len(args))
		for i := range names {
			names[i] = r.String()
		}
		return r.build.NewPackage(path, names, args)
	case types.Object, types.Field:
		methods := readList(r, func() types.Method {
			return types.Method{Name: r.String(), Presence: types.PublicMethod, Type: r.typ()}
		})
		fields, name := r.build.NewFields(methods, r.rowEnd()), r.abbreviation()
		if r.check(name == nil || len(name.Args) > 0); kind == types.Field {
			return fields
		}
		return r.build.NewObject(fields, name)
	case types.Variant:
		return r.build.NewVariant(&types.Row{
			Cases: readList(r, r.rowCase), More: r.rowEnd(), Closed: r.Bool(),
			Fixed: types.Fixedness(r.Index(int(types.FixedRigid) + 1)), Name: r.abbreviation(),
		})
	}
	return r.build.NewNil()
}

func (r *decoder) rowEnd() *types.Type {
	switch end := r.typ(); end.Kind {
	case types.Var, types.Univar, types.Nil, types.Constr:
		return end
	}
	r.Fail()
	return r.build.NewNil()
}

func (r *decoder) rowCase() types.Case {
	tag := r.String()
	if r.Bool() {
		return types.Case{Tag: tag, Field: types.PresentField(r.optionalType())}
	}
	return types.Case{Tag: tag, Field: types.EitherField(r.Bool(), r.types(), r.Bool())}
}

func (r *decoder) abbreviation() *types.Abbreviation {
	if !r.Bool() {
		return nil
	}
	return &types.Abbreviation{Path: r.path(), Args: r.types()}
}
