package modules

import (
	"slices"
	"strings"

	"caravan/compiler/source"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/decls"
	"caravan/compiler/typing/env"
)

// inclusion checks that a module type "got" satisfies a module type "want".
//
// The items of got are entered in the environment under their own identifiers,
// and subst takes the identifiers of want to those.
type inclusion struct {
	env     *env.Env
	subst   *types.Subst
	classes Classes
	span    source.Span
	// mark says that the items which are wanted count as used, and markParams says so of functors' parameters.
	mark, markParams bool
	// inEquivalence is set within a check that is repeated in the other direction.
	inEquivalence bool
	// blocks lists the enclosing signatures of got, innermost first.
	blocks *block
}

// block is a signature of got that is being coerced.
type block struct {
	moduleFields map[*types.Ident]int
	bound        []typed.BoundField
	outer        *block
}

func (c *Checker) inclusion(e *env.Env, span source.Span) inclusion {
	return inclusion{env: e, subst: e.Ctx.NewSubst(), classes: c.Classes, span: span, mark: true, markParams: true}
}

// restart returns the inclusion for two module types that both live in the environment already.
func (in inclusion) restart() inclusion {
	in.subst = in.env.Ctx.NewSubst()
	return in
}

func (in inclusion) moduleTypes(got, want types.ModuleType) (typed.Coercion, *mismatch) {
	e := in.env
	if alias, ok := got.(*types.Alias); ok {
		return in.alias(alias.Path, want)
	}
	if in.sameName(got, want) {
		return nil, nil
	}
	got = e.ExpandModuleType(got)
	if _, named := want.(*types.NamedModuleType); named {
		want, in = e.ExpandModuleType(in.subst.ModuleType(want)), in.restart()
	}
	switch got := got.(type) {
	case *types.Alias:
		return in.alias(got.Path, want)
	case *types.Signature:
		if want, ok := want.(*types.Signature); ok {
			return in.signatures(got.Items(), want.Items())
		}
	case *types.Functor:
		if want, ok := want.(*types.Functor); ok {
			return in.functors(got, want)
		}
	}
	return nil, in.differentShapes(got, want)
}

// sameName reports whether two module types are names for the same one.
func (in inclusion) sameName(got, want types.ModuleType) bool {
	a, gotNamed := got.(*types.NamedModuleType)
	b, wantNamed := want.(*types.NamedModuleType)
	return gotNamed && wantNamed &&
		in.env.NormalizeModuleTypePath(a.Path).Same(in.env.NormalizeModuleTypePath(in.subst.ModuleTypePath(b.Path)))
}

// alias checks the module that an alias stands for.
func (in inclusion) alias(path *types.Path, want types.ModuleType) (typed.Coercion, *mismatch) {
	e := in.env
	if alias, ok := want.(*types.Alias); ok {
		wanted := in.subst.ModulePath(alias.Path)
		if e.IsFunctorParam(alias.Path) {
			return nil, in.failf("%s is a functor's parameter or a recursive module, so no alias can stand for it.", in.path(wanted))
		}
		if !path.Same(wanted) && !e.NormalizeModulePath(path).Same(e.NormalizeModulePath(wanted)) {
			return nil, in.failf("The modules %s and %s are not the same.", in.path(path), in.path(wanted))
		}
		return nil, nil
	}
	target := e.FindModule(path)
	if target != nil && isAlias(target.Type) {
		path = e.NormalizeModulePath(path)
		target = e.FindModule(path)
	}
	if target == nil || isAlias(target.Type) {
		return nil, in.failf("The module %s is missing.", in.path(path))
	}
	return in.module(path, target.Type, true, want)
}

// module checks the module at path, which is declared with type got.
func (in inclusion) module(path *types.Path, got types.ModuleType, aliasable bool, want types.ModuleType) (typed.Coercion, *mismatch) {
	if in.sameName(got, want) {
		return nil, nil
	}
	return in.moduleTypes(strengthen(in.env, got, path, aliasable), want)
}

