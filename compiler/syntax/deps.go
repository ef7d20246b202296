package syntax

import (
	"cmp"
	"maps"
	"slices"

	"caravan/compiler/ast"
	"caravan/compiler/source"
)

// Dependency is a use of a module that the file does not define itself.
// It may turn out to be a member of an opened module rather than a compilation unit.
type Dependency struct {
	Module string
	Member string      // the next module in the path, if any: "Rate" in Money.Rate.f
	Opened bool        // the path is opened or included; with a Member, it may go on beyond that
	Span   source.Span // of the first such use
}

// Dependencies returns the distinct free module names of an implementation or an interface, in source order.
func Dependencies[Item ast.Syntax](items []Item) []Dependency {
	s := newScanner()
	scanItems(s, items)
	return s.dependencies()
}

// Submodules returns the names of the modules that an implementation or an interface is seen to define.
func Submodules[Item ast.Syntax](items []Item) (names []string) {
	for name := range scanItems(newScanner(), items).members {
		if !name.isModuleType {
			names = append(names, name.text)
		}
	}
	slices.Sort(names)
	return names
}

// A shape is what syntax alone shows of a module, a module type or a functor's result.
// Nothing is known of the zero shape.
type shape struct {
	members map[scopedName]shape
	// aliasOf is the free module that this is another name for.
	aliasOf string
}

type scopedName struct {
	text         string
	isModuleType bool
}

type shadowed struct {
	name     scopedName
	previous shape
	wasBound bool
}

// A scanner walks the tree, keeping the modules in scope in one map with a trail to undo bindings.
type scanner struct {
	bound map[scopedName]shape
	trail []shadowed
	found map[Dependency]source.Span
}

func newScanner() *scanner {
	return &scanner{bound: map[scopedName]shape{}, found: map[Dependency]source.Span{}}
}

func (s *scanner) dependencies() []Dependency {
	var all []Dependency
	for dependency, span := range s.found {
		dependency.Span = span
		all = append(all, dependency)
	}
	slices.SortFunc(all, func(a, b Dependency) int {
		return cmp.Or(cmp.Compare(a.Span.Start, b.Span.Start), cmp.Compare(a.Module, b.Module),
			cmp.Compare(a.Member, b.Member), cmp.Compare(a.Span.End, b.Span.End), compareFlags(a.Opened, b.Opened))
	})
	return all
}

