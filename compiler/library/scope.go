package library

import (
	"slices"
	"strings"

	"caravan/compiler/source"
	"caravan/compiler/syntax"
)

// Import is what a top-level module name outside the target stands for: a unit, a wrapper, or a wrapper with a
// front page.
type Import struct {
	HasUnit bool
	Members map[string]bool
}

// Imports holds the top-level names of some libraries.
type Imports map[string]*Import

// Add records a unit, and the wrapper that its name implies.
func (imports Imports) Add(unit string) {
	imports.ensure(unit).HasUnit = true
	if wrapper, member, ok := SplitUnit(unit); ok {
		imports.ensure(wrapper).Members[member] = true
	}
}

func (imports Imports) ensure(name string) *Import {
	if imports[name] == nil {
		imports[name] = &Import{Members: map[string]bool{}}
	}
	return imports[name]
}

// Scope is what the sources of one target can name, beside the standard library.
type Scope struct {
	// Siblings are the target's own modules. They hide imports of the same name.
	Siblings map[string]bool
	// Import returns nil for a name that no library defines.
	Import func(name string) *Import
	// Opens are the module paths that every source opens.
	Opens []string
}

// Use is one entry of module_deps: a sibling, one member of a wrapped library, or the whole of an import.
type Use struct {
	Module, Member string
	Sibling        bool
	Span           source.Span
}

func (u Use) String() string {
	if u.Member == "" {
		return u.Module
	}
	return u.Module + "." + u.Member
}

// OpensOf returns the paths that the module self opens: no module opens itself.
func (s *Scope) OpensOf(self string) []string {
	return slices.DeleteFunc(slices.Clone(s.Opens), func(path string) bool {
		head, _, _ := strings.Cut(path, ".")
		return head == self
	})
}

// mentions returns free after the modules that self opens.
func (s *Scope) mentions(self string, free []syntax.Dependency) (all []syntax.Dependency) {
	for _, path := range s.OpensOf(self) {
		parts := append(strings.Split(path, "."), "")
		all = append(all, syntax.Dependency{Module: parts[0], Member: parts[1], Opened: true})
	}
	return append(all, free...)
}

// Uses resolves the free modules of the module self. A name that nothing defines is left out: it is the standard
// library's, or comes from an opened module, or is an error for the type checker to report.
func (s *Scope) Uses(self string, free []syntax.Dependency) []Use {
	mentions := s.mentions(self, free)
	isSibling := func(name string) bool { return name != self && s.Siblings[name] }
	opened := slices.DeleteFunc(slices.Clone(mentions), func(m syntax.Dependency) bool {
		return !m.Opened || m.Member != "" || isSibling(m.Module) || s.Import(m.Module) == nil
	})

	var uses []Use
	for _, m := range mentions {
		before := len(uses)
		if isSibling(m.Module) {
			uses = append(uses, Use{Module: m.Module, Sibling: true, Span: m.Span})
		}
		for _, wrapper := range opened {
			if s.Import(wrapper.Module).Members[m.Module] {
				uses = append(uses, Use{Module: wrapper.Module, Member: m.Module, Span: m.Span})
			}
		}
		switch imported := s.Import(m.Module); {
		case len(uses) > before || imported == nil:
		case imported.Members[m.Member]:
			uses = append(uses, Use{Module: m.Module, Member: m.Member, Span: m.Span})
		case imported.HasUnit || !m.Opened || m.Member != "":
			uses = append(uses, Use{Module: m.Module, Span: m.Span})
		}
	}
	// A wrapper must exist to be opened, even if nothing in it is used.
	for _, wrapper := range opened {
		if !slices.ContainsFunc(uses, func(u Use) bool { return u.Module == wrapper.Module }) {
			uses = append(uses, Use{Module: wrapper.Module, Span: wrapper.Span})
		}
	}
	return Distinct(uses)
}

// Distinct drops repeats, and the members of a library that is used whole. It reuses its argument.
func Distinct(uses []Use) []Use {
	whole := map[string]bool{}
	for _, use := range uses {
		whole[use.Module] = whole[use.Module] || use.Member == ""
	}
	seen := map[[2]string]bool{}
	return slices.DeleteFunc(uses, func(use Use) bool {
		key := [2]string{use.Module, use.Member}
		redundant := seen[key] || use.Member != "" && whole[use.Module]
		seen[key] = true
		return redundant
	})
}
