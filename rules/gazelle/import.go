package gazelle

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"caravan/compiler/library"
	"caravan/rules/gazelle/dune"
	"github.com/bazel-contrib/bazel-gazelle/v2/label"
	"github.com/bazel-contrib/bazel-gazelle/v2/resolve"
)

// importDune makes a target of each stanza that Caravan can build, and reports on every stanza that has no target yet.
// The dune file goes on deciding the srcs of its targets for as long as it exists.
func (f *folder) importDune() {
	l := f.lang
	if l.project == nil {
		var err error
		l.project, err = dune.Load(os.DirFS(f.Config.RepoRoot), func(name string) bool {
			_, ok := resolve.FindRuleWithOverride(f.Config, importSpec(defaultModuleName(name)), languageName)
			return ok
		})
		if err != nil {
			l.problem("reading dune files: %v", err)
		}
	}
	if err := l.project.Errors[f.Rel]; err != nil {
		l.problem("%v", err)
	}
	stanzas := l.project.Targets[f.Rel]
	for _, stanza := range stanzas {
		name := stanza.Name
		if stanza.Kind != dune.Library && slices.ContainsFunc(stanzas, func(s *dune.Target) bool { return s.Kind == dune.Library && s.Name == name }) {
			name += "_bin"
		}
		t := f.find(name)
		switch where := label.New("", f.Rel, name); {
		case t == nil && len(stanza.Obstacles) > 0:
			fmt.Fprintf(l.messages, "held back: %s: %s\n", where, strings.Join(stanza.Obstacles, "; "))
			continue
		case len(stanza.Obstacles) > 0:
			// Someone has ported this target by hand.
			continue
		case t == nil:
			fmt.Fprintf(l.messages, "can move:  %s\n", where)
			t = f.addStanza(name, stanza)
		}
		if t.ownsSrcs {
			t.srcs = f.sourcesOf(stanza)
		}
		t.duneLibraries = map[label.Label]bool{}
		for _, visible := range l.project.Visible(stanza) {
			t.duneLibraries[label.New(f.Config.RepoName, visible.Dir, visible.Name)] = true
		}
	}
}

// isHiddenFromDune reports whether the workspace is a dune project and this folder is in one like _build or _opam.
func (f *folder) isHiddenFromDune() bool {
	if !slices.ContainsFunc(strings.Split(f.Rel, "/"), dune.IsHidden) {
		return false
	}
	_, err := os.Stat(filepath.Join(f.Config.RepoRoot, "dune-project"))
	return err == nil
}

func (f *folder) addStanza(name string, stanza *dune.Target) (t *target) {
	switch stanza.Kind {
	case dune.Library:
		t = f.add(libraryKind, name)
		if stanza.Unwrapped {
			t.rule.SetAttr("wrapped", false)
		}
		if stanza.LinkAll {
			t.rule.SetAttr("alwayslink", true)
		}
	case dune.Executable:
		t = f.add(binaryKind, name)
	case dune.Test:
		t = f.addTest(name)
	}
	for attribute, values := range map[string][]string{"copts": stanza.Flags, "data": stanza.Data, "opens": stanza.Opens} {
		if len(values) > 0 {
			t.rule.SetAttr(attribute, values)
		}
	}
	return t
}

// sourcesOf returns a stanza's files. Dune links only the modules that a program reaches, and Bazel all of srcs.
func (f *folder) sourcesOf(stanza *dune.Target) (srcs []string) {
	files := map[string][]string{}
	for _, file := range f.sources {
		module := library.ModuleName(file)
		files[module] = append(files[module], file)
	}
	pending := slices.Clone(stanza.Modules)
	if stanza.Kind != dune.Library {
		pending = []string{library.ModuleName(stanza.Name)}
		for _, opened := range stanza.Opens {
			pending = append(pending, library.ModuleName(opened))
		}
	}
	available := map[string]bool{}
	for _, module := range stanza.Modules {
		available[module] = true
	}
	for ; len(pending) > 0; pending = pending[1:] {
		if module := pending[0]; available[module] {
			available[module] = false
			for _, file := range files[module] {
				srcs = append(srcs, file)
				for _, free := range f.scan(file).free {
					pending = append(pending, free.Module)
				}
			}
		}
	}
	slices.Sort(srcs)
	return srcs
}
