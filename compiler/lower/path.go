package lower

import (
	"caravan/compiler/diag"
	"caravan/compiler/ir"
	"caravan/compiler/lower/emit"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
)

type componentName struct {
	space types.Namespace
	name  string
}

// fieldTable gives the fields of a module that a path names.
type fieldTable struct {
	fields  map[componentName]int
	modules map[string]*fieldTable
	// signature is the module's, if its parent's shows it. Reading that saves the environment from copying it.
	signature *types.Signature
}

// moduleRoot is a local module, or a unit.
type moduleRoot struct {
	local *types.Ident
	unit  string
}

// fieldsOf returns the fields of the module at a path that goes through no alias.
func (l *lowerer) fieldsOf(path *types.Path, in *env.Env) *fieldTable {
	var found *fieldTable
	if path.Kind == types.IdentPath {
		root := moduleRoot{local: path.Ident}
		if path.Ident.Kind == types.GlobalIdent {
			root = moduleRoot{unit: path.Name}
		}
		if found = l.fieldTables[root]; found == nil {
			found = &fieldTable{}
			l.fieldTables[root] = found
		}
	} else {
		found = l.fieldsOf(path.Parent, in).modules[path.Name]
	}
	if found != nil && found.signature == nil {
		found.signature = signatureAt(path, in)
	}
	if found == nil || found.signature == nil {
		diag.Failf(l.position(), "The module %s is needed here, but its interface cannot be found", path)
	}
	if found.fields == nil {
		found.number()
	}
	return found
}

func signatureAt(path *types.Path, in *env.Env) (signature *types.Signature) {
	if path.Kind == types.IdentPath && path.Ident.Kind == types.GlobalIdent {
		if unit := in.FindUnit(path.Name); unit != nil {
			signature = unit.Signature
		}
	} else if decl := in.FindModule(path); decl != nil {
		signature, _ = in.ResolveModuleType(decl.Type).(*types.Signature)
	}
	return signature
}

func (t *fieldTable) number() {
	items := t.signature.Items()
	t.fields, t.modules = make(map[componentName]int, len(items)), map[string]*fieldTable{}
	index := 0
	for i := range items {
		item := &items[i]
		if !item.HasField() {
			continue
		}
		t.fields[componentName{item.Namespace(), item.Ident.Name}] = index
		index++
		if decl, isModule := item.Decl.(*types.ModuleDecl); isModule {
			signature, _ := decl.Type.(*types.Signature)
			t.modules[item.Ident.Name] = &fieldTable{signature: signature}
		}
	}
}

func (l *lowerer) fieldIndex(path *types.Path, space types.Namespace, in *env.Env) int {
	index, ok := l.fieldsOf(path.Parent, in).fields[componentName{space, path.Name}]
	if !ok {
		diag.Failf(l.position(), "%s is needed here, but is not defined", path)
	}
	return index
}

// known returns what a path stands for, if that takes no code to find out.
func (l *lowerer) known(path *types.Path, space types.Namespace, in *env.Env) (module, bool) {
	if path.Kind == types.IdentPath {
		if path.Ident.Kind != types.LocalIdent {
			return module{}, false
		}
		return l.boundTo(path.Ident), true
	}
	if parent, _ := l.known(path.Parent, types.ModuleNames, in); parent.fields != nil {
		return parent.fields[l.fieldIndex(path, space, in)], true
	}
	return module{}, false
}

func (l *lowerer) boundTo(id *types.Ident) module { return module{l.refOf(id), l.structures[id]} }

// component returns the value, of the given kind, at a path that goes through no alias.
func (l *lowerer) component(path *types.Path, space types.Namespace, in *env.Env, kind ir.Kind) ir.Var {
	if static, ok := l.known(path, space, in); ok {
		return l.block(static)
	}
	switch {
	case path.Kind != types.IdentPath:
		index := l.fieldIndex(path, space, in)
		return l.f.Field(l.component(path.Parent, types.ModuleNames, in, ir.Value), index, kind)
	case path.Ident.Kind == types.PredefIdent:
		return l.f.Const(emit.ExceptionConst(path.Name))
	}
	if unit := in.FindUnit(path.Name); unit != nil && unit.Namespace {
		return l.f.Tuple()
	}
	l.unit.Mention(ir.Symbol(path.Name))
	return l.f.GetGlobal(ir.Symbol(path.Name), ir.Value)
}

// Extension implements matching.Host.
func (l *lowerer) Extension(path *types.Path, in *env.Env) ir.Var {
	path = in.NormalizePrefix(path)
	// Stdlib names the predefined exceptions again. Using them directly makes them constants.
	if path.Kind == types.DotPath && path.Parent.IsUnit("Stdlib") && types.PredefinedIdent(path.Name) != nil {
		return l.f.Const(emit.ExceptionConst(path.Name))
	}
	return l.component(path, types.ConstructorNames, in, ir.Value)
}

// LibraryValue implements prims.Library.
func (l *lowerer) LibraryValue(unit, name string) ir.Var {
	return l.component(types.Global(unit).Path().Dot(name), types.ValueNames, l.globalEnv, ir.Value)
}

// callLibrary applies a function of one of the standard library's units.
func (l *lowerer) callLibrary(unit, name string, result ir.Kind, args ...ir.Var) ir.Var {
	return l.f.Apply(l.LibraryValue(unit, name), result, args...)
}
