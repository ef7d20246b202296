package lower

import (
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/lower/emit"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
	"caravan/runtime/abi"
)

// A class is a block of three words, as CamlinternalMod expects. Its builder adds the class's members to a table of
// CamlinternalOO, its own or an heir's, and returns a constructor. That takes an object to initialise, or unit to make
// a new one, and then the class's arguments.
const (
	constructorField = 0
	builderField     = 1
	classSize        = 3
)

// The words of a CamlinternalOO.table that hold the size of its objects, the method table and the initialisers.
const (
	sizeField         = 0
	methodsField      = 1
	initializersField = 7
)

// table is the parameter of a builder. Class expressions are lowered into the constructor, and add code to the
// builder as they go.
type table struct {
	builder *emit.Function
	value   emit.Ref
	// shared says that the builder runs once for all evaluations of an immediate object.
	shared bool
}

// isPerObject reports whether r may differ between the objects of one table.
func (t *table) isPerObject(r emit.Ref) bool {
	return r.Depth() > t.builder.Depth() || t.shared && r.Depth() < t.builder.Depth()
}

func (l *lowerer) callOO(name string, result ir.Kind, args ...ir.Var) ir.Var {
	return l.f.ApplyHinted(emit.Hints{Flags: ir.FlagNeverInlined}, l.LibraryValue("CamlinternalOO", name), result, args...)
}

// onTable makes the builder apply a function of CamlinternalOO to the table and to args.
func (l *lowerer) onTable(t *table, name string, result ir.Kind, args ...ir.Var) (value emit.Ref) {
	l.within(t.builder, func() {
		value = l.f.Ref(l.callOO(name, result, slices.Insert(args, 0, l.f.Use(t.value))...))
	})
	return value
}

func (l *lowerer) classes(item *typed.ClassItem, at level) {
	f := l.f
	for _, b := range item.Bindings {
		f.Span = b.Span
		l.bind(b.Ident, f.Blank(classSize), at)
	}
	for _, b := range item.Bindings {
		l.inBinding(b.Ident, at, func() {
			class := b.Class
			// The bindings that a class starts with are evaluated once, and not for each object.
			for let, ok := class.(*typed.LetClass); ok; let, ok = class.(*typed.LetClass) {
				l.let(let.Rec, let.Bindings, inExpression)
				class = let.Body
			}
			f.Span = b.Span
			builder, _ := l.builder(false, func(t *table) {
				l.classFunction(class, 1, func(self []ir.Var, body typed.ClassExpr) ir.Var { return l.class(t, body, l.f.Ref(self[0])) })
			})
			f.SetField(l.variable(b.Ident), builderField, builder, ir.Value)
			if !b.Virtual {
				f.SetField(l.variable(b.Ident), constructorField, l.build(builder, b.Public), ir.Value)
			}
		})
	}
}

// builder makes a builder, given the code of its constructor, and reports whether it captures nothing.
func (l *lowerer) builder(shared bool, constructor func(*table)) (closure ir.Var, closed bool) {
	group := l.f.NewGroup()
	f := group.Add(l.unit.Unique(l.f.Prefix, "class"), l.f.Scope, l.f.Span)
	f.Prefix, f.Inline = l.f.Prefix, ir.Never
	l.define(f, []ir.Kind{ir.Value}, ir.Value, func(args []ir.Var) {
		f.Return(l.closure("new", func() { constructor(&table{f, f.Ref(args[0]), shared}) }))
	})
	return group.Close().Of(f), group.IsClosed()
}

// build runs a builder on a new table and returns the constructor.
func (l *lowerer) build(builder ir.Var, public []string) ir.Var {
	table := l.callOO("create_table", ir.Value, nameArray(l.f, byTag(public)))
	constructor := l.f.Apply(builder, ir.Value, table)
	l.callOO("init_class", ir.Int, table)
	return constructor
}

func nameArray(f *emit.Function, names []string) ir.Var {
	fields := make([]ir.Var, len(names))
	for i, name := range names {
		fields[i] = f.String(name)
	}
	return f.Tuple(fields...)
}

// classFunction gives the current function some leading parameters and then those of class. It returns what finish
// makes of the leading arguments and of the class under its parameters.
func (l *lowerer) classFunction(class typed.ClassExpr, leading int, finish func([]ir.Var, typed.ClassExpr) ir.Var) {
	var params []*typed.Param
	for fn, ok := class.(*typed.FunctionClass); ok; fn, ok = class.(*typed.FunctionClass) {
		params, class = append(params, fn.Param), fn.Body
	}
	l.curry(nil, make([]ir.Kind, leading+len(params)), func(args []ir.Var) {
		for i, param := range params {
			l.bindParameter(param, args[leading+i], false)
		}
		l.f.Return(finish(args[:leading], class))
	})
}

