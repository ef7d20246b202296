package dune

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"caravan/compiler/library"
)

// Project is the targets of every dune file in a tree.
type Project struct {
	// Targets and Errors are by folder. A folder with a dune file is in exactly one of them.
	Targets   map[string][]*Target
	Errors    map[string]error
	libraries map[string]*Target
}

// Load reads the dune files of a tree. isProvided tells of a library from outside it that a build can use.
func Load(tree fs.FS, isProvided func(name string) bool) (*Project, error) {
	p := &Project{Targets: map[string][]*Target{}, Errors: map[string]error{}, libraries: map[string]*Target{}}
	var all []*Target
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if base := entry.Name(); entry.IsDir() && name != "." && IsHidden(base) {
			return fs.SkipDir
		} else if entry.IsDir() || base != "dune" {
			return nil
		}
		dir := strings.TrimSuffix(strings.TrimSuffix(name, "dune"), "/")
		targets, err := readFolder(tree, name)
		if err != nil {
			p.Errors[dir] = fmt.Errorf("%s: %w", name, err)
			return nil
		}
		p.Targets[dir], all = targets, append(all, targets...)
		for _, t := range targets {
			if t.Dir = dir; t.Kind == Library {
				p.libraries[t.Name], p.libraries[t.PublicName] = t, t
			}
		}
		return nil
	})
	delete(p.libraries, "")
	p.spreadObstacles(all, isProvided)
	return p, err
}

// IsHidden reports whether dune passes over a folder of this name.
func IsHidden(name string) bool { return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") }

func readFolder(tree fs.FS, duneFile string) ([]*Target, error) {
	text, readErr := fs.ReadFile(tree, duneFile)
	entries, listErr := fs.ReadDir(tree, path.Dir(duneFile))
	if err := errors.Join(readErr, listErr); err != nil {
		return nil, err
	}
	var modules []string
	for _, entry := range entries {
		if library.IsSource(entry.Name()) {
			modules = append(modules, library.ModuleName(entry.Name()))
		}
	}
	return Parse(string(text), modules)
}

// spreadObstacles holds back every target that needs a library which is missing or is itself held back.
func (p *Project) spreadObstacles(targets []*Target, isProvided func(string) bool) {
	visited := map[*Target]bool{}
	var visit func(t *Target)
	visit = func(t *Target) {
		if visited[t] {
			return
		}
		visited[t] = true
		for _, name := range t.Libraries {
			switch used := p.libraries[name]; {
			case used != nil:
				if visit(used); len(used.Obstacles) > 0 {
					t.hold("it needs %s, which is held back", name)
				}
			case isProvided(name):
			case slices.Contains([]string{"unix", "str", "threads", "threads.posix", "dynlink"}, name):
				t.hold("it needs %s, which Caravan does not provide yet", name)
			case !slices.Contains([]string{"stdlib", "bytes", "seq", "bigarray"}, name):
				t.hold("it needs %s, which is not in this repository", name)
			}
		}
	}
	for _, t := range targets {
		visit(t)
	}
}

// Visible returns the libraries that t can use: in dune, the indirect ones too.
func (p *Project) Visible(t *Target) (libraries []*Target) {
	seen := map[*Target]bool{t: true}
	for pending := slices.Clone(t.Libraries); len(pending) > 0; pending = pending[1:] {
		if used := p.libraries[pending[0]]; used != nil && !seen[used] {
			seen[used] = true
			libraries, pending = append(libraries, used), append(pending, used.Libraries...)
		}
	}
	return libraries
}
