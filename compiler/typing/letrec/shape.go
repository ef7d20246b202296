package letrec

import (
	"slices"

	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/layout"
)

// Form is what is known of a value before its expression is evaluated.
type Form uint8

// The forms.
const (
	Dynamic    Form = iota // nothing
	Constant               // it is that of Value, or unit if that is nil
	Block                  // a new block of Size values
	FloatBlock             // a new block of Size floats
	Function               // a new closure, which is Value if that is not nil
	Unique                 // an extension constructor or an empty module, which holds no variable and cannot be copied
)

// Shape describes a value before its expression is evaluated.
type Shape struct {
	Form  Form
	Size  int
	Value typed.Expr
}

// ShapeOf returns the shape of e's value.
func ShapeOf(e typed.Expr) Shape { return shapes{}.expr(e) }

// shapes holds those of the variables and modules that are bound on the way to an expression's result.
type shapes map[*types.Ident]Shape

func block(size int) Shape { return Shape{Form: Block, Size: size} }

func (s shapes) expr(e typed.Expr) Shape {
	for body := typed.BodyOf(e); body != nil; e, body = body, typed.BodyOf(body) {
		s.bind(e)
	}
	constant := Shape{Form: Constant, Value: e}
	switch e := e.(type) {
	case *typed.IdentExpr:
		return s.path(e.Path)
	case *typed.ConstantExpr:
		return constant
	case *typed.ForExpr, *typed.WhileExpr, *typed.SetFieldExpr, *typed.SetInstanceVarExpr, *typed.UnreachableExpr:
		return Shape{Form: Constant}
	case *typed.FunctionExpr:
		return Shape{Form: Function, Value: e}
	case *typed.ExtensionConstructorExpr:
		return Shape{Form: Unique}
	case *typed.TupleExpr:
		return block(len(e.Elems))
	case *typed.VariantExpr:
		if e.Arg == nil {
			return constant
		}
		return block(2)
	case *typed.ArrayExpr:
		if len(e.Elems) == 0 {
			return constant
		}
		if isFlat(e) {
			return Shape{Form: FloatBlock, Size: len(e.Elems)}
		}
		return block(len(e.Elems))
	case *typed.ConstructExpr:
		return s.constructor(e)
	case *typed.RecordExpr:
		return s.record(e)
	case *typed.LazyExpr:
		if layout.LazyFormOf(e.Body) == layout.Itself {
			return s.expr(e.Body)
		}
		return block(1)
	case *typed.ApplyExpr:
		if isRef(e) {
			return block(1)
		}
		if slices.ContainsFunc(e.Args, isOmitted) {
			return Shape{Form: Function}
		}
	case *typed.PackExpr:
		return s.module(e.Module)
	}
	return Shape{}
}

func (s shapes) bind(e typed.Expr) {
	switch e := e.(type) {
	case *typed.LetExpr:
		for _, b := range e.Bindings {
			if variable, ok := b.Pattern.(*typed.VarPattern); ok {
				s[variable.Ident] = s.expr(b.Expr)
			}
		}
	case *typed.LetModuleExpr:
		if e.Ident != nil {
			s[e.Ident] = s.module(e.Module)
		}
	}
}

func (s shapes) path(path *types.Path) Shape {
	if path.Kind != types.IdentPath {
		return Shape{}
	}
	return s[path.Ident]
}

func (s shapes) constructor(e *typed.ConstructExpr) Shape {
	switch c := e.Constructor; {
	case c.Kind == types.ConstantTag:
		return Shape{Form: Constant, Value: e}
	case c.Kind == types.UnboxedTag:
		return s.expr(e.Args[0])
	case c.Inline != nil:
		if shape := s.expr(e.Args[0]); shape.Form != Dynamic {
			return shape
		}
		return Shape{Form: Unique}
	case c.Kind == types.BlockTag:
		return block(len(e.Args))
	case len(e.Args) == 0:
		return Shape{Form: Unique}
	}
	return block(1 + len(e.Args))
}

func (s shapes) record(e *typed.RecordExpr) Shape {
	switch first := e.Fields[0]; first.Field.Layout.Kind {
	case types.UnboxedRecord:
		return s.expr(first.Value)
	case types.FloatRecord:
		return Shape{Form: FloatBlock, Size: len(e.Fields)}
	default:
		return block(layout.FieldIndex(first.Field) + len(e.Fields))
	}
}

func (s shapes) module(m typed.ModuleExpr) Shape {
	size := 0
	switch m := m.(type) {
	case *typed.IdentModule:
		return s.path(m.Path)
	case *typed.UnpackModule:
		return s.expr(m.Expr)
	case *typed.FunctorModule:
		return Shape{Form: Function}
	case *typed.StructModule:
		for _, item := range m.Structure.Signature.Items() {
			if item.HasField() {
				size++
			}
		}
	case *typed.ConstraintModule:
		switch c := m.Coercion.(type) {
		case nil:
			return s.module(m.Module)
		case *typed.FunctorCoercion:
			return Shape{Form: Function}
		case *typed.StructureCoercion:
			size = len(c.Fields)
		default:
			return Shape{}
		}
	default:
		return Shape{}
	}
	if size == 0 {
		return Shape{Form: Unique}
	}
	return block(size)
}

func isOmitted(arg typed.Argument) bool { return arg.Value == nil }

func isRef(e *typed.ApplyExpr) bool {
	callee, ok := e.Func.(*typed.IdentExpr)
	return ok && callee.Value.Kind == types.PrimitiveValue && callee.Value.Primitive.Name == "%makemutable" &&
		len(e.Args) == 1 && !isOmitted(e.Args[0])
}

func isFlat(e *typed.ArrayExpr) bool {
	return layout.Elements(e.Env, e.Type) == layout.Float
}