// class initialises self, or a new object if that is unit, and returns it, or a function if the class wants arguments.
func (l *lowerer) class(t *table, class typed.ClassExpr, self emit.Ref) ir.Var {
	switch c := class.(type) {
	case *typed.IdentClass:
		return l.f.Apply(l.parentConstructor(t, c), ir.Value, l.f.Use(self))
	case *typed.FunctionClass:
		return l.closure("fun", func() {
			l.classFunction(c, 0, func(_ []ir.Var, body typed.ClassExpr) ir.Var { return l.class(t, body, self) })
		})
	case *typed.ApplyClass:
		args := l.arguments(c.Args)
		if parent, ok := c.Class.(*typed.IdentClass); ok && !slices.Contains(args, ir.NoVar) {
			return l.f.Apply(l.parentConstructor(t, parent), ir.Value, slices.Insert(args, 0, l.f.Use(self))...)
		}
		return l.applyTo(l.class(t, c.Class, self), call{node: &typed.Node{Span: c.Span}, args: c.Args}, args)
	case *typed.LetClass:
		l.let(c.Rec, c.Bindings, inExpression)
		return l.class(t, c.Body, self)
	case *typed.ConstraintClass:
		return l.narrowed(t, c.Type.Signature(), func() ir.Var { return l.class(t, c.Class, self) })
	}
	return l.classBody(t, class.(*typed.ObjectClass).Body, l.f.Use(self))
}

// narrowed runs body so that, of the members that it adds to the table, only those of signature are seen outside.
func (l *lowerer) narrowed(t *table, signature *types.ClassSignature, body func() ir.Var) ir.Var {
	var virtual, concrete []string
	for _, name := range signature.MethodNames() {
		if signature.Methods[name].Virtual {
			virtual = append(virtual, name)
		} else {
			concrete = append(concrete, name)
		}
	}
	l.onTable(t, "narrow", ir.Int, nameArray(t.builder, signature.VarNames()), nameArray(t.builder, virtual), nameArray(t.builder, concrete))
	v := body()
	l.onTable(t, "widen", ir.Int)
	return v
}

// parentConstructor adds the members of a named class to the table, and returns the constructor that goes with them.
func (l *lowerer) parentConstructor(t *table, parent *typed.IdentClass) ir.Var {
	var constructor ir.Var
	l.within(t.builder, func() {
		l.f.Span = parent.Span
		constructor = l.narrowed(t, parent.Type.Signature(), func() ir.Var {
			return l.f.Apply(l.classField(parent.Path, parent.Env, builderField), ir.Value, l.f.Use(t.value))
		})
	})
	l.f.Span = parent.Span
	return l.f.Use(t.builder.Ref(constructor))
}

func (l *lowerer) classField(path *types.Path, in *env.Env, index int) ir.Var {
	return l.f.MutableField(l.component(in.NormalizePrefix(path), types.ClassNames, in, ir.Value), index, ir.Value)
}

// instantiate lowers "new c" applied to arguments that are already evaluated.
func (l *lowerer) instantiate(e *typed.NewExpr, args []ir.Var) ir.Var {
	l.f.Span = e.Span
	return l.f.Apply(l.classField(e.Class, e.Env, constructorField), ir.Value, slices.Insert(args, 0, l.f.Int(0))...)
}

