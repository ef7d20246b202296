package classes

import (
	"slices"
	"strings"

	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/printer"
	"caravan/compiler/typing/unify"
)

func newSignature(ctx *types.Context) *types.ClassSignature {
	row := ctx.NewVar()
	return &types.ClassSignature{
		Self: ctx.NewObject(row, nil), SelfRow: row, Vars: map[string]types.ClassVar{}, Methods: map[string]types.ClassMethod{},
	}
}

// selfField finds or adds a field of self that sig does not declare yet. It returns nil if self is closed.
func selfField(e *env.Env, sig *types.ClassSignature, name string) *types.Type {
	field := unify.Expand(e, sig.SelfRow)
	for field.Kind == types.Field && field.Name != name {
		field = unify.Expand(e, field.Rest())
	}
	if field.Kind == types.Var {
		b := e.Ctx.At(field.Level)
		e.Ctx.Link(field, b.NewField(name, types.NewPrivateMethod(), b.NewVar(), b.NewVar()))
	}
	if field = field.Repr(); field.Kind != types.Field {
		return nil
	}
	if field.Same(sig.SelfRow) {
		sig.SelfRow = field.Rest()
	}
	return field
}

// keepOpen gives self the dummy method.
func keepOpen(e *env.Env, s setting, sig *types.ClassSignature) {
	if field := selfField(e, sig, types.DummyMethod); field != nil && field.FieldType().Kind == types.Var {
		marker := e.Ctx.At(field.Level).NewTuple()
		e.Ctx.SetScope(marker, s.selfScope)
		e.Ctx.Link(field.FieldType(), marker)
	}
}

// method is one declaration of a method.
type method struct {
	private, virtual bool
	typ              *types.Type
}

func addMethod(e *env.Env, span source.Span, sig *types.ClassSignature, name string, m method) {
	known, declared := sig.Methods[name]
	if !declared {
		switch field := selfField(e, sig, name); {
		case field != nil:
			known = types.ClassMethod{Private: field.Presence(), Virtual: true, Type: field.FieldType()}
		case m.private:
			known = types.ClassMethod{Private: types.HiddenMethod, Virtual: true, Type: m.typ}
		default:
			diag.Failf(span, "Self has the closed type %s\nwhich leaves no room for a method %s.", printer.Type(e, sig.Self), name)
		}
	}
	if !m.private && known.Private != nil {
		if known.Private.Repr().Visibility == types.Hidden {
			diag.Failf(span, "Self has the closed type %s\nwhich leaves no room for a method %s.", printer.Type(e, sig.Self), name)
		}
		e.Ctx.LinkPresence(known.Private, types.PublicMethod)
		known.Private = nil
	}
	requireMember(e, span, "method "+name, m.typ, known.Type)
	sig.Methods[name] = types.ClassMethod{Private: known.Private, Virtual: known.Virtual && m.virtual, Type: m.typ}
}

func requireMember(e *env.Env, span source.Span, member string, got, want *types.Type) {
	if err := unify.Unify(e, got, want); err != nil {
		diag.Fail(printer.Mismatch(e, span, err, "The "+member+" has type", "but it should have type"))
	}
}

// addVariable declares an instance variable. If strict, it must agree with an earlier one of its name.
func addVariable(e *env.Env, span source.Span, sig *types.ClassSignature, name string, v types.ClassVar, strict bool) {
	if known, declared := sig.Vars[name]; declared {
		v.Virtual = v.Virtual && known.Virtual
		if strict && v.Mutable != known.Mutable {
			words := map[bool]string{true: "mutable", false: "immutable"}
			diag.Failf(span, "The instance variable %s was first declared %s, so it cannot be %s here", name, words[known.Mutable], words[v.Mutable])
		}
		if strict {
			requireMember(e, span, "instance variable "+name, v.Type, known.Type)
		}
	}
	sig.Vars[name] = v
}

// inherit adds the members of parent to sig.
func inherit(e *env.Env, s setting, span source.Span, sig *types.ClassSignature, parent types.ClassType, strict bool) {
	from := parent.Signature()
	complete(e, s.inherited(), span, from)
	if _, takesArgument := unnamed(parent).(*types.ClassArrow); takesArgument {
		diag.Failf(span, "A class must be given all its arguments to be inherited, and this one has type\n%s", printer.New(e).ClassType(parent))
	}
	if err := unify.Unify(e, from.Self, sig.Self); err != nil {
		diag.Fail(printer.Mismatch(e, span, err, "The self of the inherited class has type", "but here self has type"))
	}
	for _, name := range from.MethodNames() {
		m := from.Methods[name]
		addMethod(e, span, sig, name, method{m.Private != nil, m.Virtual, m.Type})
	}
	for _, name := range from.VarNames() {
		addVariable(e, span, sig, name, from.Vars[name], strict)
	}
}

