package lower

import (
	"slices"
	"strings"

	"caravan/compiler/diag"
	"caravan/compiler/ir"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/letrec"
	"caravan/compiler/typing/unify"
)

// recursiveModule is one of a group of recursive modules. It is safe if all its values are functions, lazy values
// and classes: it can then start as a block of stand-ins, which CamlinternalMod updates at the end.
type recursiveModule struct {
	*typed.ModuleItem
	shape ir.VarInfo
	// obstacle names the component that makes the module unsafe, or is empty.
	obstacle        string
	visiting, ready bool
}

func (l *lowerer) recursiveModules(bindings []*typed.ModuleItem) {
	modules := make([]*recursiveModule, len(bindings))
	for i, b := range bindings {
		modules[i] = &recursiveModule{ModuleItem: b, obstacle: "_"}
		if node := b.Module.Base(); b.Ident != nil {
			modules[i].shape, modules[i].obstacle = l.shapeOfModule(b.Ident.Name, node.Type, node.Env)
		}
	}
	modules = orderModules(modules)
	for _, m := range modules {
		if m.obstacle == "" {
			l.step(func(at level) {
				l.inBinding(m.Ident, at, func() {
					l.f.Span = m.Module.Base().Span
					l.bind(m.Ident, l.callLibrary("CamlinternalMod", "init_mod", ir.Value, l.f.Const(l.f.Position()), l.f.Const(m.shape)), at)
				})
			})
		}
	}
	for _, m := range modules {
		if m.obstacle != "" {
			l.bindModule(m.Ident, m.Module)
		}
	}
	for _, m := range modules {
		if m.obstacle == "" {
			l.inModule(m.Ident, func() {
				defined := l.built(l.module(m.Module))
				l.step(func(level) {
					l.f.Span = m.Span
					l.callLibrary("CamlinternalMod", "update_mod", ir.Int, l.f.Const(m.shape), l.variable(m.Ident), l.block(defined))
				})
				// The stand-in now holds the same values, but only the definition shows what they are.
				l.setModule(m.Ident, defined)
			})
		}
	}
}

// orderModules puts each unsafe module after the modules that it mentions.
func orderModules(modules []*recursiveModule) []*recursiveModule {
	var ordered, path []*recursiveModule
	var visit func(m *recursiveModule)
	visit = func(m *recursiveModule) {
		switch {
		case m.ready:
			return
		case m.visiting:
			failOnCycle(path[slices.Index(path, m):])
		case m.obstacle != "":
			m.visiting, path = true, append(path, m)
			mentioned := letrec.Mentions(m.Module)
			for _, other := range modules {
				if mentioned(other.Ident) {
					visit(other)
				}
			}
			path = path[:len(path)-1]
		}
		m.ready, ordered = true, append(ordered, m)
	}
	for _, m := range modules {
		visit(m)
	}
	return ordered
}

func failOnCycle(cycle []*recursiveModule) {
	var names []string
	for _, m := range cycle {
		names = append(names, m.Ident.Name)
	}
	failure := diag.Errorf(cycle[0].Module.Base().Span,
		"These recursive modules need each other to be initialised first: %s -> %s.\n"+
			"One of them must export only functions, lazy values and classes, which can be filled in later.", strings.Join(names, " -> "), names[0])
	for _, m := range cycle {
		failure = failure.WithNote(m.Span, "%s cannot wait, because of %s", m.Ident.Name, m.obstacle)
	}
	diag.Fail(failure)
}

// The constructors of CamlinternalMod.shape: three constants, and then two blocks.
const (
	functionShape, lazyShape, classShape = 0, 1, 2
	moduleShapeTag, valueShapeTag        = 0, 1
)

// shapeOfModule returns a module's CamlinternalMod.shape, or the name of a component that has none.
func (l *lowerer) shapeOfModule(name string, typ types.ModuleType, in *env.Env) (shape ir.VarInfo, obstacle string) {
	var items []types.Item
	switch typ := in.ExpandModuleType(typ).(type) {
	case *types.Alias:
		return l.unit.BlockConst(valueShapeTag, ir.IntConst(0)), ""
	case *types.Signature:
		items = typ.Items()
	default:
		return shape, name
	}
	in = in.AddItems(items)
	var fields []ir.VarInfo
	for i := range items {
		if !items[i].HasField() {
			continue
		}
		inner := name + "." + items[i].Ident.Name
		switch decl := items[i].Decl.(type) {
		case *types.ClassDecl:
			shape = ir.IntConst(classShape)
		case *types.ModuleDecl:
			shape, obstacle = l.shapeOfModule(inner, decl.Type, in)
		case *types.Value:
			switch typ := unify.Expand(in, decl.Type); {
			case typ.Kind == types.Arrow:
				shape = ir.IntConst(functionShape)
			case typ.Is(types.LazyPath):
				shape = ir.IntConst(lazyShape)
			default:
				obstacle = inner
			}
		default:
			obstacle = inner
		}
		if obstacle != "" {
			return shape, obstacle
		}
		fields = append(fields, shape)
	}
	return l.unit.BlockConst(moduleShapeTag, l.unit.BlockConst(0, fields...)), ""
}
