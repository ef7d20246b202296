package random

import "strings"

// members returns the body of an object of type t cell, whose state starts as initial.
func (g *generator) members(t *typ, depth int, initial *node) *node {
	self, state := g.fresh(nil).name, g.fresh(nil).name
	current, count := g.fresh(t), g.fresh(intType)
	return tree(nil, "object ("+self+") val mutable "+state+" : "+t.text+" = % method get = "+state+" method set v = "+state+" <- v "+
		"method step "+g.declare([]variable{count})+" : "+t.text+" = tick (); let "+current.name+" = "+pick(g, state, self+"#get", "{< >}#get")+" in "+
		"let next = % in "+pick(g, "", self+"#set next; ", state+" <- next; ")+"next end",
		initial, g.under(t, depth-1, current, count))
}

// classes returns a class, another that inherits from it and overrides methods, and a function that makes each.
func (g *generator) classes() (*node, []variable) {
	t, params := g.anyType(1), g.freshAll(g.types(1+g.IntN(2), 1))
	makers := g.freshAll([]*typ{arrow(typesOf(params), compound(object, t)), arrow(typesOf(params), compound(object, t))})
	parent, child := "c"+makers[0].name, "c"+makers[1].name
	var arguments strings.Builder
	for _, param := range params {
		arguments.WriteString(" " + param.name)
	}
	outer := g.scope
	g.scope = append(g.scope[:len(outer):len(outer)], params...)
	defer func() { g.scope = outer }()

	inherited, count := g.fresh(t), g.fresh(intType)
	item := tree(nil, "class "+parent+" "+g.declare(params)+" = %\n"+
		"class "+child+" "+g.declare(params)+" = object (self) val mutable calls = 0 inherit "+parent+arguments.String()+" as super "+
		"method private count = calls <- calls + 1; calls "+pick(g, "", "method! get = note self#count; super#get ")+
		"method! step n = let "+inherited.name+" = super#step n in let "+count.name+" = self#count in % initializer % end",
		g.members(t, 3, g.expr(t, 2)), g.under(t, 2, inherited, count), g.expr(unitType, 2))
	for i, class := range []string{parent, child} {
		item.template += "\nlet " + makers[i].name + " : " + makers[i].typ.text + " = new " + class
	}
	return item, makers
}