// unnamed expands the names at the head of a class type.
func unnamed(class types.ClassType) types.ClassType {
	if named, ok := class.(*types.ClassConstr); ok {
		return unnamed(named.Body)
	}
	return class
}

// catchUp records in sig what unification has done to self. It returns the private methods that have become public.
func catchUp(e *env.Env, s setting, span source.Span, sig *types.ClassSignature) (exposed []string) {
	var fields []types.Method
	var undeclared []string
	fields, sig.SelfRow = unify.Expand(e, sig.Self).Methods()
	for _, field := range fields {
		m, declared := sig.Methods[field.Name]
		isPublic := field.Presence.Visibility == types.Public
		switch {
		case field.Name == types.DummyMethod:
			continue
		case !declared:
			m, undeclared = types.ClassMethod{Private: field.Presence, Virtual: true, Type: field.Type}, append(undeclared, field.Name)
		case isPublic && m.Private != nil:
			exposed = append(exposed, field.Name)
		}
		if isPublic {
			m.Private = nil
		}
		sig.Methods[field.Name] = m
	}
	if len(undeclared) > 0 && !s.virtual {
		diag.Failf(span, "This %s calls methods of self that it does not define: %s", nonVirtual(s), strings.Join(undeclared, " "))
	}
	return exposed
}

func nonVirtual(s setting) string {
	if s.what == immediateObject {
		return s.what
	}
	return "non-virtual " + s.what
}

// complete ends the checking of sig: its private methods, the dummy one too, leave the type of self.
func complete(e *env.Env, s setting, span source.Span, sig *types.ClassSignature) {
	catchUp(e, s, span, sig)
	refuseEqualHashes(span, sig)
	fields, _ := unify.Expand(e, sig.Self).Methods()
	for _, field := range fields {
		if field.Presence.Repr().Visibility == types.Private {
			e.Ctx.LinkPresence(field.Presence, types.HiddenMethod)
		}
	}
}

// refuseEqualHashes fails if a call could not tell two public methods apart.
func refuseEqualHashes(span source.Span, sig *types.ClassSignature) {
	byHash := make(map[int32]string, len(sig.Methods))
	for _, name := range publicMethods(sig) {
		hash := types.HashTag(name)
		if other, taken := byHash[hash]; taken {
			diag.Failf(span, "The methods %s and %s would be the same number at run time, so one object cannot have both.", other, name)
		}
		byHash[hash] = name
	}
}

// refuseVirtuals fails if sig has virtual members and s does not allow them.
func refuseVirtuals(s setting, span source.Span, sig *types.ClassSignature) {
	if s.virtual {
		return
	}
	for kind, names := range [...][]string{
		slices.DeleteFunc(sig.MethodNames(), func(name string) bool { return !sig.Methods[name].Virtual }),
		slices.DeleteFunc(sig.VarNames(), func(name string) bool { return !sig.Vars[name].Virtual }),
	} {
		if members := [...]string{"methods", "variables"}[kind]; len(names) > 0 {
			diag.Failf(span, "This %s leaves %s without a definition: %s", nonVirtual(s), members, strings.Join(names, " "))
		}
	}
}

func publicMethods(sig *types.ClassSignature) []string {
	return slices.DeleteFunc(sig.MethodNames(), func(name string) bool { return sig.Methods[name].Private != nil })
}

// instance instantiates a class type together with its parameters.
func instance(b types.Builder, params []*types.Type, class types.ClassType) ([]*types.Type, types.ClassType) {
	instantiate := b.Instantiator(false)
	return types.MapTypes(params, instantiate), types.MapClassType(class, nil, instantiate)
}

// typesOf lists params and all the types in class.
func typesOf(params []*types.Type, class types.ClassType) []*types.Type {
	all := slices.Clone(params)
	types.EachClassType(class, func(t *types.Type) { all = append(all, t) })
	return all
}

// generalizeSelf makes only the row of self generic, after its definition has been left.
func generalizeSelf(ctx *types.Context, params []*types.Type, class types.ClassType) {
	ctx.GeneralizeOnly(class.Signature().SelfRow, typesOf(params, class)...)
}

// asFunction returns the type of a function that takes the parameters of class and gives result, and what follows them in class.
func asFunction(ctx *types.Context, class types.ClassType, result *types.Type) (function *types.Type, body types.ClassType) {
	arrow, ok := unnamed(class).(*types.ClassArrow)
	if !ok {
		return result, class
	}
	function, body = asFunction(ctx, arrow.Result, result)
	return ctx.NewArrow(arrow.Label, arrow.Param, function), body
}
