package gazelle

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"caravan/compiler/diag"
	"caravan/compiler/library"
	"caravan/compiler/source"
	"caravan/compiler/syntax"
	"github.com/bazel-contrib/bazel-gazelle/v2/rule"
	"github.com/bazelbuild/buildtools/build"
	"github.com/bmatcuk/doublestar/v4"
)

// evaluateSrcs returns the entries of a srcs attribute made of lists, globs and sums, in the package at dir.
// It is not complete if there is anything else in the attribute.
func evaluateSrcs(expr build.Expr, dir string) (entries []string, isComplete bool) {
	switch expr := expr.(type) {
	case nil:
		return nil, true
	case *build.ListExpr:
		entries = build.Strings(expr)
		return entries, len(entries) == len(expr.List)
	case *build.BinaryExpr:
		left, leftComplete := evaluateSrcs(expr.X, dir)
		right, rightComplete := evaluateSrcs(expr.Y, dir)
		return append(left, right...), leftComplete && rightComplete && expr.Op == "+"
	}
	glob, isGlob := rule.ParseGlobExpr(expr)
	for _, pattern := range glob.Patterns {
		matches, _ := doublestar.Glob(os.DirFS(dir), pattern, doublestar.WithFilesOnly())
		entries = append(entries, slices.DeleteFunc(matches, func(file string) bool {
			return isInSubpackage(dir, file) ||
				slices.ContainsFunc(glob.Excludes, func(excluded string) bool { return doublestar.MatchUnvalidated(excluded, file) })
		})...)
	}
	slices.Sort(entries)
	return slices.Compact(entries), isGlob
}

func isInSubpackage(dir, file string) bool {
	for parent := filepath.Dir(file); parent != "."; parent = filepath.Dir(parent) {
		for _, name := range []string{"BUILD", "BUILD.bazel"} {
			if _, err := fs.Stat(os.DirFS(dir), filepath.Join(parent, name)); err == nil {
				return true
			}
		}
	}
	return false
}

// moduleOf returns the module of an entry of srcs, which may be a label, or "" if only Bazel can tell.
func moduleOf(entry string) string {
	if !library.IsSource(entry) {
		return ""
	}
	return library.ModuleName(entry[strings.LastIndex(entry, ":")+1:])
}

// scanned is what one source file names.
type scanned struct {
	free       []syntax.Dependency
	submodules []string
	// isGenerated marks a file that is not in the source tree, and isBroken one that does not parse.
	isGenerated, isBroken bool
}

// scan parses an entry of srcs, once.
func (f *folder) scan(entry string) scanned {
	result, isKnown := f.scans[entry]
	if isKnown {
		return result
	}
	name := strings.TrimPrefix(entry, ":")
	content, err := os.ReadFile(filepath.Join(f.Dir, name))
	reporter := diag.NewReporter(source.NewFile(filepath.Join(f.Rel, name), content), diag.State{})
	switch {
	case err != nil || !library.IsSource(name):
		result.isGenerated = true
	case library.IsInterface(name):
		if signature, ok := syntax.ParseInterface(reporter); ok {
			result.free, result.submodules = syntax.Dependencies(signature), syntax.Submodules(signature)
		}
	default:
		if structure, ok := syntax.ParseImplementation(reporter); ok {
			result.free, result.submodules = syntax.Dependencies(structure), syntax.Submodules(structure)
		}
	}
	if result.isBroken = reporter.HasErrors(); result.isBroken {
		var text strings.Builder
		_ = diag.Renderer{}.Render(&text, reporter.Diagnostics())
		f.lang.problem("%sThe dependencies of this file's target are left as they are.", text.String())
	}
	f.scans[entry] = result
	return result
}