func compareFlags(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

func (s *scanner) record(dependency Dependency, span source.Span) {
	if first, ok := s.found[dependency]; !ok || span.Start < first.Start {
		s.found[dependency] = span
	}
}

func (s *scanner) bind(name scopedName, known shape) {
	previous, wasBound := s.bound[name]
	s.trail = append(s.trail, shadowed{name, previous, wasBound})
	s.bound[name] = known
}

func (s *scanner) bindModule(name ast.Name, known shape) { s.bind(scopedName{text: name.Text}, known) }

func (s *scanner) mark() int { return len(s.trail) }

// unwind ends the scope that began at mark.
func (s *scanner) unwind(mark int) {
	for _, entry := range slices.Backward(s.trail[mark:]) {
		if entry.wasBound {
			s.bound[entry.name] = entry.previous
		} else {
			delete(s.bound, entry.name)
		}
	}
	s.trail = s.trail[:mark]
}

func (s *scanner) open(known shape) {
	for name, member := range known.members {
		s.bind(name, member)
	}
}

// qualifier notes the module part of the name of a value, type, constructor, field or class.
func (s *scanner) qualifier(id *ast.LongIdent) {
	if id.Prefix != nil {
		s.modulePath(id.Prefix)
	}
}

func (s *scanner) modulePath(id *ast.LongIdent) shape {
	switch {
	case id.IsApply():
		s.modulePath(id.Arg)
		return shape{members: s.modulePath(id.Prefix).members}
	case id.IsSimple():
		if known, ok := s.bound[scopedName{text: id.Name}]; ok {
			return known
		}
		s.record(Dependency{Module: id.Name}, id.Span)
		return shape{aliasOf: id.Name}
	case s.isFree(id.Prefix):
		s.record(Dependency{Module: id.Prefix.Name, Member: id.Name}, id.Span)
		return shape{}
	}
	return s.modulePath(id.Prefix).members[scopedName{text: id.Name}]
}

func (s *scanner) isFree(id *ast.LongIdent) bool {
	_, bound := s.bound[scopedName{text: id.Name}]
	return id.IsSimple() && !bound
}

func (s *scanner) openPath(id *ast.LongIdent) {
	known := shape{aliasOf: id.Name}
	if !s.isFree(id) {
		known = s.modulePath(id)
	}
	for outer := id; outer.Prefix != nil; outer = outer.Prefix {
		if !outer.IsApply() && s.isFree(outer.Prefix) {
			s.record(Dependency{Module: outer.Prefix.Name, Member: outer.Name, Opened: true}, id.Span)
		}
	}
	s.openAt(known, id.Span)
}

// openAt opens a module, noting the fact if it is free.
func (s *scanner) openAt(known shape, span source.Span) {
	if known.aliasOf != "" {
		s.record(Dependency{Module: known.aliasOf, Opened: true}, span)
	}
	s.open(known)
}

func (s *scanner) openModule(module ast.ModuleExpr) {
	if path, ok := module.(*ast.IdentModule); ok {
		s.openPath(path.Name)
	} else {
		s.open(s.module(module))
	}
}

func scanItems[Item ast.Syntax](s *scanner, items []Item) shape {
	defer s.unwind(s.mark())
	var exported shape
	for _, item := range items {
		s.item(item, &exported)
	}
	return exported
}

// define binds a name for the following items and adds it to the enclosing module.
func (s *scanner) define(enclosing *shape, name scopedName, known shape) {
	if enclosing.members == nil {
		enclosing.members = map[scopedName]shape{}
	}
	enclosing.members[name] = known
	s.bind(name, known)
}

func (s *scanner) include(enclosing *shape, known shape, span source.Span) {
	if enclosing.members == nil {
		enclosing.members = map[scopedName]shape{}
	}
	maps.Copy(enclosing.members, known.members)
	s.openAt(known, span)
}

func (s *scanner) item(item ast.Syntax, enclosing *shape) {
	switch item := item.(type) {
	case *ast.ModuleBinding:
		s.define(enclosing, scopedName{text: item.Name.Text}, s.module(item.Module))
	case *ast.ModuleDecl:
		s.define(enclosing, scopedName{text: item.Name.Text}, s.moduleType(item.Type))
	case *ast.RecModuleItem:
		for _, binding := range item.Bindings {
			s.bindModule(binding.Name, shape{})
		}
		for _, binding := range item.Bindings {
			s.item(binding, enclosing)
		}
	case *ast.RecModuleDeclItem:
		for _, decl := range item.Decls {
			s.bindModule(decl.Name, shape{})
		}
		for _, decl := range item.Decls {
			s.item(decl, enclosing)
		}
	case *ast.ModuleSubstItem:
		s.bindModule(item.Name, s.modulePath(item.Target))
	case *ast.ModuleTypeDecl:
		s.define(enclosing, scopedName{item.Name.Text, true}, s.moduleType(item.Type))
	case *ast.ModuleTypeSubstItem:
		s.bind(scopedName{item.Name.Text, true}, s.moduleType(item.Type))
	case *ast.OpenDecl:
		s.openModule(item.Module)
	case *ast.OpenDescription:
		s.openPath(item.Module)
	case *ast.IncludeDecl:
		s.include(enclosing, s.module(item.Module), item.Module.Loc())
	case *ast.IncludeDescription:
		s.include(enclosing, s.moduleType(item.Type), item.Type.Loc())
	default:
		s.coreItem(item)
	}
}

func (s *scanner) module(module ast.ModuleExpr) shape {
	switch module := module.(type) {
	case *ast.IdentModule:
		return s.modulePath(module.Name)
	case *ast.StructModule:
		return scanItems(s, module.Items)
	case *ast.FunctorModule:
		defer s.unwind(s.mark())
		s.bindModule(module.Param.Name, s.moduleType(module.Param.Type))
		return s.module(module.Body)
	case *ast.ApplyModule:
		s.module(module.Arg)
		return shape{members: s.module(module.Functor).members}
	case *ast.ConstraintModule:
		s.module(module.Module)
		return s.moduleType(module.Type)
	case *ast.UnpackModule:
		s.expr(module.Expr)
	}
	return shape{}
}

func (s *scanner) moduleType(moduleType ast.ModuleType) shape {
	switch moduleType := moduleType.(type) {
	case *ast.IdentModuleType:
		name := scopedName{moduleType.Name.Name, true}
		if moduleType.Name.IsSimple() {
			return s.bound[name]
		}
		return s.modulePath(moduleType.Name.Prefix).members[name]
	case *ast.AliasModuleType:
		return s.modulePath(moduleType.Name)
	case *ast.SigModuleType:
		return scanItems(s, moduleType.Items)
	case *ast.FunctorModuleType:
		defer s.unwind(s.mark())
		s.bindModule(moduleType.Param.Name, s.moduleType(moduleType.Param.Type))
		return s.moduleType(moduleType.Result)
	case *ast.TypeOfModuleType:
		return s.module(moduleType.Module)
	case *ast.WithModuleType:
		known := s.moduleType(moduleType.Type)
		for _, constraint := range moduleType.Constraints {
			s.moduleType(constraint.ModuleType)
			if constraint.Type != nil {
				s.typeDecls(constraint.Type)
				continue
			}
			if constraint.Module != nil {
				s.modulePath(constraint.Module)
			}
			if constraint.Destructive {
				known = shape{} // a member is gone, and forgetting only adds dependencies
			}
		}
		return known
	}
	return shape{}
}