// classBody initialises self, or a new object if that is unit, and returns it.
func (l *lowerer) classBody(t *table, body *typed.ClassStructure, self ir.Var) ir.Var {
	f, o := l.f, l.newObjectLayout(body, t)
	isNew := f.Op(ir.OpIsInt, ir.Int, self)
	given := func() ir.Var { return self }
	// The size of an heir's objects is known only at run time. Any other is allocated in line, once its values are ready.
	var object, identity ir.Var
	if inherits(body) {
		object = f.Choose(isNew, ir.Value, func() ir.Var { return l.blankObject(f.Use(t.value)) }, given)
	} else {
		identity = f.Choose(isNew, ir.Int, l.newIdentity, func() ir.Var { return f.Int(0) })
	}
	values, hasInitializers := map[string]ir.Var{}, inherits(body)
	// Methods go in the table before any later parent's, which replace them.
	start := 0
	setMethods := func(end int) {
		l.methods(o, body.Fields[start:end], func(name string, closure ir.Var) {
			l.onTable(t, "set_method", ir.Int, t.builder.Use(l.label(o, name)), closure)
		})
		start = end
	}
	for i, field := range body.Fields {
		switch field := field.(type) {
		case *typed.InheritField:
			setMethods(i)
			l.inherit(o, field, object)
		case *typed.ValField:
			if field.Value != nil {
				values[field.Name] = l.value(field.Value)
			}
			if object != ir.NoVar && field.Value != nil {
				f.SetSlot(object, f.Use(o.slots[field.Name]), values[field.Name], kindOf(field.Value))
				delete(values, field.Name)
			}
		case *typed.InitializerField:
			l.onTable(t, "add_initializer", ir.Int, l.initializer(o, field.Body))
			hasInitializers = true
		}
	}
	setMethods(len(body.Fields))
	fill := func(object ir.Var) ir.Var {
		for _, variable := range o.variables {
			if v := l.initial(variable, values); v != ir.NoVar {
				f.SetSlot(object, f.Use(variable.slot), v, variable.kind())
			}
		}
		return object
	}
	if object != ir.NoVar {
		fill(object)
	} else {
		object = f.Choose(isNew, ir.Value,
			func() ir.Var {
				return l.allocateObject(o, f.MutableField(f.Use(t.value), methodsField, ir.Value), identity, values)
			},
			func() ir.Var { return fill(self) })
	}
	if hasInitializers {
		var ready emit.Label
		f.Require(isNew, &ready)
		f.Require(f.Compare(ir.Ne, f.MutableField(f.Use(t.value), initializersField, ir.Value), f.Int(0)), &ready)
		l.callOO("run_initializers", ir.Int, object, f.Use(t.value))
		f.Goto(&ready)
		f.Place(&ready)
	}
	return object
}

// blankObject returns a new object of a table, whose variables are yet to be set.
func (l *lowerer) blankObject(table ir.Var) ir.Var {
	f := l.f
	object := f.External("caml_obj_block", 0, ir.Value, f.Int(abi.ObjectTag), f.MutableField(table, sizeField, ir.Int))
	f.SetField(object, 0, f.MutableField(table, methodsField, ir.Value), ir.Value)
	f.SetField(object, 1, l.newIdentity(), ir.Int)
	return object
}

func (l *lowerer) inherit(o *objectLayout, field *typed.InheritField, object ir.Var) {
	l.class(o.table, field.Class, l.f.Ref(object))
	if field.Ancestor == nil {
		return
	}
	signature, methods := field.Class.Base().Type.Signature(), map[string]emit.Ref{}
	for _, name := range signature.MethodNames() {
		if !signature.Methods[name].Virtual {
			methods[name] = l.onTable(o.table, "get_method", ir.Value, o.home.Use(l.label(o, name)))
		}
	}
	o.ancestors[field.Ancestor] = methods
}

// inheritingObject builds an immediate object that inherits. Its constructor takes the local values that it uses, so
// unless it inherits from a local class its table is built only once.
func (l *lowerer) inheritingObject(e *typed.ObjectExpr) ir.Var {
	f := l.f
	f.Span = e.Span
	var locals []emit.Ref
	builder, closed := l.builder(true, func(t *table) {
		constructor, tuple, places := l.f, l.f.Param(ir.Value), map[emit.Ref]int{}
		constructor.Reach = func(r emit.Ref) ir.Var {
			if !t.isPerObject(r) {
				return ir.NoVar
			}
			if _, ok := places[r]; !ok {
				places[r], locals = len(locals), append(locals, r)
			}
			return constructor.Field(tuple, places[r], r.Kind())
		}
		constructor.Return(l.classBody(t, e.Body, constructor.Int(0)))
	})
	var constructor ir.Var
	if closed {
		cache := f.Const(f.Private("constructor", &ir.Data{Mutable: true, Fields: []ir.VarInfo{ir.IntConst(0)}}))
		cached := f.MutableField(cache, 0, ir.Value)
		constructor = f.Choose(f.Op(ir.OpIsInt, ir.Int, cached), ir.Value, func() ir.Var {
			f.Block.Cold = true
			built := l.build(builder, e.Body.Public)
			f.SetField(cache, 0, built, ir.Value)
			return built
		}, func() ir.Var { return cached })
	} else {
		constructor = l.build(builder, e.Body.Public)
	}
	values := make([]ir.Var, len(locals))
	for i, r := range locals {
		values[i] = f.Use(r)
	}
	return f.Apply(constructor, ir.Value, f.Tuple(values...))
}
