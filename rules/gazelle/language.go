// Package gazelle is the Gazelle extension that writes ocaml_library, ocaml_binary and ocaml_test targets, with their
// deps and module_deps, from OCaml sources and dune files. docs/gazelle.md describes its conventions.
package gazelle

import (
	"fmt"
	"io"
	"maps"
	"strings"

	"caravan/compiler/library"
	"caravan/rules/gazelle/dune"
	"caravan/toolchain/stdlib"
	"github.com/bazel-contrib/bazel-gazelle/v2/label"
	"github.com/bazel-contrib/bazel-gazelle/v2/rule"
	"github.com/bazelbuild/bazel-gazelle/config"
	"github.com/bazelbuild/bazel-gazelle/language"
)

const (
	languageName = "ocaml"

	libraryKind = "ocaml_library"
	binaryKind  = "ocaml_binary"
	testKind    = "ocaml_test"

	// ignoreDirective names modules that never mean a library, such as submodules that an open brings into scope.
	ignoreDirective = "ocaml_ignore"
)

// Language is the extension.
type Language struct {
	language.BaseLang
	messages io.Writer
	problems int

	stdlibModules map[string]bool
	libraries     map[label.Label]*indexedLibrary
	project       *dune.Project
}

// NewLanguage returns the extension, which writes its problems and its report on dune files to messages.
func NewLanguage(messages io.Writer) *Language {
	l := &Language{messages: messages, stdlibModules: map[string]bool{}, libraries: map[label.Label]*indexedLibrary{}}
	for _, file := range stdlib.Files() {
		l.stdlibModules[library.ModuleName(file)] = true
	}
	return l
}

// Problems counts the targets that could not be brought up to date.
func (l *Language) Problems() int { return l.problems }

func (l *Language) problem(format string, args ...any) {
	l.problems++
	fmt.Fprintf(l.messages, format+"\n", args...)
}

// Name implements language.Language.
func (*Language) Name() string { return languageName }

// Kinds implements language.Language.
func (*Language) Kinds() map[string]rule.KindInfo {
	info := rule.KindInfo{
		NonEmptyAttrs:  map[string]bool{"srcs": true},
		MergeableAttrs: map[string]bool{"srcs": true},
		ResolveAttrs:   map[string]bool{"deps": true, "module_deps": true},
	}
	return map[string]rule.KindInfo{libraryKind: info, binaryKind: info, testKind: info}
}

// Loads implements language.Language.
func (*Language) Loads() []rule.LoadInfo {
	return []rule.LoadInfo{{Name: "@rules_caravan//rules:defs.bzl", Symbols: []string{binaryKind, libraryKind, testKind}}}
}

// KnownDirectives implements language.Language.
func (*Language) KnownDirectives() []string { return []string{ignoreDirective} }

// Configure implements language.Language. A directive holds for its folder and those below.
func (*Language) Configure(c *config.Config, _ string, f *rule.File) {
	if f == nil {
		return
	}
	for _, directive := range f.Directives {
		if directive.Key == ignoreDirective {
			ignored := map[string]bool{}
			maps.Copy(ignored, ignoredModules(c))
			for _, name := range strings.Fields(directive.Value) {
				ignored[name] = true
			}
			c.Exts[languageName] = ignored
		}
	}
}

func ignoredModules(c *config.Config) map[string]bool {
	ignored, _ := c.Exts[languageName].(map[string]bool)
	return ignored
}

// kindOf returns the OCaml rule that r is, or that it stands for under a map_kind directive; otherwise "".
func kindOf(c *config.Config, r *rule.Rule) string {
	for _, kind := range []string{libraryKind, binaryKind, testKind} {
		if r.Kind() == kind || r.Kind() == c.KindMap[kind].KindName {
			return kind
		}
	}
	return ""
}
