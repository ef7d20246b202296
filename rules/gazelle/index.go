package gazelle

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"caravan/compiler/library"
	"github.com/bazel-contrib/bazel-gazelle/v2/label"
	"github.com/bazel-contrib/bazel-gazelle/v2/resolve"
	"github.com/bazel-contrib/bazel-gazelle/v2/rule"
	"github.com/bazelbuild/bazel-gazelle/config"
	"github.com/bazelbuild/buildtools/build"
)

// indexedLibrary is an ocaml_library of the repository.
type indexedLibrary struct {
	names      library.Imports
	alwaysLink bool
}

func importSpec(module string) resolve.ImportSpec {
	return resolve.ImportSpec{Lang: languageName, Imp: module}
}

// defaultModuleName is the wrapper's name that the rules give a target.
func defaultModuleName(target string) string {
	return library.ModuleName(strings.NewReplacer("-", "_", ".", "_").Replace(path.Base(target)))
}

func attrIs(r *rule.Rule, attribute, value string) bool {
	expr := r.Attr(attribute)
	return expr != nil && build.FormatString(expr) == value
}

// Imports implements language.Language.
func (l *Language) Imports(c *config.Config, r *rule.Rule, f *rule.File) (specs []resolve.ImportSpec) {
	if kindOf(c, r) != libraryKind {
		return nil
	}
	wrapper := cmp.Or(r.AttrString("module_name"), defaultModuleName(r.Name()))
	names := library.Imports{}
	if attrIs(r, "wrapped", "False") {
		wrapper = ""
	}
	srcs, isComplete := evaluateSrcs(r.Attr("srcs"), filepath.Join(c.RepoRoot, f.Pkg))
	for _, entry := range srcs {
		if module := moduleOf(entry); module != "" {
			names.Add(library.UnitName(wrapper, module))
		} else {
			isComplete = false
		}
	}
	if wrapper != "" {
		// A library with members that cannot be listed is always used whole, as if it had a front page.
		if !isComplete || len(names) == 0 {
			names.Add(wrapper)
		}
		names = library.Imports{wrapper: names[wrapper]}
	}
	l.libraries[label.New(c.RepoName, f.Pkg, r.Name())] = &indexedLibrary{names, attrIs(r, "alwayslink", "True")}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		specs = append(specs, importSpec(name))
	}
	return specs
}
