package gazelle

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"caravan/compiler/library"
	"github.com/bazel-contrib/bazel-gazelle/v2/label"
	"github.com/bazel-contrib/bazel-gazelle/v2/rule"
	"github.com/bazelbuild/bazel-gazelle/language"
	"github.com/bazelbuild/buildtools/build"
)

// folder is one package while its targets are worked out.
type folder struct {
	language.GenerateArgs
	lang *Language
	// sources are the folder's OCaml files, generated ones too, sorted.
	sources []string
	scans   map[string]scanned
	targets []*target
}

// target is one rule, between generation and resolution.
type target struct {
	rule *rule.Rule
	// existing is the rule in the BUILD file, or an empty one.
	existing *rule.Rule
	srcs     []string
	// ownsSrcs is false if srcs is a glob or some other expression of the user's, and hasUnknownSrcs if that
	// expression could not be evaluated.
	ownsSrcs, hasUnknownSrcs bool
	// duneLibraries, for a target from a dune file, are the libraries that dune would let it use.
	duneLibraries map[label.Label]bool
	scans         map[string]scanned
}

// GenerateRules implements language.Language.
func (l *Language) GenerateRules(args language.GenerateArgs) (result language.GenerateResult) {
	f := &folder{GenerateArgs: args, lang: l, scans: map[string]scanned{}}
	f.sources = slices.DeleteFunc(slices.Concat(args.RegularFiles, args.GenFiles), func(file string) bool { return !library.IsSource(file) })
	slices.Sort(f.sources)
	f.sources = slices.Compact(f.sources)
	f.readExisting()
	if slices.Contains(args.RegularFiles, "dune") {
		f.importDune()
	} else if len(f.targets) > 0 || !f.isHiddenFromDune() {
		f.adoptNewSources()
	}

	for _, t := range f.targets {
		if len(t.srcs) == 0 && t.ownsSrcs {
			result.Empty = append(result.Empty, t.rule)
			continue
		}
		if t.ownsSrcs {
			t.rule.SetAttr("srcs", t.srcs)
		} else if srcs := t.existing.Attr("srcs"); srcs != nil {
			t.rule.SetAttr("srcs", unchanged{srcs})
		}
		for _, entry := range t.srcs {
			f.scan(entry)
		}
		t.scans = f.scans
		result.Gen, result.Imports = append(result.Gen, t.rule), append(result.Imports, t)
	}
	return result
}

// unchanged is an attribute's value that leaves the BUILD file's as it is.
type unchanged struct{ expr build.Expr }

func (u unchanged) BzlExpr() build.Expr               { return u.expr }
func (unchanged) Merge(present build.Expr) build.Expr { return present }

func (f *folder) readExisting() {
	if f.File == nil {
		return
	}
	for _, r := range f.File.Rules {
		kind := kindOf(f.Config, r)
		if kind == "" || r.Name() == "" {
			continue
		}
		t := &target{rule: rule.NewRule(kind, r.Name()), existing: r}
		srcs, isComplete := evaluateSrcs(r.Attr("srcs"), f.Dir)
		list, isList := r.Attr("srcs").(*build.ListExpr)
		t.srcs, t.hasUnknownSrcs = srcs, !isComplete
		if t.ownsSrcs = isList && isComplete && !r.ShouldKeep(); t.ownsSrcs {
			t.srcs = nil
			for i, entry := range srcs {
				isDeleted := library.IsSource(entry) && !strings.ContainsAny(entry, ":/") && !slices.Contains(f.sources, entry)
				if !isDeleted || rule.ShouldKeep(list.List[i]) {
					t.srcs = append(t.srcs, entry)
				}
			}
		}
		f.targets = append(f.targets, t)
	}
}

func (f *folder) find(name string) *target {
	for _, t := range f.targets {
		if t.rule.Name() == name {
			return t
		}
	}
	return nil
}

// add makes a target, with a suffix if some rule has the name already.
func (f *folder) add(kind, name string) *target {
	for f.find(name) != nil || f.File != nil && slices.ContainsFunc(f.File.Rules, func(r *rule.Rule) bool { return r.Name() == name }) {
		name += map[string]string{libraryKind: "_lib", binaryKind: "_bin", testKind: "_test"}[kind]
	}
	t := &target{rule: rule.NewRule(kind, name), existing: rule.NewRule(kind, name), ownsSrcs: true}
	if kind == libraryKind && (f.File == nil || !f.File.HasDefaultVisibility()) {
		t.rule.SetAttr("visibility", []string{"//visibility:public"})
	}
	f.targets = append(f.targets, t)
	return t
}

// addTest makes a test, which compares its output with NAME.expected if that exists.
func (f *folder) addTest(name string) *target {
	t := f.add(testKind, name)
	if expected := name + ".expected"; slices.Contains(f.RegularFiles, expected) {
		t.rule.SetAttr("expected", expected)
	}
	return t
}

// adoptNewSources gives a target to each source that has none.
func (f *folder) adoptNewSources() {
	if slices.ContainsFunc(f.targets, func(t *target) bool { return t.hasUnknownSrcs }) {
		return
	}
	owners, isOwned := map[string]*target{}, map[string]bool{}
	for _, t := range f.targets {
		for _, entry := range t.srcs {
			owners[moduleOf(entry)], isOwned[strings.TrimPrefix(entry, ":")] = t, true
		}
	}
	for _, file := range f.sources {
		module := library.ModuleName(file)
		if isOwned[file] {
			continue
		}
		if owners[module] == nil && strings.HasSuffix(module, "_test") {
			owners[module] = f.addTest(strings.TrimSuffix(file, filepath.Ext(file)))
		} else if owners[module] == nil {
			owners[module] = f.home(module, isOwned)
		}
		// What a glob leaves out is left out on purpose.
		if owner := owners[module]; owner.ownsSrcs {
			owner.srcs = append(owner.srcs, file)
		}
	}
}

// home returns the target for a new module that is not a test: the folder's library, or else its binary.
func (f *folder) home(module string, isOwned map[string]bool) *target {
	first := func(kind string) *target {
		if i := slices.IndexFunc(f.targets, func(t *target) bool { return t.rule.Kind() == kind }); i >= 0 {
			return f.targets[i]
		}
		return nil
	}
	name := path.Base(cmp.Or(f.Rel, filepath.Base(f.Dir)))
	hasNewMain := slices.Contains(f.sources, "main.ml") && !isOwned["main.ml"]
	switch existingLibrary, binary := first(libraryKind), first(binaryKind); {
	case existingLibrary != nil && (module != "Main" || !hasNewMain):
		return existingLibrary
	case binary != nil:
		return binary
	case hasNewMain:
		return f.add(binaryKind, name)
	}
	return f.add(libraryKind, name)
}
