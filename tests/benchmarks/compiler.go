package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// executableName is what a build leaves in its folder.
const executableName = "program"

// compiler is Caravan or a peer.
type compiler struct {
	name, path string
	flags      []string
	// ocamldep sorts a peer's sources; Caravan has none.
	ocamldep string
	isOCaml4 bool
}

func (c compiler) isPeer() bool { return c.ocamldep != "" }

func (c compiler) with(flags ...string) compiler {
	c.flags = slices.Concat(c.flags, flags)
	return c
}

// build compiles and links p in the empty folder dir. Sorting a peer's sources is not counted against it.
func (c compiler) build(p program, dir string) (usage, error) {
	if err := p.linkSources(dir); err != nil {
		return usage{}, err
	}
	mode, sources := []string{"build", "-build-dir="}, p.sources
	if c.isPeer() {
		sorted, err := command{dir: dir, argv: append([]string{c.ocamldep, "-sort"}, sources...)}.run()
		if err != nil {
			return usage{}, err
		}
		mode, sources = nil, strings.Fields(sorted.output)
	}
	return command{dir: dir, argv: slices.Concat([]string{c.path}, mode, c.flags, []string{"-w", "-a", "-o", executableName}, sources)}.run()
}

// built returns a folder in which c has built p. A peer's build is kept for later sessions.
func (s *session) built(c compiler, p program) (string, error) {
	parent := s.scratch
	if c.isPeer() {
		parent = s.cache
	}
	key := sha256.Sum256(fmt.Append(nil, c.path, c.flags, p.digest))
	dir := filepath.Join(parent, fmt.Sprintf("%s-%s-%.6x", p.name, c.name, key))
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	work, err := os.MkdirTemp(s.scratch, "")
	if err != nil {
		return "", err
	}
	if _, err := c.build(p, work); err != nil {
		return "", err
	}
	// Another session may have got there first.
	if err := os.Rename(work, dir); err != nil && !os.IsExist(err) {
		return "", err
	}
	return dir, nil
}

// commands builds p with each compiler that can, and returns the ways to run it.
func (s *session) commands(p program) ([]command, error) {
	var commands []command
	for _, c := range s.compilers(p) {
		dir, err := s.built(c, p)
		if err != nil {
			return nil, err
		}
		commands = append(commands, command{dir: p.dir, argv: []string{filepath.Join(dir, executableName)}, expected: &p.expected})
	}
	return commands, nil
}

// buildAfresh measures a build from nothing.
func (s *session) buildAfresh(c compiler, p program) (usage, error) {
	dir, err := os.MkdirTemp(s.scratch, "")
	if err != nil {
		return usage{}, err
	}
	defer os.RemoveAll(dir)
	return c.build(p, dir)
}
