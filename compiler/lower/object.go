package lower

import (
	"cmp"
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/lower/emit"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/runtime/abi"
)

// An object is a block that holds its method table, its identity, and its variables. A method is made once for all
// objects, so whatever it uses that differs between them becomes a hidden variable.
const firstVariableSlot = 2

// objectLayout says where the members of one class body are.
type objectLayout struct {
	body *typed.ClassStructure
	// table is nil if the body is an immediate object that inherits nothing, whose slots and labels are constants.
	table *table
	// home is the function that makes the methods, and so defines the slots and the labels.
	home          *emit.Function
	slots, labels map[string]emit.Ref
	ancestors     map[*types.Ident]map[string]emit.Ref
	hiddenSlots   map[emit.Ref]emit.Ref
	// siblings are the methods that share a closure with the one being lowered.
	siblings map[string]*emit.Function
	// variables are those that have a slot, in the order in which they were given one.
	variables []objectVariable
}

// objectVariable is a declared variable, or else the hidden copy of a value.
type objectVariable struct {
	name   string
	hidden emit.Ref
	slot   emit.Ref
}

// kind covers whatever the variable's slot may hold.
func (v objectVariable) kind() ir.Kind {
	if v.hidden.IsZero() {
		return ir.Value
	}
	return v.hidden.Kind()
}

func (l *lowerer) newObjectLayout(body *typed.ClassStructure, t *table) *objectLayout {
	o := &objectLayout{
		body: body, table: t, home: l.f, slots: map[string]emit.Ref{}, labels: map[string]emit.Ref{},
		ancestors: map[*types.Ident]map[string]emit.Ref{}, hiddenSlots: map[emit.Ref]emit.Ref{},
		siblings: map[string]*emit.Function{},
	}
	if t != nil {
		o.home = t.builder
	}
	l.objects[body.Scope] = o
	for _, field := range body.Fields {
		if val, ok := field.(*typed.ValField); ok {
			l.slot(o, val.Name)
		}
	}
	return o
}

func (l *lowerer) addVariable(o *objectLayout, variable objectVariable) emit.Ref {
	if o.table == nil {
		variable.slot = o.home.Ref(o.home.Int(int64(firstVariableSlot + len(o.variables))))
	} else {
		variable.slot = l.onTable(o.table, "new_variable", ir.Int, o.home.String(variable.name))
	}
	o.variables = append(o.variables, variable)
	return variable.slot
}

// slot returns the index of an instance variable.
func (l *lowerer) slot(o *objectLayout, name string) emit.Ref {
	if _, ok := o.slots[name]; !ok {
		o.slots[name] = l.addVariable(o, objectVariable{name: name})
	}
	return o.slots[name]
}

// label returns the index of a method in the table.
func (l *lowerer) label(o *objectLayout, name string) emit.Ref {
	if _, ok := o.labels[name]; !ok {
		o.labels[name] = l.onTable(o.table, "get_method_label", ir.Int, o.home.String(name))
	}
	return o.labels[name]
}

func inherits(body *typed.ClassStructure) bool {
	return slices.ContainsFunc(body.Fields, func(field typed.ClassField) bool {
		_, ok := field.(*typed.InheritField)
		return ok
	})
}

// byTag returns method names in the order that they have in a table.
func byTag(names []string) []string {
	return slices.SortedFunc(slices.Values(names), func(a, b string) int { return cmp.Compare(types.HashTag(a), types.HashTag(b)) })
}

// plainObject builds an immediate object that inherits nothing. Its methods capture nothing, so its table is a constant.
func (l *lowerer) plainObject(e *typed.ObjectExpr) ir.Var {
	f, o := l.f, l.newObjectLayout(e.Body, nil)
	methods := []ir.Var{f.Int(int64(len(e.Body.Public))), f.Int(0)}
	labels := map[string]int{}
	add := func(name string) {
		labels[name], o.labels[name] = len(methods), f.Ref(f.Int(int64(len(methods))))
		methods = append(methods, f.Int(0))
	}
	for _, name := range byTag(e.Body.Public) {
		add(name)
		methods = append(methods, f.Int(int64(types.HashTag(name))))
	}
	for _, field := range e.Body.Fields {
		if method, ok := field.(*typed.MethodField); ok && labels[method.Name] == 0 {
			add(method.Name)
		}
	}
	f.Span = e.Span
	identity, values := l.newIdentity(), map[string]ir.Var{}
	var initializers []ir.Var
	for _, field := range e.Body.Fields {
		switch field := field.(type) {
		case *typed.ValField:
			values[field.Name] = l.value(field.Value)
		case *typed.InitializerField:
			initializers = append(initializers, l.initializer(o, field.Body))
		}
	}
	l.methods(o, e.Body.Fields, func(name string, closure ir.Var) { methods[labels[name]] = closure })
	f.Span = e.Span
	object := l.allocateObject(o, f.Tuple(methods...), identity, values)
	for _, initializer := range initializers {
		f.Apply(initializer, ir.Value, object)
	}
	return object
}

func (l *lowerer) newIdentity() ir.Var {
	return l.f.External("caml_fresh_oo_id", 0, ir.Int, l.f.Int(0))
}

// initial returns the first value of a variable, given those of the declared ones, or NoVar if it has none.
func (l *lowerer) initial(variable objectVariable, values map[string]ir.Var) ir.Var {
	if variable.hidden.IsZero() {
		return values[variable.name]
	}
	return l.f.Use(variable.hidden)
}

// allocateObject builds an object that has only o's variables, which then lie in the order of their slots.
func (l *lowerer) allocateObject(o *objectLayout, methods, identity ir.Var, values map[string]ir.Var) ir.Var {
	fields := []ir.Var{methods, identity}
	for _, variable := range o.variables {
		fields = append(fields, cmp.Or(l.initial(variable, values), l.f.Int(0)))
	}
	return l.f.Alloc(abi.ObjectTag, ir.FlagMutable, fields...)
}

func (l *lowerer) objectExpr(e typed.Expr) ir.Var {
	f := l.f
	slot := func(class *types.ClassScope, id *types.Ident) ir.Var { return f.Use(l.slot(l.objects[class], id.Name)) }
	switch e := e.(type) {
	case *typed.SendExpr:
		return l.send(e, call{node: &e.Node})
	case *typed.NewExpr:
		return l.instantiate(e, nil)
	case *typed.InstanceVarExpr:
		flags := mutability(e.Class.Sig.Vars[e.Var.Name].Mutable)
		return f.Slot(l.variable(e.Class.Self), slot(e.Class, e.Var), flags, kindOf(e))
	case *typed.SetInstanceVarExpr:
		v := l.value(e.Value)
		f.SetSlot(l.variable(e.Class.Self), slot(e.Class, e.Var), v, kindOf(e.Value))
		return f.Int(0)
	case *typed.OverrideExpr:
		f.Span = e.Span
		twin := f.External("caml_obj_dup", 0, ir.Value, l.variable(e.Class.Self))
		f.SetField(twin, 1, l.newIdentity(), ir.Int)
		for _, field := range e.Fields {
			v := l.value(field.Value)
			f.SetSlot(twin, slot(e.Class, field.Var), v, kindOf(field.Value))
		}
		return twin
	}
	var object ir.Var
	l.named("object", func() {
		if e := e.(*typed.ObjectExpr); inherits(e.Body) {
			object = l.inheritingObject(e)
		} else {
			object = l.plainObject(e)
		}
	})
	return object
}
