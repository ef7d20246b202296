package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// session is what the measures share.
type session struct {
	runs int
	cpu  bool
	// home is tests/benchmarks; cache outlives the session, and scratch does not.
	home, cache, scratch string
	caravan              compiler
	reference, flambda   compiler
	programs             func() ([]program, error)
}

func (o options) newSession(filter *regexp.Regexp) (*session, error) {
	root, rootErr := checkout()
	userCache, cacheErr := os.UserCacheDir()
	if err := errors.Join(rootErr, cacheErr); err != nil {
		return nil, err
	}
	s := &session{runs: o.runs, cpu: o.cpu, home: filepath.Join(root, "tests", "benchmarks"), cache: filepath.Join(userCache, "caravan", "benchmarks")}
	if o.peers == "" {
		o.peers = filepath.Join(userCache, "ocaml-peers")
	}
	if o.toolchain == "" {
		o.toolchain = filepath.Join(s.cache, "toolchain")
		if err := script(filepath.Join(root, "toolchain", "devbuild"), o.toolchain); err != nil {
			return nil, err
		}
	}
	peers, peersErr := filepath.Abs(o.peers)
	caravan, caravanErr := filepath.Abs(filepath.Join(o.toolchain, "bin", "caravan"))
	_, missing := os.Stat(caravan)
	if err := errors.Join(peersErr, caravanErr, missing); err != nil {
		return nil, err
	}
	if err := script(filepath.Join(s.home, "install-peers"), peers); err != nil {
		return nil, err
	}
	ocamldep := filepath.Join(peers, "ref", "ocamldep")
	s.caravan = compiler{name: "Caravan", path: caravan, flags: strings.Fields(o.flags)}
	s.reference = compiler{name: "ocamlopt", path: filepath.Join(peers, "ref", "ocamlopt"), ocamldep: ocamldep}
	s.flambda = compiler{name: "Flambda", path: filepath.Join(peers, "flambda", "ocamlopt"), ocamldep: ocamldep, flags: []string{"-O3"}, isOCaml4: true}
	s.programs = sync.OnceValues(func() ([]program, error) { return s.findPrograms(filter, o.corpus, peers) })

	err := os.MkdirAll(s.cache, 0o777)
	if err == nil {
		s.scratch, err = os.MkdirTemp(s.cache, "scratch-")
	}
	return s, err
}

func (s *session) findPrograms(filter *regexp.Regexp, corpus, peers string) ([]program, error) {
	programs, err := readGroup("applications", filepath.Join(s.home, "programs"))
	if err == nil && corpus == "" {
		corpus = filepath.Join(s.cache, "corpus")
		err = script(filepath.Join(s.home, "corpus", "assemble"), peers, corpus)
	}
	if err == nil && corpus != "none" {
		var libraries []program
		libraries, err = readGroup("corpus", corpus)
		programs = append(programs, libraries...)
	}
	programs = slices.DeleteFunc(programs, func(p program) bool { return !filter.MatchString(p.name) && !filter.MatchString(p.group) })
	if err == nil && len(programs) == 0 {
		err = fmt.Errorf("no program matches %q", filter)
	}
	return programs, err
}

// compilers returns Caravan and then the peers that can build p.
func (s *session) compilers(p program) []compiler {
	return slices.DeleteFunc([]compiler{s.caravan, s.reference, s.flambda}, func(c compiler) bool { return c.isOCaml4 && p.needsOCaml5 })
}

// eachProgram goes on after a failure, so that one broken program does not hide the others' results.
func (s *session) eachProgram(visit func(program) error) error {
	programs, failures := s.programs()
	if failures != nil {
		return failures
	}
	for _, p := range programs {
		log.Printf("  %s", p.name)
		if err := visit(p); err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", p.name, err))
		}
	}
	return failures
}

// script runs a step of the set-up, which keeps out of the report on standard output.
func script(path string, args ...string) error {
	command := exec.Command(path, args...)
	command.Stdout, command.Stderr = os.Stderr, os.Stderr
	if err := command.Run(); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
