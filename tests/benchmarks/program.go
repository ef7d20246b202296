package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
)

// program is a folder of sources with a file "expected". It runs in that folder.
type program struct {
	name, group, dir string
	sources          []string // file names
	expected         string
	needsOCaml5      bool
	// digest identifies the sources.
	digest string
}

var ocaml5Feature = regexp.MustCompile(`\b(Effect\.(perform|Deep|Shallow)|Domain\.spawn)\b`)

func readProgram(group, dir string) (program, error) {
	p := program{name: filepath.Base(dir), group: group, dir: dir}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return p, err
	}
	hash := sha256.New()
	for _, entry := range entries {
		if ext := filepath.Ext(entry.Name()); ext != ".ml" && ext != ".mli" {
			continue
		}
		text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return p, err
		}
		p.sources = append(p.sources, entry.Name())
		p.needsOCaml5 = p.needsOCaml5 || ocaml5Feature.Match(text)
		hash.Write(fmt.Appendf(nil, "%s %x\n", entry.Name(), sha256.Sum256(text)))
	}
	expected, err := os.ReadFile(filepath.Join(dir, "expected"))
	p.expected, p.digest = string(expected), fmt.Sprintf("%x", hash.Sum(nil))
	return p, err
}

// readGroup reads the programs in the folders of dir.
func readGroup(group, dir string) ([]program, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var programs []program
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		p, err := readProgram(group, filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		programs = append(programs, p)
	}
	return programs, nil
}

// linkSources makes dir a folder in which a compiler can leave its files beside the sources.
func (p program) linkSources(dir string) error {
	for _, name := range p.sources {
		if err := os.Symlink(filepath.Join(p.dir, name), filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return nil
}
