package printer

import (
	"slices"
	"strconv"
	"strings"

	"caravan/compiler/types"
	"caravan/compiler/typing/unify"
)

// lineWidth is the length past which a declaration or signature takes several lines.
const lineWidth = 72

// Unit returns the text of an interface.
func Unit(unit *types.Unit) string {
	items := unit.Signature.Items()
	if len(items) == 0 {
		return ""
	}
	return New(nil).Items(items) + "\n"
}

// Items returns the text of the items of a signature, one to a line.
func (p *Printer) Items(items []types.Item) string { return strings.Join(p.items(items), "\n") }

func (p *Printer) items(items []types.Item) (lines []string) {
	for i := 0; i < len(items); i++ {
		item := items[i]
		if item.Hidden || types.IsRowName(item.Ident.Name) {
			continue
		}
		lines = append(lines, p.Item(item))
		// A class is followed by the class type and the type that it defines.
		switch item.Decl.(type) {
		case *types.ClassDecl:
			i += 2
		case *types.ClassTypeDecl:
			i++
		}
	}
	return lines
}

// Item returns the text of one item of a signature.
func (p *Printer) Item(item types.Item) string {
	defer func(schemes bool) { p.schemes = schemes }(p.schemes)
	p.schemes = true
	p.forgetNames()
	keyword := func(first string) string {
		if item.Rec == types.RecNext {
			return "and "
		}
		return first + " "
	}
	name := item.Ident.Name
	switch decl := item.Decl.(type) {
	case *types.Value:
		return p.value(valueName(name), decl)
	case *types.TypeDecl:
		return keyword("type") + p.typeDecl(name, decl)
	case *types.Extension:
		return p.extension(name, decl)
	case *types.ModuleDecl:
		if alias, ok := decl.Type.(*types.Alias); ok {
			return "module " + name + " = " + p.Path(alias.Path)
		}
		if item.Rec == types.RecFirst {
			name = "rec " + name
		}
		return keyword("module") + name + " : " + p.ModuleType(decl.Type)
	case *types.ModuleTypeDecl:
		if decl.Type == nil {
			return "module type " + name
		}
		return "module type " + name + " = " + p.ModuleType(decl.Type)
	case *types.ClassDecl:
		if decl.New == nil {
			return keyword("class") + "virtual " + p.class(name+" : ", decl.Params, decl.Type)
		}
		return keyword("class") + p.class(name+" : ", decl.Params, decl.Type)
	}
	decl := item.Decl.(*types.ClassTypeDecl)
	return keyword("class type") + p.class(name+" = ", decl.Params, decl.Type)
}

func valueName(name string) string {
	switch name {
	case "", "mod", "land", "lor", "lxor", "lsl", "lsr", "asr", "or":
	default:
		if !strings.ContainsAny(name, "!$%&*+-./:<=>?@^|~#") {
			return name
		}
	}
	return "( " + name + " )"
}

func (p *Printer) value(name string, v *types.Value) string {
	text := name + " : " + p.Type(v.Type)
	if v.Primitive == nil {
		return "val " + text
	}
	text = "external " + text + " = " + strconv.Quote(v.Primitive.Name)
	if v.Primitive.NativeName != "" {
		text += " " + strconv.Quote(v.Primitive.NativeName)
	}
	if v.Primitive.NoAlloc {
		text += " [@@noalloc]"
	}
	return text
}

// parameters returns the names of a declaration's parameters, and the constraints on them.
func (p *Printer) parameters(params []*types.Type) (names []string, constraints string) {
	var constrained []*types.Type
	for _, param := range params {
		proxy := param.Proxy()
		if names = append(names, p.nameOf(proxy)); !param.IsVar() {
			p.aliased[proxy], constrained = true, append(constrained, param.Repr())
		}
	}
	for _, param := range constrained {
		p.out.Reset()
		p.form(param, arrowLevel)
		constraints += " constraint " + p.nameOf(param.Proxy()) + " = " + p.out.String()
	}
	return names, constraints
}

func applied(params []string, name string) string {
	switch len(params) {
	case 0:
		return name
	case 1:
		return params[0] + " " + name
	}
	return "(" + strings.Join(params, ", ") + ") " + name
}

func varianceMark(v types.Variance) (mark string) {
	if !v.Has(types.MayNeg) {
		mark = "+"
	} else if !v.Has(types.MayPos) {
		mark = "-"
	}
	if v.Has(types.Inj) {
		mark += "!"
	}
	return mark
}

func (p *Printer) typeDecl(name string, d *types.TypeDecl) string {
	var roots []*types.Type
	d.EachType(func(t *types.Type) { roots = append(roots, t) })
	p.prepare(roots...)
	params, constraints := p.parameters(d.Params)
	if d.Kind == types.AbstractType && d.Manifest == nil {
		for i := range min(len(params), len(d.Variance)) {
			params[i] = varianceMark(d.Variance[i]) + params[i]
		}
	}
	text, equals := applied(params, name), " = "
	if d.Private {
		equals = " = private "
	}
	switch {
	case d.Manifest != nil && d.Kind == types.AbstractType:
		text += equals + p.text(d.Manifest, aliasLevel)
	case d.Manifest != nil:
		text += " = " + p.text(d.Manifest, aliasLevel)
	}
	switch d.Kind {
	case types.OpenType:
		text += equals + ".."
	case types.RecordType:
		text += equals + p.record(d.Labels)
	case types.VariantType:
		text += p.constructors(equals, d.Constructors)
	}
	text += constraints
	if d.IsUnboxed() {
		text += " [@@unboxed]"
	}
	if d.Kind == types.AbstractType && d.Manifest == nil {
		text += [...]string{"", " [@@immediate64]", " [@@immediate]"}[d.Immediacy]
	}
	return text
}