func (in inclusion) functors(got, want *types.Functor) (typed.Coercion, *mismatch) {
	if (got.ParamType == nil) != (want.ParamType == nil) {
		return nil, in.failf("One functor is generative, taking (), and the other takes a module.")
	}
	var argument typed.Coercion
	if got.ParamType != nil {
		offered := in.subst.ModuleType(want.ParamType)
		reverse := in.restart()
		reverse.mark, reverse.markParams = in.markParams, in.mark
		var failure *mismatch
		if argument, failure = reverse.moduleTypes(offered, got.ParamType); failure != nil {
			return nil, failure.inside("the functor's parameter")
		}
		param := got.Param
		if param == nil && want.Param != nil {
			param = in.env.Ctx.Rename(want.Param)
		}
		if param != nil {
			in.env = in.env.Add(param, &types.ModuleDecl{Type: offered})
		}
		if want.Param != nil {
			in.subst = in.subst.AddModule(want.Param.Path(), param.Path())
		}
	}
	result, failure := in.moduleTypes(got.Result, want.Result)
	if failure != nil {
		return nil, failure.inside("the functor's result")
	}
	if argument == nil && result == nil {
		return nil, nil
	}
	return &typed.FunctorCoercion{Argument: argument, Result: result}, nil
}

// provided is an item of got, and the number of its field if it has one.
type provided struct {
	item  *types.Item
	field int
}

func (in inclusion) signatures(got, want []types.Item) (typed.Coercion, *mismatch) {
	spendOn(in.env, got)
	in.env, in.blocks = within(in.env, got), &block{outer: in.blocks}
	available, size := in.blocks.index(got)

	partners := make([]provided, len(want))
	var missing []types.Item
	for i := range want {
		name := componentOf(want[i])
		// A private row is implemented by the whole of its type.
		name.name = strings.TrimSuffix(name.name, types.RowSuffix)
		partner, found := available[name]
		if found {
			partners[i], in.subst = partner, in.subst.AddItem(&want[i], partner.item.Ident.Path())
		} else if !types.IsRowName(want[i].Ident.Name) {
			missing = append(missing, want[i])
		}
	}
	// Nothing in a signature depends on a value, so the search for differences goes on after one.
	var failures *mismatch
	if missing != nil {
		failures = in.missingItems(missing, got)
		if slices.ContainsFunc(missing, func(item types.Item) bool { return item.Namespace() != types.ValueNames }) {
			return nil, failures
		}
	}

	fields := make([]typed.FieldCoercion, 0, len(want))
	identity, differences := true, 0
	for i, partner := range partners {
		if partner.item == nil {
			continue
		}
		coercion, failure := in.items(*partner.item, want[i])
		if failure != nil {
			failures = failures.and(failure.in(want[i]))
			if differences++; differences == maxMismatches || want[i].Namespace() != types.ValueNames {
				break
			}
		}
		if want[i].HasField() {
			identity = identity && coercion == nil && partner.field == len(fields)
			fields = append(fields, typed.FieldCoercion{Source: partner.field, Coercion: coercion})
		}
	}
	if failures != nil || identity && len(fields) == size {
		return nil, failures
	}
	return &typed.StructureCoercion{Fields: fields, Bound: in.blocks.bound}, nil
}

// index returns the visible items by name, and the number of fields.
func (b *block) index(items []types.Item) (available map[component]provided, size int) {
	available = make(map[component]provided, len(items))
	for i := range items {
		item := &items[i]
		if !item.Hidden {
			available[componentOf(*item)] = provided{item, size}
		}
		if !item.HasField() {
			continue
		}
		if item.Namespace() == types.ModuleNames {
			if b.moduleFields == nil {
				b.moduleFields = map[*types.Ident]int{}
			}
			b.moduleFields[item.Ident] = size
		}
		size++
	}
	return available, size
}

