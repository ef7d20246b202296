package gazelle

import (
	"maps"
	"slices"

	"caravan/compiler/library"
	"github.com/bazel-contrib/bazel-gazelle/v2/label"
	"github.com/bazel-contrib/bazel-gazelle/v2/resolve"
	"github.com/bazel-contrib/bazel-gazelle/v2/rule"
	"github.com/bazelbuild/bazel-gazelle/config"
	"github.com/bazelbuild/bazel-gazelle/repo"
	resolvev1 "github.com/bazelbuild/bazel-gazelle/resolve"
)

// resolver finds the libraries behind the names that one target uses.
type resolver struct {
	lang   *Language
	config *config.Config
	// find returns the libraries that define a top-level module.
	find   func(name string) []resolve.FindResult
	from   label.Label
	target *target
	// present are the labels in the target's deps now.
	present []label.Label
	found   map[string][]label.Label
}

// Resolve implements language.Language.
//
//nolint:staticcheck // The interface still names the deprecated index.
func (l *Language) Resolve(c *config.Config, index *resolvev1.RuleIndex, _ *repo.RemoteCache, r *rule.Rule, imports any, from label.Label) {
	t := imports.(*target)
	res := &resolver{lang: l, config: c, from: from, target: t, found: map[string][]label.Label{}}
	res.find = func(name string) []resolve.FindResult {
		return index.FindRulesByImportWithConfig(c, importSpec(name), languageName)
	}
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
	scope := library.Scope{Siblings: map[string]bool{}, Import: res.lookUp, Opens: t.existing.AttrStrings("opens")}
	if t.existing.Attr("opens") == nil {
		scope.Opens = t.rule.AttrStrings("opens")
	}
	entries, canSplit := t.writtenEntries()
	for module := range entries {
		scope.Siblings[module] = true
	}
	for _, file := range t.srcs {
		if scope.Siblings[moduleOf(file)] = true; t.scans[file].isBroken {
			return nil, nil, false
		}
	}
	uses := map[string][]library.Use{}
	for _, file := range t.srcs {
		if module, scan := moduleOf(file), t.scans[file]; !scan.isGenerated {
			uses[module] = append(uses[module], scope.Uses(module, scan.free)...)
		}
	}
	t.dropFalseCycles(&scope, uses)

	deps, ok = res.depsWithoutUses(), true
	for _, module := range slices.Sorted(maps.Keys(uses)) {
		names := entries[module]
		for _, use := range library.Distinct(uses[module]) {
			names = append(names, use.String())
			if use.Sibling {
				continue
			}
			candidates := res.found[use.Module]
			if deps[candidates[0]] = true; len(candidates) > 1 {
				res.lang.problem("%s: %s uses %s, which %s and %s both define. Add one to deps, or write `# gazelle:resolve ocaml %s LABEL`.",
					label.New("", res.from.Pkg, res.from.Name), module, use.Module, candidates[0], candidates[1], use.Module)
				ok = false
			}
		}
		slices.Sort(names)
		entries[module] = slices.Compact(names)
	}
	if !canSplit {
		entries = nil
	}
	return entries, deps, ok
}

// writtenEntries returns the entries of module_deps that are the user's to write, because their modules are generated.
// If one is missing, the target has to be a single action.
func (t *target) writtenEntries() (entries moduleDeps, isComplete bool) {
	written := readModuleDeps(t.existing.Attr("module_deps"))
	entries, isComplete = moduleDeps{}, true
	hasUnnamed := t.hasUnknownSrcs
	unaccounted := maps.Clone(written)
	for _, file := range t.srcs {
		module := moduleOf(file)
		delete(unaccounted, module)
		if module == "" {
			hasUnnamed = true
		} else if t.scans[file].isGenerated {
			entries[module], isComplete = written[module], isComplete && written[module] != nil
		}
	}
	if hasUnnamed {
		maps.Copy(entries, unaccounted)
		isComplete = isComplete && len(unaccounted) > 0
	}
	return entries, isComplete
}

// depsWithoutUses returns the dependencies that stay although no source that can be read need name them.
func (res *resolver) depsWithoutUses() map[label.Label]bool {
	t := res.target
	hasUnread := t.hasUnknownSrcs || slices.ContainsFunc(t.srcs, func(file string) bool { return t.scans[file].isGenerated })
	isAlwaysLinked := func(dep label.Label) bool {
		return res.lang.libraries[dep] != nil && res.lang.libraries[dep].alwaysLink
	}
	deps := map[label.Label]bool{}
	for _, dep := range res.present {
		if hasUnread || dep.Repo != res.from.Repo || isAlwaysLinked(dep) {
			deps[dep] = true
		}
	}
	for dep := range t.duneLibraries {
		if isAlwaysLinked(dep) && t.rule.Kind() != libraryKind {
			deps[dep] = true
		}
	}
	return deps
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
	for _, match := range res.find(name) {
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