func (p *Printer) constructors(equals string, constructors []*types.ConstructorDecl) string {
	var cases []string
	for _, c := range constructors {
		cases = append(cases, p.constructor(c.Name, c))
	}
	if len(cases) == 0 {
		return equals + "|"
	}
	if line := strings.Join(cases, " | "); len(line) <= lineWidth {
		return equals + line
	}
	return strings.TrimSuffix(equals, " ") + indent("\n| "+strings.Join(cases, "\n| "))
}

func (p *Printer) constructor(name string, c *types.ConstructorDecl) string {
	if name == "::" {
		name = "(::)"
	}
	var args []string
	for _, arg := range c.Args {
		args = append(args, p.text(arg, atomLevel))
	}
	if c.Record != nil {
		args = []string{p.record(c.Record)}
	}
	switch {
	case c.Result == nil && len(args) == 0:
		return name
	case c.Result == nil:
		return name + " of " + strings.Join(args, " * ")
	case len(args) == 0:
		return name + " : " + p.text(c.Result, atomLevel)
	}
	return name + " : " + strings.Join(args, " * ") + " -> " + p.text(c.Result, atomLevel)
}

func (p *Printer) record(labels []*types.LabelDecl) string {
	var fields []string
	for _, label := range labels {
		fields = append(fields, flag(label.Mutable, "mutable ")+label.Name+" : "+p.text(label.Type, aliasLevel)+";")
	}
	return block("{", fields, "}")
}

func flag(on bool, text string) string {
	if on {
		return text
	}
	return ""
}

func (p *Printer) extension(name string, x *types.Extension) string {
	roots := append([]*types.Type(nil), x.TypeParams...)
	x.EachType(func(t *types.Type) { roots = append(roots, t) })
	p.prepare(roots...)
	if x.TypePath.Same(types.ExnPath) {
		return "exception " + p.constructor(name, &x.ConstructorDecl)
	}
	params, _ := p.parameters(x.TypeParams)
	return "type " + applied(params, p.Path(x.TypePath)) + " += " + flag(x.Private, "private ") + p.constructor(name, &x.ConstructorDecl)
}

func indent(text string) string { return strings.ReplaceAll(text, "\n", "\n  ") }

// block puts lines between two delimiters, on one line if they fit.
func block(opening string, lines []string, closing string) string {
	if line := strings.Join(lines, " "); len(line) <= lineWidth && !strings.Contains(line, "\n") {
		return opening + " " + line + flag(line != "", " ") + closing
	}
	return opening + indent("\n"+strings.Join(lines, "\n")) + "\n" + closing
}

// ModuleType returns the text of a module type.
func (p *Printer) ModuleType(m types.ModuleType) string {
	switch m := m.(type) {
	case *types.NamedModuleType:
		return p.Path(m.Path)
	case *types.Alias:
		return "(module " + p.Path(m.Path) + ")"
	case *types.Signature:
		return block("sig", p.items(m.Items()), "end")
	case *types.Functor:
		param := "()"
		if m.Param != nil {
			param = "(" + m.Param.Name + " : " + p.ModuleType(m.ParamType) + ")"
		} else if m.ParamType != nil {
			param = "(_ : " + p.ModuleType(m.ParamType) + ")"
		}
		return "functor " + param + " -> " + p.ModuleType(m.Result)
	}
	return "_"
}

// ClassType returns the text of a class type.
func (p *Printer) ClassType(class types.ClassType) string { return p.class("", nil, class) }

func (p *Printer) class(heading string, params []*types.Type, class types.ClassType) string {
	roots := append([]*types.Type(nil), params...)
	sig := class.Signature()
	types.EachClassType(class, func(t *types.Type) {
		if t != sig.Self && t != sig.SelfRow {
			roots = append(roots, t)
		}
	})
	p.prepare(roots...)
	var lines []string
	names, constraints := p.parameters(params)
	if len(names) > 0 {
		heading = "[" + strings.Join(names, ", ") + "] " + heading
	}
	if constraints != "" {
		lines = append(lines, constraints[1:])
	}
	opening, self := "object", sig.Self.Proxy()
	if slices.ContainsFunc(roots, func(t *types.Type) bool { return unify.Occurs(self, t) }) {
		p.aliased[self] = true
		opening += " (" + p.nameOf(self) + ")"
	}
	p.out.Reset()
	for arrow, ok := class.(*types.ClassArrow); ok; arrow, ok = class.(*types.ClassArrow) {
		p.parameter(arrow.Label, arrow.Param)
		class = arrow.Result
	}
	if named, ok := class.(*types.ClassConstr); ok {
		if len(named.Args) > 0 {
			p.put("[")
			p.list(named.Args, ", ", aliasLevel)
			p.put("] ")
		}
		return heading + p.out.String() + p.Path(named.Path)
	}
	heading += p.out.String()
	for _, name := range sig.VarNames() {
		v := sig.Vars[name]
		lines = append(lines, "val "+flag(v.Mutable, "mutable ")+flag(v.Virtual, "virtual ")+name+" : "+p.text(v.Type, aliasLevel))
	}
	for _, name := range sig.MethodNames() {
		m := sig.Methods[name]
		lines = append(lines, "method "+flag(m.Private != nil, "private ")+flag(m.Virtual, "virtual ")+name+" : "+p.text(m.Type, aliasLevel))
	}
	return heading + block(opening, lines, "end")
}
