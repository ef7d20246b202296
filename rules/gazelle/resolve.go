package gazelle

import (
	"maps"
	"slices"

	"caravan/compiler/library"
	"caravan/compiler/syntax"
	"github.com/bazelbuild/bazel-gazelle/config"
	"github.com/bazelbuild/bazel-gazelle/label"
	"github.com/bazelbuild/bazel-gazelle/repo"
	"github.com/bazelbuild/bazel-gazelle/resolve"
	"github.com/bazelbuild/bazel-gazelle/rule"
)

// resolver finds the libraries behind the names that one target uses.
type resolver struct {
	lang   *Language
	config *config.Config
	index  *resolve.RuleIndex
	from   label.Label
	target *target
	// present are the labels in the target's deps now.
	present []label.Label
	found   map[string][]label.Label
}

// Resolve implements language.Language.
func (l *Language) Resolve(c *config.Config, index *resolve.RuleIndex, _ *repo.RemoteCache, r *rule.Rule, imports any, from label.Label) {
	t := imports.(*target)
	res := &resolver{lang: l, config: c, index: index, from: from, target: t, found: map[string][]label.Label{}}
	for _, text := range t.existing.AttrStrings("deps") {
		if dep, err := label.Parse(text); err == nil {
			if dep = dep.Abs(from.Repo, from.Pkg); dep.Repo == "" || dep.Repo == "@" {
				dep.Repo = from.Repo
			}
			res.present = append(res.present, dep)
		}
	}
	entries, deps, ok := res.dependencies()
	if !ok {
		for _, attribute := range []string{"deps", "module_deps"} {
			if present := t.existing.Attr(attribute); present != nil {
				r.SetAttr(attribute, unchanged{present})
			}
		}
		return
	}
	var labels []string
	for dep := range deps {
		labels = append(labels, dep.Rel(from.Repo, from.Pkg).String())
	}
	if slices.Sort(labels); len(labels) > 0 {
		r.SetAttr("deps", labels)
	}
	if len(entries) > 0 || t.existing.Attr("module_deps") != nil {
		r.SetAttr("module_deps", entries)
	}
}

// dependencies works out module_deps and deps, unless a source is broken or a name ambiguous.
func (res *resolver) dependencies() (entries moduleDeps, deps map[label.Label]bool, ok bool) {
	t := res.target
	entries, deps = moduleDeps{}, map[label.Label]bool{}
	scope := library.Scope{Siblings: map[string]bool{}, Import: res.lookUp, Opens: t.existing.AttrStrings("opens")}
	if t.existing.Attr("opens") == nil {
		scope.Opens = t.rule.AttrStrings("opens")
	}
	// The entries of generated modules are the user's to write. Without them the target has to be one action.
	written := readModuleDeps(t.existing.Attr("module_deps"))
	free := map[string][][]syntax.Dependency{}
	var generated []string
	for _, entry := range t.srcs {
		module, scan := moduleOf(entry), t.scans[entry]
		switch scope.Siblings[module] = true; {
		case scan.isBroken:
			return nil, nil, false
		case scan.isGenerated:
			generated = append(generated, module)
		default:
			free[module] = append(free[module], scan.free)
		}
	}
	isSplit := !slices.ContainsFunc(generated, func(module string) bool { return module != "" && written[module] == nil })
	if t.hasUnknownSrcs || slices.Contains(generated, "") {
		isSplit = isSplit && len(written) > 0
		generated = append(generated, slices.DeleteFunc(slices.Collect(maps.Keys(written)), func(m string) bool { return scope.Siblings[m] })...)
	}
	for _, module := range generated {
		if module != "" {
			scope.Siblings[module], entries[module] = true, written[module]
		}
	}

	ok = true
	for _, module := range slices.Sorted(maps.Keys(free)) {
		var uses []library.Use
		for _, ofFile := range free[module] {
			uses = append(uses, scope.Uses(module, ofFile)...)
		}
		names := slices.Clone(entries[module])
		for _, use := range library.Distinct(uses) {
			names = append(names, use.String())
			if use.Sibling {
				continue
			}
			candidates := res.found[use.Module]
			if deps[candidates[0]] = true; len(candidates) > 1 {
				res.lang.problem("%s: %s uses %s, which %s and %s both define. Add one to deps, or write `# gazelle:resolve ocaml %s LABEL`.",
					res.from.Rel(res.from.Repo, "/"), module, use.Module, candidates[0], candidates[1], use.Module)
				ok = false
			}
		}
		slices.Sort(names)
		entries[module] = slices.Compact(names)
	}
	for _, dep := range res.present {
		// No source that can be read need show why one of these is there.
		if indexed := res.lang.libraries[dep]; len(generated) > 0 || t.hasUnknownSrcs || indexed == nil && dep.Repo != res.from.Repo || indexed != nil && indexed.alwaysLink {
			deps[dep] = true
		}
	}
	for dep := range t.duneLibraries {
		if indexed := res.lang.libraries[dep]; indexed != nil && indexed.alwaysLink && t.rule.Kind() != libraryKind {
			deps[dep] = true
		}
	}
	if !isSplit {
		entries = nil
	}
	return entries, deps, ok
}

// lookUp is the library.Scope's Import.
func (res *resolver) lookUp(name string) *library.Import {
	candidates, isKnown := res.found[name]
	if !isKnown {
		candidates = res.candidates(name)
		res.found[name] = candidates
	}
	if len(candidates) == 0 {
		return nil
	}
	if indexed := res.lang.libraries[candidates[0]]; indexed != nil && indexed.names[name] != nil {
		return indexed.names[name]
	}
	return &library.Import{HasUnit: true}
}

func (res *resolver) candidates(name string) []label.Label {
	if ignoredModules(res.config)[name] {
		return nil
	}
	if override, ok := resolve.FindRuleWithOverride(res.config, importSpec(name), languageName); ok {
		if override.Repo == "" {
			override.Repo = res.from.Repo
		}
		return slices.DeleteFunc([]label.Label{override}, res.from.Equal)
	}
	var all, chosen []label.Label
	for _, match := range res.index.FindRulesByImportWithConfig(res.config, importSpec(name), languageName) {
		if match.IsSelfImport(res.from) {
			continue
		}
		all = append(all, match.Label)
		if slices.Contains(res.present, match.Label) || res.target.duneLibraries[match.Label] {
			chosen = append(chosen, match.Label)
		}
	}
	for _, dep := range res.present {
		if res.lang.libraries[dep] == nil && defaultModuleName(dep.Name) == name && len(all) == 0 {
			chosen = append(chosen, dep)
		}
	}
	// One library's list.ml must not become a dependency of everything that uses List.
	if len(chosen) > 0 || res.target.duneLibraries != nil || res.lang.stdlibModules[name] {
		return chosen
	}
	return all
}