// bind makes the module id reachable by an alias coercion, if it is a field of an enclosing block.
func (b *block) bind(id *types.Ident) {
	for ; b != nil; b = b.outer {
		if field, ok := b.moduleFields[id]; ok {
			b.bound = append(b.bound, typed.BoundField{Ident: id, Source: field})
			delete(b.moduleFields, id)
			return
		}
	}
}

// items checks two items of the same name and kind.
func (in inclusion) items(got, want types.Item) (coercion typed.Coercion, failure *mismatch) {
	if in.mark && got.Namespace() != types.ConstructorNames {
		got.Decl.Common().Usage.Mark(types.Exported)
	}
	match := in.matcher()
	match.Alerts(got.Ident.Name, got.Decl.Common().Alerts, want.Decl.Common().Alerts)
	if got.Namespace() == types.ModuleNames {
		coercion, failure = in.modules(got, want)
		return coercion, failure.inside("module " + got.Ident.Name)
	}

	want = in.subst.Item(want)
	reason := ""
	switch decl := got.Decl.(type) {
	case *types.Value:
		wanted := want.Decl.(*types.Value)
		reason = match.Values(decl, wanted)
		if decl.Primitive != nil && wanted.Primitive == nil {
			coercion = &typed.PrimitiveCoercion{Span: firstSpan(decl.Span, in.span), Primitive: decl.Primitive, Type: wanted.Type, Env: in.env}
		} else if decl.Operation != wanted.Operation {
			coercion = &typed.OperationCoercion{Span: firstSpan(decl.Span, in.span), Operation: decl.Operation, Type: wanted.Type, Env: in.env}
		}
	case *types.TypeDecl:
		reason = match.Types(got.Ident.Path(), decl, want.Decl.(*types.TypeDecl))
	case *types.Extension:
		reason = match.Extensions(decl, want.Decl.(*types.Extension))
	case *types.ClassDecl:
		reason = in.classes.MatchClasses(in.env, decl, want.Decl.(*types.ClassDecl))
	case *types.ClassTypeDecl:
		reason = in.classes.MatchClassTypes(in.env, decl, want.Decl.(*types.ClassTypeDecl))
	case *types.ModuleTypeDecl:
		actual := decl.Type
		if actual == nil {
			actual = &types.NamedModuleType{Path: got.Ident.Path()}
		}
		if wanted := innerType(want.Decl); wanted != nil {
			return nil, in.equivalent(actual, wanted).inside("module type " + got.Ident.Name)
		}
	}
	if reason != "" {
		return nil, in.differentItems(got, want, reason)
	}
	return coercion, nil
}

func (in inclusion) modules(got, want types.Item) (typed.Coercion, *mismatch) {
	coercion, failure := in.module(got.Ident.Path(), innerType(got.Decl), true, innerType(want.Decl))
	if failure != nil || !got.Absent || want.Absent {
		return coercion, failure
	}
	target := in.env.NormalizeModulePath(got.Ident.Path())
	in.blocks.bind(target.Head())
	return &typed.AliasCoercion{Path: target, Env: in.env, Coercion: coercion}, nil
}

// equivalent checks that two module types have the same modules, with the same layout.
func (in inclusion) equivalent(a, b types.ModuleType) *mismatch {
	directions := [][2]types.ModuleType{{a, b}, {b, a}}
	if in.inEquivalence {
		directions = directions[:1]
	}
	in = in.restart()
	in.inEquivalence, in.blocks = true, nil
	// A module type that is exported offers the parameters of its functors too.
	in.mark = in.mark || in.markParams
	in.markParams = in.mark
	permuted := false
	for _, pair := range directions {
		coercion, failure := in.moduleTypes(pair[0], pair[1])
		if failure != nil {
			return failure
		}
		permuted = permuted || coercion != nil
	}
	if permuted {
		return in.failf("Two module types are equal only if their run-time components are the same, in the same order.")
	}
	return nil
}

func (in inclusion) matcher() decls.Matcher {
	return decls.Matcher{Env: in.env, Span: in.span, Mark: in.mark, Got: "what is provided", Want: "what is required"}
}
